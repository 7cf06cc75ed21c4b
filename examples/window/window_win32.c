#include "window.h"

#include <r3d/d2d.h>
#include <r3d/gdi.h>

#include <stdlib.h>
#include <windows.h>

#include <shellapi.h>
#include <windowsx.h>

#ifndef WM_DPICHANGED
#define WM_DPICHANGED 0x02e0
#endif

#define LONGEST_PATH 32768

struct ui_window {
    window_desc desc;
    HWND handle;
    ui_canvas canvas;
    ui_viewport view; /* of the last paint */
    r3d_backend *backend;
};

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
static POINT outer_size(const ui_window *w, int width, int height) {
    RECT frame = {0, 0, canvas_px(&w->canvas, width), canvas_px(&w->canvas, height)};
    RECT room = frame;
    AdjustWindowRect(&frame, WS_OVERLAPPEDWINDOW, FALSE);
    SystemParametersInfoW(SPI_GETWORKAREA, 0, &room, 0);
    return (POINT){min(frame.right - frame.left, room.right - room.left),
                   min(frame.bottom - frame.top, room.bottom - room.top)};
}

static void send_event(ui_window *w, ui_event e) {
    e.shift = GetKeyState(VK_SHIFT) < 0;
    w->desc.handle(w->desc.user, &e);
}

static void paint(ui_window *w) {
    RECT client;
    ValidateRect(w->handle, NULL);
    if (!GetClientRect(w->handle, &client) || IsRectEmpty(&client))
        return;
    ui_canvas *c = &w->canvas;
    uint32_t *pixels = realloc(c->pixels, (size_t)client.right * (size_t)client.bottom * 4);
    if (!pixels)
        return;
    *c = (ui_canvas){pixels, client.right, client.bottom, c->scale};
    send_event(w, (ui_event){.kind = EVENT_PAINT});

    const BITMAPINFO info = {.bmiHeader = {.biSize = sizeof info.bmiHeader,
                                           .biWidth = c->width,
                                           .biHeight = -c->height,
                                           .biPlanes = 1,
                                           .biBitCount = 32}};
    HDC dc = GetDC(w->handle);
    const ui_rect drawn = w->view.area;
    if (w->view.backend != WINDOW_MEMORY) /* the picture is in the window already */
        ExcludeClipRect(dc, drawn.x, drawn.y, drawn.x + drawn.width, drawn.y + drawn.height);
    SetDIBitsToDevice(dc, 0, 0, (DWORD)c->width, (DWORD)c->height, 0, 0, 0, (UINT)c->height, pixels,
                      &info, DIB_RGB_COLORS);
    ReleaseDC(w->handle, dc);
}

static void send_drop(ui_window *w, HDROP drop) {
    wchar_t *wide = malloc(LONGEST_PATH * sizeof *wide);
    char *path = malloc(3 * LONGEST_PATH);
    if (wide && path && DragQueryFileW(drop, 0, wide, LONGEST_PATH) &&
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, 3 * LONGEST_PATH, NULL, NULL))
        send_event(w, (ui_event){.kind = EVENT_DROP, .path = path});
    free(wide);
    free(path);
    DragFinish(drop);
}

static void send_special_key(ui_window *w, WPARAM code) {
    static const int keys[][2] = {{VK_LEFT, KEY_LEFT},
                                  {VK_RIGHT, KEY_RIGHT},
                                  {VK_UP, KEY_UP},
                                  {VK_DOWN, KEY_DOWN},
                                  {VK_F1, KEY_F1}};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if ((WPARAM)keys[i][0] == code)
            send_event(w, (ui_event){.kind = EVENT_KEY, .key = keys[i][1]});
}

static bool translate_mouse(ui_window *w, UINT message, WPARAM wparam, LPARAM lparam) {
    POINT at = {GET_X_LPARAM(lparam), GET_Y_LPARAM(lparam)};
    ui_event e = {.kind = EVENT_MOVE};
    if (message == WM_LBUTTONDOWN || message == WM_MBUTTONDOWN || message == WM_RBUTTONDOWN) {
        SetCapture(w->handle);
        e = (ui_event){.kind = EVENT_PRESS, .secondary = message != WM_LBUTTONDOWN};
    } else if (message == WM_LBUTTONUP || message == WM_MBUTTONUP || message == WM_RBUTTONUP) {
        e.kind = EVENT_RELEASE;
    } else if (message == WM_MOUSEWHEEL) {
        ScreenToClient(w->handle, &at);
        e = (ui_event){.kind = EVENT_WHEEL,
                       .steps = (double)GET_WHEEL_DELTA_WPARAM(wparam) / WHEEL_DELTA};
    } else if (message != WM_MOUSEMOVE) {
        return false;
    } else if (!(wparam & (MK_LBUTTON | MK_MBUTTON | MK_RBUTTON))) {
        return true; /* only drags matter, and one whose release was lost stops here */
    }
    e.x = at.x;
    e.y = at.y;
    send_event(w, e);
    if (e.kind == EVENT_RELEASE)
        ReleaseCapture();
    return true;
}

static LRESULT CALLBACK on_message(HWND handle, UINT message, WPARAM wparam, LPARAM lparam) {
    ui_window *w = (ui_window *)GetWindowLongPtrW(handle, GWLP_USERDATA);
    if (!w)
        return DefWindowProcW(handle, message, wparam, lparam);
    switch (message) {
    case WM_PAINT:
        paint(w);
        return 0;
    case WM_CLOSE:
        window_close(w);
        return 0;
    case WM_TIMER:
        send_event(w, (ui_event){.kind = EVENT_TICK});
        return 0;
    case WM_KEYDOWN:
        send_special_key(w, wparam);
        return 0;
    case WM_CHAR:
        if (wparam < 128)
            send_event(w, (ui_event){.kind = EVENT_KEY, .key = (int)wparam});
        return 0;
    case WM_DROPFILES:
        send_drop(w, (HDROP)wparam);
        return 0;
    case WM_GETMINMAXINFO:
        ((MINMAXINFO *)lparam)->ptMinTrackSize =
            outer_size(w, w->desc.min_width, w->desc.min_height);
        return 0;
    case WM_DPICHANGED: {
        const RECT *place = (const RECT *)lparam;
        w->canvas.scale = HIWORD(wparam) / 96.0;
        MoveWindow(handle, place->left, place->top, place->right - place->left,
                   place->bottom - place->top, TRUE);
        window_repaint(w);
        return 0;
    }
    default:
        return translate_mouse(w, message, wparam, lparam)
                   ? 0
                   : DefWindowProcW(handle, message, wparam, lparam);
    }
}

ui_window *window_open(const window_desc *desc, r3d_error *error) {
    follow_dpi();
    RegisterClassW(&(WNDCLASSW){.style = CS_HREDRAW | CS_VREDRAW,
                                .lpfnWndProc = on_message,
                                .hInstance = GetModuleHandleW(NULL),
                                .hCursor = LoadCursor(NULL, IDC_ARROW),
                                .lpszClassName = L"r3d window"});
    HWND handle = CreateWindowExW(WS_EX_ACCEPTFILES, L"r3d window", L"", WS_OVERLAPPEDWINDOW,
                                  CW_USEDEFAULT, CW_USEDEFAULT, CW_USEDEFAULT, CW_USEDEFAULT, NULL,
                                  NULL, GetModuleHandleW(NULL), NULL);
    ui_window *w = handle ? malloc(sizeof *w) : NULL;
    if (!w) {
        r3d_error_set(error, R3D_ERROR_BACKEND, "there is no display to open a window on");
        return NULL;
    }
    *w = (ui_window){.desc = *desc, .handle = handle, .canvas = {.scale = scale_of(handle)}};
    window_set_title(w, desc->title);
    const POINT size = outer_size(w, desc->width, desc->height);
    SetWindowPos(handle, NULL, 0, 0, size.x, size.y, SWP_NOMOVE | SWP_NOZORDER);
    return w;
}

void window_destroy(ui_window *w) {
    if (!w)
        return;
    r3d_backend_destroy(w->backend);
    DestroyWindow(w->handle);
    free(w->canvas.pixels);
    free(w);
}

void window_run(ui_window *w) {
    SetWindowLongPtrW(w->handle, GWLP_USERDATA, (LONG_PTR)w);
    ShowWindow(w->handle, SW_SHOWDEFAULT);
    MSG message;
    while (GetMessageW(&message, NULL, 0, 0) > 0) {
        TranslateMessage(&message);
        DispatchMessageW(&message);
    }
    SetWindowLongPtrW(w->handle, GWLP_USERDATA, 0);
}

void window_close(ui_window *w) {
    ShowWindow(w->handle, SW_HIDE);
    PostQuitMessage(0);
}

void window_repaint(ui_window *w) { InvalidateRect(w->handle, NULL, FALSE); }
const ui_canvas *window_canvas(const ui_window *w) { return &w->canvas; }

void window_set_ticking(ui_window *w, bool ticking) {
    if (ticking)
        SetTimer(w->handle, 1, WINDOW_TICK_MS, NULL);
    else
        KillTimer(w->handle, 1);
}

void window_set_title(ui_window *w, const char *title) {
    wchar_t wide[1024];
    if (MultiByteToWideChar(CP_UTF8, 0, title, -1, wide, 1024))
        SetWindowTextW(w->handle, wide);
}

r3d_backend *window_viewport(ui_window *w, ui_viewport view, r3d_error *error) {
    if (view.backend != w->view.backend) {
        r3d_backend_destroy(w->backend);
        w->backend = NULL;
    }
    w->view = view;
    if (view.backend == WINDOW_MEMORY)
        return canvas_backend(&w->canvas, view.area, &w->backend, error);

    const r3d_rect area = {view.area.x, view.area.y, view.area.width, view.area.height};
    const r3d_win32_mode mode = view.native ? R3D_WIN32_NATIVE : R3D_WIN32_RASTER;
    const r3d_gdi_desc gdi = {.window = w->handle, .rect = area, .mode = mode};
    const r3d_d2d_desc d2d = {.window = w->handle, .rect = area, .mode = mode};
    const bool is_gdi = view.backend == WINDOW_GDI;
    if (!w->backend)
        w->backend = is_gdi ? r3d_gdi_backend(&gdi, error) : r3d_d2d_backend(&d2d, error);
    else if (is_gdi ? r3d_gdi_retarget(w->backend, &gdi, error)
                    : r3d_d2d_retarget(w->backend, &d2d, error))
        return NULL;
    return w->backend;
}
