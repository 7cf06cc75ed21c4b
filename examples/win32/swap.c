/* swap [MODEL]: a turning model in a window. Space swaps GDI, Direct2D and memory. */
#include <r3d/d2d.h>
#include <r3d/gdi.h>
#include <r3d/r3d.h>
#include <stdio.h>
#include <windows.h>

enum { GDI, DIRECT2D, MEMORY };
static const char *const titles[] = {"GDI - Space swaps", "Direct2D - Space swaps",
                                     "Memory - Space swaps"};
static int kind;
static r3d_backend *backend;
static r3d_renderer *renderer;
static r3d_object object;
static r3d_error error;

static r3d_backend *create_backend(HWND window, uint32_t width, uint32_t height) {
    if (kind == GDI)
        return r3d_gdi_backend(&(r3d_gdi_desc){.window = window}, &error);
    if (kind == DIRECT2D)
        return r3d_d2d_backend(&(r3d_d2d_desc){.window = window}, &error);
    return r3d_memory_backend(
        &(r3d_memory_desc){.width = width, .height = height, .format = R3D_BGRA8}, &error);
}

static bool paint(HWND window, HDC dc, LONG width, LONG height) {
    r3d_scene scene = {.objects = &object, .object_count = 1, .background = {0.2f, 0.3f, 0.4f}};
    scene.camera.up = r3d_mesh_get_info(object.mesh)->up;
    scene.camera = r3d_camera_fit_turntable(&scene, (double)width / height);
    r3d_orbit_rotate(&scene.camera, GetTickCount() / 1000.0, 0);
    if (!backend)
        backend = create_backend(window, (uint32_t)width, (uint32_t)height);
    if (!backend || r3d_render(renderer, &scene, backend, &error) != R3D_OK)
        return false;
    if (kind == MEMORY) { /* its pixels are the app's to show */
        const BITMAPINFO info = {.bmiHeader = {.biSize = sizeof info.bmiHeader,
                                               .biWidth = width,
                                               .biHeight = -height,
                                               .biPlanes = 1,
                                               .biBitCount = 32}};
        StretchDIBits(dc, 0, 0, width, height, 0, 0, width, height,
                      r3d_memory_get_image(backend).pixels, &info, DIB_RGB_COLORS, SRCCOPY);
    }
    return true;
}

static LRESULT CALLBACK on_message(HWND window, UINT message, WPARAM w, LPARAM l) {
    const bool swap = message == WM_CHAR && w == ' ';
    if (swap || (message == WM_SIZE && kind == MEMORY)) { /* the other two follow the window */
        r3d_backend_destroy(backend);
        backend = NULL;
        kind = (kind + swap) % 3;
        SetWindowTextA(window, titles[kind]);
    } else if (message == WM_TIMER) {
        InvalidateRect(window, NULL, FALSE);
    } else if (message == WM_PAINT) {
        PAINTSTRUCT painting;
        RECT client;
        GetClientRect(window, &client);
        BeginPaint(window, &painting);
        if (!IsRectEmpty(&client) && !paint(window, painting.hdc, client.right, client.bottom))
            PostQuitMessage(1);
        EndPaint(window, &painting);
    } else if (message == WM_DESTROY) {
        PostQuitMessage(0);
    }
    return DefWindowProcA(window, message, w, l);
}

static r3d_mesh *open_model(const wchar_t *name) {
    char path[4096] = "";
    if (name && WideCharToMultiByte(CP_UTF8, 0, name, -1, path, sizeof path - 1, NULL, NULL))
        return r3d_load(path, NULL, &error);
    const float corners[] = {1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    const uint32_t faces[] = {0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2};
    const r3d_mesh_desc tetrahedron = {.vertex_count = 4,
                                       .positions = corners,
                                       .colors = corners,
                                       .index_count = 12,
                                       .indices = faces};
    return r3d_mesh_create(&tetrahedron, &error);
}

int wmain(int argc, wchar_t **argv);
int wmain(int argc, wchar_t **argv) {
    r3d_mesh *mesh = open_model(argc > 1 ? argv[1] : NULL);
    object.mesh = mesh;
    renderer = mesh ? r3d_renderer_create(NULL, &error) : NULL;
    if (renderer) {
        RegisterClassA(&(WNDCLASSA){.lpfnWndProc = on_message,
                                    .hCursor = LoadCursor(NULL, IDC_ARROW),
                                    .lpszClassName = "swap"});
        HWND window = CreateWindowA("swap", titles[kind], WS_OVERLAPPEDWINDOW | WS_VISIBLE,
                                    CW_USEDEFAULT, CW_USEDEFAULT, 800, 600, NULL, NULL, NULL, NULL);
        if (!window || !SetTimer(window, 1, 15, NULL))
            r3d_error_set(&error, R3D_ERROR_BACKEND, "cannot open a window; is there a display?");
        for (MSG message; !error.code && GetMessageA(&message, NULL, 0, 0) > 0;) {
            TranslateMessage(&message);
            DispatchMessageA(&message);
        }
    }
    if (error.code)
        (void)fprintf(stderr, "%s\n", error.message);
    r3d_backend_destroy(backend);
    r3d_renderer_destroy(renderer);
    r3d_mesh_destroy(mesh);
    return error.code ? 1 : 0;
}
