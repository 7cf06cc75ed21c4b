/* bench-windows MODEL [r3d-render's flags]: a frame's time with each backend and mode, drawn in a
 * window, and native GDI against a bare loop of Polygon calls. */
#include "programs/flags.h"
#include "programs/model_scene.h"

#include <r3d/d2d.h>
#include <r3d/gdi.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

enum { FEWEST_FRAMES = 3, MOST_FRAMES = 41, BUDGET_MS = 1000 };

static r3d_error error;
static r3d_renderer *renderer;
static model_scene shown;

static void check(bool good) {
    if (!good) {
        (void)fprintf(stderr, "bench-windows: %s\n", error.message);
        exit(1);
    }
}

static double now_ms(void) {
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return 1000.0 * (double)ticks.QuadPart / (double)per_second.QuadPart;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}

static bool has_time(size_t frames, double start) {
    return frames < FEWEST_FRAMES || (frames < MOST_FRAMES && now_ms() - start < BUDGET_MS);
}

static r3d_stats draw(r3d_backend *backend) {
    check(backend && r3d_render(renderer, &shown.scene, backend, &error) == R3D_OK);
    return r3d_renderer_stats(renderer);
}

static void time_backend(const char *name, r3d_backend *backend) {
    double totals[MOST_FRAMES], backends[MOST_FRAMES];
    r3d_stats stats = draw(backend);
    size_t frames = 0;
    for (const double start = now_ms(); has_time(frames, start); frames++) {
        stats = draw(backend);
        totals[frames] = stats.total_ms;
        backends[frames] = stats.backend_ms;
    }
    printf("%-16s %10.2f %10.2f %10llu\n", name, median(totals, frames), median(backends, frames),
           (unsigned long long)stats.triangles_drawn);
    r3d_backend_destroy(backend);
}

/* ---- Against Polygon alone ---- */

typedef struct polygon {
    POINT corners[3];
    COLORREF color;
} polygon;

static polygon *polygons;
static size_t polygon_count;
static r3d_backend *gdi;

static r3d_status record_and_draw(void *user, const r3d_draw_list *list, r3d_error *failure) {
    free(polygons);
    polygons = calloc((size_t)list->batch_count * R3D_BATCH_PRIMITIVES + 1, sizeof *polygons);
    if (!polygons)
        return r3d_error_set(failure, R3D_ERROR_MEMORY, "out of memory");
    polygon_count = 0;
    for (const r3d_batch *batch = list->batches; batch < list->batches + list->batch_count;
         batch++) {
        for (uint32_t i = 0; batch->kind == R3D_TRIANGLES && i < batch->count; i++) {
            const r3d_triangle t = r3d_batch_triangle(batch, i);
            polygon *p = &polygons[polygon_count++];
            for (int corner = 0; corner < 3; corner++)
                p->corners[corner] = (POINT){(LONG)t.x[corner], (LONG)t.y[corner]};
            p->color = RGB(t.r, t.g, t.b);
        }
    }
    return gdi->draw(user, list, failure);
}

static double time_polygons(HDC dc) {
    const double start = now_ms();
    for (size_t i = 0; i < polygon_count; i++) {
        SetDCBrushColor(dc, polygons[i].color);
        Polygon(dc, polygons[i].corners, 3);
    }
    GdiFlush();
    return now_ms() - start;
}

/* The backend's time includes clearing its bitmap and copying that to the DC; the loop's does not.
 */
static void compare_with_polygon(const char *name, r3d_shading shading, HDC dc) {
    shown.scene.shading = shading;
    gdi = r3d_gdi_backend(&(r3d_gdi_desc){.dc = dc, .mode = R3D_WIN32_NATIVE}, &error);
    check(gdi);
    r3d_backend recorder = *gdi;
    recorder.draw = record_and_draw;
    draw(&recorder);
    double ours[MOST_FRAMES], bare[MOST_FRAMES];
    size_t frames = 0;
    for (const double start = now_ms(); has_time(frames, start); frames++) {
        ours[frames] = draw(gdi).backend_ms;
        bare[frames] = time_polygons(dc);
    }
    const double ours_ms = median(ours, frames), bare_ms = median(bare, frames);
    printf("native GDI, %s: %.2f ms; bare Polygon loop: %.2f ms; ratio %.2f\n", name, ours_ms,
           bare_ms, ours_ms / bare_ms);
    r3d_backend_destroy(gdi);
}

static HDC open_bitmap(int width, int height) {
    const BITMAPINFO info = {.bmiHeader = {.biSize = sizeof info.bmiHeader,
                                           .biWidth = width,
                                           .biHeight = -height,
                                           .biPlanes = 1,
                                           .biBitCount = 32}};
    void *pixels;
    HDC dc = CreateCompatibleDC(NULL);
    SelectObject(dc, CreateDIBSection(NULL, &info, DIB_RGB_COLORS, &pixels, NULL, 0));
    SelectObject(dc, GetStockObject(NULL_PEN));
    SelectObject(dc, GetStockObject(DC_BRUSH));
    return dc;
}

int main(int argc, char **argv) {
    program_options options;
    check(flags_parse(&options, FOR_RENDER, argc - 1, argv + 1, &error) == R3D_OK);
    const r3d_mesh *mesh = r3d_load(options.models[0], NULL, &error);
    check(mesh && model_scene_init(&shown, &options, mesh, &error) == R3D_OK);
    renderer = r3d_renderer_create(&options.renderer, &error);
    check(renderer);
    const int width = (int)options.width, height = (int)options.height;
    const uint32_t samples = options.samples;

    const bool wine = GetProcAddress(GetModuleHandleA("ntdll"), "wine_get_version") != NULL;
    printf("%s at %dx%d, %s\n", options.models[0], width, height,
           wine ? "under Wine: these are Wine's times, not Windows'" : "on Windows");
    printf("%-16s %10s %10s %10s\n", "median", "frame ms", "backend ms", "triangles");
    time_backend("memory", r3d_memory_backend(&(r3d_memory_desc){.width = options.width,
                                                                 .height = options.height,
                                                                 .samples = samples},
                                              &error));
    static const char *const names[2][2] = {{"GDI raster", "Direct2D raster"},
                                            {"GDI native", "Direct2D native"}};
    for (r3d_win32_mode mode = R3D_WIN32_RASTER; mode <= R3D_WIN32_NATIVE; mode++) {
        HWND window = CreateWindowA("static", "", WS_POPUP | WS_VISIBLE, 0, 0, width, height, NULL,
                                    NULL, NULL, NULL);
        time_backend(
            names[mode][0],
            r3d_gdi_backend(&(r3d_gdi_desc){.window = window, .mode = mode, .samples = samples},
                            &error));
        if (options.backend != BACKEND_GDI) /* which leaves out the slowest by far */
            time_backend(
                names[mode][1],
                r3d_d2d_backend(&(r3d_d2d_desc){.window = window, .mode = mode, .samples = samples},
                                &error));
        DestroyWindow(window);
    }
    HDC dc = open_bitmap(width, height);
    compare_with_polygon("flat", R3D_SHADING_FLAT, dc);
    compare_with_polygon("Gouraud", R3D_SHADING_GOURAUD, dc);
    return 0;
}
