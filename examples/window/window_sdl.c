#include "window.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <SDL_syswm.h>
#include <stdlib.h>
#include <string.h>

struct ui_window {
    window_desc desc;
    SDL_Window *handle;
    ui_canvas canvas;
    double density; /* pixels for each of SDL's units */
    double scale;   /* SDL's units for each pixel at 96 DPI */
    r3d_backend *memory;
    int x, y;   /* the pointer */
    bool shift; /* as of the event in hand: SDL_GetModState runs ahead of the queue */
    bool open, stale, ticking;
    Uint32 last_tick;
};

static bool driver_is(const char *name) { return strcmp(SDL_GetCurrentVideoDriver(), name) == 0; }

/* X11 counts in pixels, and SDL2 does not pass on the desktop's DPI setting. Other systems scale
 * SDL's units instead. */
static double desktop_scale(SDL_Window *handle) {
    double scale = 1;
#ifdef SDL_VIDEO_DRIVER_X11
    SDL_SysWMinfo info;
    SDL_VERSION(&info.version);
    if (!driver_is("x11") || !SDL_GetWindowWMInfo(handle, &info))
        return 1;
    void *library = SDL_LoadObject("libX11.so.6");
    const union {
        void *found;
        char *(*call)(Display *, const char *, const char *);
    } get_default = {library ? SDL_LoadFunction(library, "XGetDefault") : NULL};
    const char *dpi =
        get_default.call ? get_default.call(info.info.x11.display, "Xft", "dpi") : NULL;
    scale = dpi ? fmax(1, fmin(strtod(dpi, NULL) / 96, 4)) : 1;
    SDL_UnloadObject(library);
#endif
    (void)handle;
    return scale;
}

static void set_size(const ui_window *w) {
    SDL_Rect room = {0, 0, INT32_MAX, INT32_MAX};
    SDL_GetDisplayUsableBounds(0, &room);
    SDL_SetWindowSize(w->handle, (int)fmin(w->desc.width * w->scale, room.w),
                      (int)fmin(w->desc.height * w->scale, room.h));
    SDL_SetWindowMinimumSize(w->handle, (int)fmin(w->desc.min_width * w->scale, room.w),
                             (int)fmin(w->desc.min_height * w->scale, room.h));
    SDL_SetWindowPosition(w->handle, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
}

ui_window *window_open(const window_desc *desc, r3d_error *error) {
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    /* With no display, SDL goes on with a driver that shows nothing. */
    if (SDL_Init(SDL_INIT_VIDEO) != 0 || driver_is("offscreen") || driver_is("dummy")) {
        r3d_error_set(error, R3D_ERROR_BACKEND, "there is no display to open a window on");
        SDL_Quit();
        return NULL;
    }
    if (driver_is("x11")) /* else the pixels would travel through OpenGL */
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");

    SDL_Window *handle =
        SDL_CreateWindow(desc->title, 0, 0, desc->width, desc->height,
                         SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    ui_window *w = handle ? malloc(sizeof *w) : NULL;
    if (!w) {
        r3d_error_set(error, R3D_ERROR_BACKEND, "cannot open a window: %s", SDL_GetError());
        SDL_Quit();
        return NULL;
    }
    *w = (ui_window){.desc = *desc, .handle = handle, .density = 1, .scale = desktop_scale(handle)};
    set_size(w);
    return w;
}

void window_destroy(ui_window *w) {
    if (!w)
        return;
    r3d_backend_destroy(w->memory);
    /* On X11 the window goes with the process. SDL's wake-ups reach it on a second connection, and
     * one that arrives after it is destroyed is a fatal error. */
    if (!driver_is("x11"))
        SDL_Quit();
    free(w->canvas.pixels);
    free(w);
}

static void send(ui_window *w, ui_event e) {
    e.x = w->x;
    e.y = w->y;
    e.shift = w->shift;
    w->desc.handle(w->desc.user, &e);
}

static void paint(ui_window *w) {
    w->stale = false;
    SDL_Surface *surface = SDL_GetWindowSurface(w->handle);
    if (!surface || surface->w < 1 || surface->h < 1)
        return;
    ui_canvas *c = &w->canvas;
    uint32_t *pixels = realloc(c->pixels, (size_t)surface->w * (size_t)surface->h * 4);
    if (!pixels)
        return;
    int units;
    SDL_GetWindowSize(w->handle, &units, NULL);
    w->density = (double)surface->w / units;
    *c = (ui_canvas){pixels, surface->w, surface->h, w->density * w->scale};

    send(w, (ui_event){.kind = EVENT_PAINT});
    SDL_ConvertPixels(c->width, c->height, SDL_PIXELFORMAT_ARGB8888, pixels, c->width * 4,
                      surface->format->format, surface->pixels, surface->pitch);
    SDL_UpdateWindowSurface(w->handle);
}

static void send_pointer(ui_window *w, ui_event e, int x, int y) {
    w->x = (int)(x * w->density);
    w->y = (int)(y * w->density);
    send(w, e);
}

static void send_special_key(ui_window *w, SDL_Keycode code) {
    static const int keys[][2] = {{SDLK_ESCAPE, KEY_ESCAPE}, {SDLK_LEFT, KEY_LEFT},
                                  {SDLK_RIGHT, KEY_RIGHT},   {SDLK_UP, KEY_UP},
                                  {SDLK_DOWN, KEY_DOWN},     {SDLK_F1, KEY_F1}};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (keys[i][0] == code)
            send(w, (ui_event){.kind = EVENT_KEY, .key = keys[i][1]});
}

static void translate(ui_window *w, const SDL_Event *e) {
    switch (e->type) {
    case SDL_QUIT:
        w->open = false;
        break;
    case SDL_WINDOWEVENT:
        w->stale |= e->window.event == SDL_WINDOWEVENT_EXPOSED ||
                    e->window.event == SDL_WINDOWEVENT_SIZE_CHANGED;
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        send_pointer(
            w,
            (ui_event){.kind = e->button.state == SDL_PRESSED ? EVENT_PRESS : EVENT_RELEASE,
                       .secondary = e->button.button != SDL_BUTTON_LEFT},
            e->button.x, e->button.y);
        break;
    case SDL_MOUSEMOTION:
        send_pointer(w, (ui_event){.kind = EVENT_MOVE}, e->motion.x, e->motion.y);
        break;
    case SDL_MOUSEWHEEL:
        send(w, (ui_event){.kind = EVENT_WHEEL, .steps = e->wheel.y});
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        w->shift = (e->key.keysym.mod & KMOD_SHIFT) != 0;
        if (e->type == SDL_KEYDOWN)
            send_special_key(w, e->key.keysym.sym);
        break;
    case SDL_TEXTINPUT:
        send(w, (ui_event){.kind = EVENT_KEY, .key = (unsigned char)e->text.text[0]});
        break;
    case SDL_DROPFILE:
        send(w, (ui_event){.kind = EVENT_DROP, .path = e->drop.file});
        SDL_free(e->drop.file);
        break;
    default:
        break;
    }
}

void window_run(ui_window *w) {
    SDL_ShowWindow(w->handle);
    w->open = w->stale = true;
    while (w->open) {
        if (w->stale)
            paint(w);
        SDL_Event e;
        const int wait = w->stale ? 0 : w->ticking ? WINDOW_TICK_MS : -1;
        for (int got = SDL_WaitEventTimeout(&e, wait); got; got = SDL_PollEvent(&e))
            translate(w, &e);
        if (w->ticking && SDL_GetTicks() - w->last_tick >= WINDOW_TICK_MS) {
            w->last_tick = SDL_GetTicks();
            send(w, (ui_event){.kind = EVENT_TICK});
        }
    }
}

void window_close(ui_window *w) { w->open = false; }
void window_repaint(ui_window *w) { w->stale = true; }
void window_set_ticking(ui_window *w, bool ticking) { w->ticking = ticking; }
void window_set_title(ui_window *w, const char *title) { SDL_SetWindowTitle(w->handle, title); }
const ui_canvas *window_canvas(const ui_window *w) { return &w->canvas; }

r3d_backend *window_viewport(ui_window *w, ui_viewport view, r3d_error *error) {
    return canvas_backend(&w->canvas, view.area, &w->memory, error);
}
