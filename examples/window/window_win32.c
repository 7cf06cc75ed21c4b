#include "window.h"

#include "canvas_backends.h"

#include <r3d/d2d.h>
#include <r3d/gdi.h>

#include <stdlib.h>
#include <windows.h>

#include <shellapi.h>
#include <windowsx.h>

#ifndef WM_DPICHANGED
#define WM_DPICHANGED 0x02e0
#endif

static struct {
    window_desc desc;
    HWND handle;
    ui_canvas canvas;
    ui_viewport view; /* of the last paint */
    canvas_backends on_canvas;
    r3d_backend *backend; /* GDI or Direct2D */
    bool ticking;
} window;

/* The DPI calls are newer than Windows 7, so they are looked up. */
typedef void (*any_function)(void);
static any_function from_user32(const char *name) {
    return (any_function)GetProcAddress(GetModuleHandleW(L"user32.dll"), name);
}

static void follow_dpi(void) {
    BOOL(WINAPI * set)
    (INT_PTR) = (BOOL(WINAPI *)(INT_PTR))from_user32("SetProcessDpiAwarenessContext");
    const INT_PTR per_monitor_v2 = -4;
    if (!set || !set(per_monitor_v2))
        SetProcessDPIAware();
}

static double scale_of(HWND handle) {
    UINT(WINAPI * get)(HWND) = (UINT(WINAPI *)(HWND))from_user32("GetDpiForWindow");
    HDC screen = GetDC(NULL);
    const int dpi = get ? (int)get(handle) : GetDeviceCaps(screen, LOGPIXELSY);
    ReleaseDC(NULL, screen);
    return dpi / 96.0;
}

/* The size of a window with this client area, but no more than the desktop has room for. */
static POINT outer_size(int width, int height) {
    RECT frame = {0, 0, canvas_px(&window.canvas, width), canvas_px(&window.canvas, height)};
    RECT room = frame;
    AdjustWindowRect(&frame, WS_OVERLAPPEDWINDOW, FALSE);
    SystemParametersInfoW(SPI_GETWORKAREA, 0, &room, 0);
    return (POINT){min(frame.right - frame.left, room.right - room.left),
                   min(frame.bottom - frame.top, room.bottom - room.top)};
}

static void send_event(ui_event e) {
    e.shift = GetKeyState(VK_SHIFT) < 0;
    window.desc.handle(window.desc.user, &e);
}

static void paint(void) {
    RECT client;
    ValidateRect(window.handle, NULL);
    if (!GetClientRect(window.handle, &client) || IsRectEmpty(&client))
        return;
    ui_canvas *c = &window.canvas;
    uint32_t *pixels = realloc(c->pixels, (size_t)client.right * (size_t)client.bottom * 4);
    if (!pixels)
        return;
    *c = (ui_canvas){pixels, client.right, client.bottom, c->scale};
    window.desc.paint(window.desc.user);

    const BITMAPINFO info = {.bmiHeader = {.biSize = sizeof info.bmiHeader,
                                           .biWidth = c->width,
                                           .biHeight = -c->height,
                                           .biPlanes = 1,
                                           .biBitCount = 32}};
    HDC dc = GetDC(window.handle);
    const ui_rect drawn = window.view.area;
    if (!window_is_on_canvas(window.view.backend)) /* the picture is in the window already */
        ExcludeClipRect(dc, drawn.x, drawn.y, drawn.x + drawn.width, drawn.y + drawn.height);
    SetDIBitsToDevice(dc, 0, 0, (DWORD)c->width, (DWORD)c->height, 0, 0, 0, (UINT)c->height, pixels,
                      &info, DIB_RGB_COLORS);
    ReleaseDC(window.handle, dc);
}

static void send_drop(HDROP drop) {
    enum { LONGEST_PATH = 32768 };
    static wchar_t wide[LONGEST_PATH];
    static char path[3 * LONGEST_PATH];
    if (DragQueryFileW(drop, 0, wide, LONGEST_PATH) &&
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, sizeof path, NULL, NULL))
        send_event((ui_event){.kind = EVENT_DROP, .path = path});
    DragFinish(drop);
}

static void send_special_key(WPARAM code) {
    static const int keys[][2] = {{VK_LEFT, KEY_LEFT}, {VK_RIGHT, KEY_RIGHT},
                                  {VK_UP, KEY_UP},     {VK_DOWN, KEY_DOWN},
                                  {VK_F1, KEY_F1},     {VK_DELETE, KEY_DELETE}};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if ((WPARAM)keys[i][0] == code)
            send_event((ui_event){.kind = EVENT_KEY, .key = keys[i][1]});
}

static bool translate_mouse(UINT message, WPARAM wparam, LPARAM lparam) {
    POINT at = {GET_X_LPARAM(lparam), GET_Y_LPARAM(lparam)};
    ui_event e = {.kind = EVENT_MOVE};
    if (message == WM_LBUTTONDOWN || message == WM_MBUTTONDOWN || message == WM_RBUTTONDOWN) {
        SetCapture(window.handle);
        e = (ui_event){.kind = EVENT_PRESS, .secondary = message != WM_LBUTTONDOWN};
    } else if (message == WM_LBUTTONUP || message == WM_MBUTTONUP || message == WM_RBUTTONUP) {
        e.kind = EVENT_RELEASE;
    } else if (message == WM_MOUSEWHEEL) {
        ScreenToClient(window.handle, &at);
        e = (ui_event){.kind = EVENT_WHEEL,
                       .steps = (double)GET_WHEEL_DELTA_WPARAM(wparam) / WHEEL_DELTA};
    } else if (message != WM_MOUSEMOVE) {
        return false;
    } else if (!(wparam & (MK_LBUTTON | MK_MBUTTON | MK_RBUTTON))) {
        return true; /* only drags matter, and one whose release was lost stops here */
    }
    e.x = at.x;
    e.y = at.y;
    send_event(e);
    if (e.kind == EVENT_RELEASE)
        ReleaseCapture();
    return true;
}

static LRESULT CALLBACK on_message(HWND handle, UINT message, WPARAM wparam, LPARAM lparam) {
    switch (message) {
    case WM_PAINT:
        paint();
        return 0;
    case WM_CLOSE:
        window_close();
        return 0;
    case WM_TIMER:
        send_event((ui_event){.kind = EVENT_TICK});
        return 0;
    case WM_KEYDOWN:
        send_special_key(wparam);
        return 0;
    case WM_CHAR:
        if (wparam < 128)
            send_event((ui_event){.kind = EVENT_KEY, .key = (int)wparam});
        return 0;
    case WM_DROPFILES:
        send_drop((HDROP)wparam);
        return 0;
    case WM_GETMINMAXINFO:
        ((MINMAXINFO *)lparam)->ptMinTrackSize =
            outer_size(window.desc.min_width, window.desc.min_height);
        return 0;
    case WM_DPICHANGED: {
        const RECT *place = (const RECT *)lparam;
        window.canvas.scale = HIWORD(wparam) / 96.0;
        MoveWindow(handle, place->left, place->top, place->right - place->left,
                   place->bottom - place->top, TRUE);
        window_repaint();
        return 0;
    }
    default:
        return translate_mouse(message, wparam, lparam)
                   ? 0
                   : DefWindowProcW(handle, message, wparam, lparam);
    }
}

bool window_open(const window_desc *desc, r3d_error *error) {
    follow_dpi();
    RegisterClassW(&(WNDCLASSW){.style = CS_HREDRAW | CS_VREDRAW,
                                .lpfnWndProc = on_message,
                                .hInstance = GetModuleHandleW(NULL),
                                .hCursor = LoadCursor(NULL, IDC_ARROW),
                                .lpszClassName = L"r3d window"});
    window.desc = *desc;
    window.handle = CreateWindowExW(WS_EX_ACCEPTFILES, L"r3d window", L"", WS_OVERLAPPEDWINDOW,
                                    CW_USEDEFAULT, CW_USEDEFAULT, CW_USEDEFAULT, CW_USEDEFAULT,
                                    NULL, NULL, GetModuleHandleW(NULL), NULL);
    if (!window.handle) {
        r3d_error_set(error, R3D_ERROR_BACKEND, "there is no display to open a window on");
        return false;
    }
    window.canvas.scale = scale_of(window.handle);
    window_set_title(desc->title);
    const POINT size = outer_size(desc->width, desc->height);
    SetWindowPos(window.handle, NULL, 0, 0, size.x, size.y, SWP_NOMOVE | SWP_NOZORDER);
    return true;
}

void window_run(void) {
    ShowWindow(window.handle, SW_SHOWDEFAULT);
    MSG message;
    while (GetMessageW(&message, NULL, 0, 0) > 0) {
        TranslateMessage(&message);
        DispatchMessageW(&message);
    }
    r3d_backend_destroy(window.backend);
    DestroyWindow(window.handle);
    canvas_backends_free(&window.on_canvas);
    free(window.canvas.pixels);
}

void window_close(void) {
    ShowWindow(window.handle, SW_HIDE);
    PostQuitMessage(0);
}

void window_repaint(void) { InvalidateRect(window.handle, NULL, FALSE); }
const ui_canvas *window_canvas(void) { return &window.canvas; }

void window_set_ticking(bool ticking) {
    /* Setting the timer again would put its next tick off. */
    if (ticking && !window.ticking)
        SetTimer(window.handle, 1, WINDOW_TICK_MS, NULL);
    else if (!ticking)
        KillTimer(window.handle, 1);
    window.ticking = ticking;
}

void window_set_title(const char *title) {
    wchar_t wide[1024];
    if (MultiByteToWideChar(CP_UTF8, 0, title, -1, wide, 1024))
        SetWindowTextW(window.handle, wide);
}

r3d_backend *window_viewport(ui_viewport view, r3d_error *error) {
    if (view.backend != window.view.backend) {
        r3d_backend_destroy(window.backend);
        window.backend = NULL;
    }
    window.view = view;
    if (window_is_on_canvas(view.backend))
        return canvas_backends_aim(&window.on_canvas, &window.canvas, view, error);

    const r3d_rect area = {view.area.x, view.area.y, view.area.width, view.area.height};
    const r3d_win32_mode mode = view.native ? R3D_WIN32_NATIVE : R3D_WIN32_RASTER;
    const r3d_gdi_desc gdi = {
        .window = window.handle, .rect = area, .mode = mode, .samples = view.samples};
    const r3d_d2d_desc d2d = {
        .window = window.handle, .rect = area, .mode = mode, .samples = view.samples};
    const bool is_gdi = view.backend == WINDOW_GDI;
    if (!window.backend)
        window.backend = is_gdi ? r3d_gdi_backend(&gdi, error) : r3d_d2d_backend(&d2d, error);
    else if (is_gdi ? r3d_gdi_retarget(window.backend, &gdi, error)
                    : r3d_d2d_retarget(window.backend, &d2d, error))
        return NULL;
    return window.backend;
}
