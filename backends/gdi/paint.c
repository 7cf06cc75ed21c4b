/* GDI writes 0 to a DIB's fourth byte. So while GDI has a part in a frame, that byte holds
 * transparency, not alpha, and whatever GDI touches is opaque. */
#include "paint.h"

#include "../win32/scan.h"
#include "../win32/triangle.h"
#include "steps.h"
#include "tiles.h"

#define FOURTH_BYTE 0xFF000000u

enum {
    /* From either of these on, a run is shaded faster by tiles than a triangle at a time. */
    MANY_TRIANGLES = 64,
    MANY_PIXELS = 16384,
    /* Steps are made for so many jobs at a time, each of about so many pixels of edges. */
    ROUND_JOBS = 16,
    JOB_WEIGHT = 1 << 16,
    PRIMITIVE_WEIGHT = 128
};

typedef struct saved_pixel {
    uint32_t place, color;
} saved_pixel;

typedef struct gdi_painter {
    r3d_dib dib;
    r3d_raster_pass pass;
    r3d_gdi_room *room;
    r3d_scan scan;
    /* Of the parts so far of the triangle under way. */
    saved_pixel *strays;
    size_t stray_count;
    bool overlaps;
    HPEN wide_pen; /* the last one, with its colour and width */
    COLORREF pen_color;
    DWORD pen_width;
} gdi_painter;

static COLORREF to_colorref(uint32_t color) {
    return RGB(color >> 16 & 255, color >> 8 & 255, color & 255);
}

static r3d_status out_of_memory(r3d_error *error) {
    return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory for painting with GDI");
}

/* ---- Taking steps ---- */

static bool fill_flat(const gdi_painter *p, const r3d_gdi_step *step) {
    const int32_t *x = step->x, *y = step->y;
    const POINT points[3] = {{x[0], y[0]}, {x[1], y[1]}, {x[2], y[2]}};
    SetDCBrushColor(p->dib.dc, to_colorref(step->colors[0]));
    return Polygon(p->dib.dc, points, 3);
}

static bool fill_gradient(const gdi_painter *p, const r3d_gdi_step *step) {
    TRIVERTEX vertices[3];
    for (int i = 0; i < 3; i++) {
        const uint32_t color = step->colors[i];
        /* GDI drops the low byte after blending, so a half there makes it round. */
        vertices[i] = (TRIVERTEX){step->x[i],
                                  step->y[i],
                                  (COLOR16)((color >> 8 & 0xFF00) | 0x80),
                                  (COLOR16)((color & 0xFF00) | 0x80),
                                  (COLOR16)((color << 8 & 0xFF00) | 0x80),
                                  0};
    }
    GRADIENT_TRIANGLE triangle = {0, 1, 2};
    return GdiGradientFill(p->dib.dc, vertices, 3, &triangle, 1, GRADIENT_FILL_TRIANGLE);
}

static bool paint_part(gdi_painter *p, const r3d_gdi_step *step, const r3d_mending *mending) {
    uint32_t *const pixels = p->dib.pixels;
    const bool flat = step->kind == R3D_STEP_FLAT;
    const uint32_t *colors = flat ? step->colors : mending->colors;
    for (size_t i = 0; i < mending->missed_count; i++)
        pixels[mending->missed[i]] = colors[flat ? 0 : i] ^ FOURTH_BYTE;
    saved_pixel *saved = p->strays + p->stray_count;
    for (size_t i = 0; i < mending->stray_count; i++)
        saved[i] = (saved_pixel){mending->strays[i], pixels[mending->strays[i]]};
    p->stray_count += mending->stray_count;
    p->overlaps |= mending->overlaps;
    if (!step->is_last_part)
        return true;
    const bool drawn = !p->overlaps || (flat ? fill_flat(p, step) : fill_gradient(p, step));
    for (size_t i = 0; i < p->stray_count; i++)
        pixels[p->strays[i].place] = p->strays[i].color;
    p->stray_count = 0;
    p->overlaps = false;
    return drawn;
}

static HGDIOBJ pen_for(gdi_painter *p, COLORREF color, DWORD width) {
    if (width == 1) {
        SetDCPenColor(p->dib.dc, color);
        return GetStockObject(DC_PEN);
    }
    if (!p->wide_pen || color != p->pen_color || width != p->pen_width) {
        if (p->wide_pen)
            DeleteObject(p->wide_pen);
        const LOGBRUSH brush = {BS_SOLID, color, 0};
        p->wide_pen = ExtCreatePen(PS_GEOMETRIC | PS_ENDCAP_SQUARE, width, &brush, 0, NULL);
        p->pen_color = color;
        p->pen_width = width;
    }
    return p->wide_pen;
}

static bool paint_line(gdi_painter *p, const r3d_gdi_step *step) {
    const DWORD width = (DWORD)step->batch->paint->width;
    HGDIOBJ pen = pen_for(p, to_colorref(step->colors[0]), width);
    if (!pen)
        return false;
    /* A thin pen leaves out the last point, so it gets one more. */
    const int32_t *x = step->x, *y = step->y;
    const POINT points[3] = {{x[0], y[0]}, {x[1], y[1]}, {x[1] + 1, y[1]}};
    HGDIOBJ no_pen = SelectObject(p->dib.dc, pen);
    const bool drawn = Polyline(p->dib.dc, points, width == 1 ? 3 : 2);
    SelectObject(p->dib.dc, no_pen);
    return drawn;
}

static void shade_triangle(const gdi_painter *p, const r3d_gdi_step *step) {
    r3d_vertex corners[3];
    r3d_gdi_corners(step->batch, step->primitive, step->half, corners);
    r3d_scan_kernel_for(p->pass.simd)(&p->scan, step->batch->paint, step->batch->attributes,
                                      corners);
}

static bool take_steps(gdi_painter *p, const r3d_step_page *page) {
    for (; page; page = page->next) {
        for (const r3d_gdi_step *step = page->steps; step < page->steps + page->count; step++) {
            if (step->kind == R3D_STEP_SHADED)
                shade_triangle(p, step);
            else if (step->kind == R3D_STEP_PEN ? !paint_line(p, step)
                                                : !paint_part(p, step, &page->mendings[step->part]))
                return false;
        }
    }
    return true;
}

/* ---- Runs of batches ---- */

typedef struct step_round {
    const gdi_painter *painter;
    uint32_t starts[ROUND_JOBS + 1]; /* each job's first batch */
    const r3d_step_page *pages[ROUND_JOBS];
} step_round;

static void make_steps(void *context, uint32_t job, uint32_t worker) {
    (void)worker;
    step_round *round = context;
    round->pages[job] = r3d_gdi_steps(&round->painter->pass, round->starts[job],
                                      round->starts[job + 1], &round->painter->room->steps);
}

static uint32_t end_of_job(const r3d_batch *batches, uint32_t first, uint32_t end) {
    for (uint32_t weight = 0; first < end && weight < JOB_WEIGHT; first++) {
        const r3d_batch *batch = &batches[first];
        weight += batch->count * (uint32_t)(PRIMITIVE_WEIGHT + batch->right - batch->left +
                                            batch->bottom - batch->top);
    }
    return first;
}

static r3d_status paint_in_steps(gdi_painter *p, uint32_t first, uint32_t end, r3d_error *error) {
    r3d_arena *arena = &p->room->steps;
    while (first < end) {
        step_round round = {.painter = p, .starts = {first}};
        uint32_t jobs = 0;
        while (jobs < ROUND_JOBS && first < end)
            first = round.starts[++jobs] = end_of_job(p->pass.list->batches, first, end);
        r3d_arena_reset(arena);
        /* Rounding moves each of three edges over at most two pixels for each that it runs along.
         */
        p->strays = r3d_arena_alloc(arena, 6 * ((size_t)p->dib.width + p->dib.height + 2),
                                    sizeof *p->strays);
        r3d_jobs_run(p->pass.jobs, jobs, make_steps, &round);
        if (arena->failed)
            return out_of_memory(error);
        for (uint32_t job = 0; job < jobs; job++)
            if (!take_steps(p, round.pages[job]))
                return r3d_win32_error(error, "GDI could not paint a triangle or a line");
    }
    return R3D_OK;
}

/* The frame's first run also paints the background. */
static r3d_status paint_in_tiles(const gdi_painter *p, uint32_t first, uint32_t end,
                                 r3d_error *error) {
    static r3d_tile_output *const outputs[R3D_SIMD_COUNT] = R3D_KERNEL_TABLE(r3d_tile_to_dib);
    r3d_draw_list list = *p->pass.list;
    list.batches = first < end ? list.batches + first : NULL;
    list.batch_count = end - first;
    r3d_raster_pass pass = p->pass;
    pass.list = &list;
    pass.background = first ? 0 : pass.background;
    r3d_dib_sink sink = {p->dib.pixels, p->scan.inverted, first > 0};
    return r3d_rasterize(&p->room->rasterizer, &pass, outputs[pass.simd], &sink)
               ? R3D_OK
               : out_of_memory(error);
}

/* Where the triangles from `first` on that need nothing of GDI end. Tiles that go over the picture
 * cannot erase it. */
static uint32_t end_of_shaded(const r3d_draw_list *list, uint32_t first) {
    uint32_t end = first;
    while (end < list->batch_count && list->batches[end].kind == R3D_TRIANGLES &&
           !r3d_gdi_is_plain(&list->batches[end]) && !(first && list->batches[end].paint->erases))
        end++;
    return end;
}

static bool is_worth_tiles(const r3d_draw_list *list, uint32_t first, uint32_t end) {
    uint32_t triangles = 0;
    double pixels = 0;
    for (const r3d_batch *batch = list->batches + first; first < end; first++, batch++) {
        triangles += batch->count;
        if (triangles >= MANY_TRIANGLES)
            return true;
        for (uint32_t i = 0; i < batch->count; i++) {
            r3d_vertex corners[3];
            r3d_batch_corners(batch, i, corners);
            pixels += r3d_double_area(corners, R3D_X, R3D_Y) / 2;
        }
    }
    return pixels >= MANY_PIXELS;
}

/* The batches from `done` on, which is past the frame's first run. */
static r3d_status paint_rest(gdi_painter *p, uint32_t done, r3d_error *error) {
    const r3d_draw_list *list = p->pass.list;
    for (uint32_t first = done + 1; first < list->batch_count;) {
        const uint32_t end = end_of_shaded(list, first);
        if (is_worth_tiles(list, first, end)) {
            r3d_status status = paint_in_steps(p, done, first, error);
            if (status || (status = paint_in_tiles(p, first, end, error)) != R3D_OK)
                return status;
            done = end;
        }
        first = end + 1;
    }
    return paint_in_steps(p, done, list->batch_count, error);
}

/* ---- The frame ---- */

static void restore_alpha(void *context, uint32_t band, uint32_t worker) {
    (void)worker;
    const r3d_dib *dib = context;
    const size_t top = (size_t)band * TILE,
                 rows = dib->height - top < TILE ? dib->height - top : TILE;
    uint32_t *pixels = dib->pixels + top * dib->width;
    for (size_t i = 0, count = rows * dib->width; i < count; i++)
        pixels[i] ^= FOURTH_BYTE;
}

static r3d_status paint_with_gdi(gdi_painter *p, uint32_t done, r3d_error *error) {
    /* GDI and the processor write the DIB by turns, so no call may wait in GDI's batch. */
    const DWORD batch_limit = GdiSetBatchLimit(1);
    SelectObject(p->dib.dc, GetStockObject(NULL_PEN));
    SelectObject(p->dib.dc, GetStockObject(DC_BRUSH));
    const r3d_status status = paint_rest(p, done, error);
    if (p->wide_pen)
        DeleteObject(p->wide_pen);
    GdiSetBatchLimit(batch_limit);
    r3d_jobs_run(p->pass.jobs, (p->dib.height + TILE - 1) / TILE, restore_alpha, &p->dib);
    return status;
}

r3d_status r3d_gdi_paint(const r3d_win32_canvas *canvas, r3d_gdi_room *room, r3d_error *error) {
    const r3d_frame *frame = canvas->frame;
    const r3d_draw_list *list = &canvas->list;
    const r3d_color color = frame->background;
    const uint32_t shaded = end_of_shaded(list, 0);
    const bool needs_gdi = shaded < list->batch_count;
    gdi_painter p = {.dib = canvas->dib,
                     .pass = {.list = list,
                              .width = canvas->dib.width,
                              .height = canvas->dib.height,
                              .samples = 1,
                              /* A texel has red and blue the other way round. */
                              .background = r3d_premultiply(color.b, color.g, color.r,
                                                            frame->background_opacity),
                              .jobs = frame->jobs,
                              .simd = frame->simd},
                     .room = room,
                     .scan = {.list = list,
                              .scissor = {0, 0, canvas->dib.width, canvas->dib.height},
                              .pixels = canvas->dib.pixels,
                              .pitch = canvas->dib.width,
                              .inverted = needs_gdi ? FOURTH_BYTE : 0}};
    const r3d_status status = paint_in_tiles(&p, 0, shaded, error);
    return status || !needs_gdi ? status : paint_with_gdi(&p, shaded, error);
}
