#include "window.h"

#include "canvas_backends.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <SDL_syswm.h>
#include <stdlib.h>
#include <string.h>

static struct {
    window_desc desc;
    SDL_Window *handle;
    ui_canvas canvas;
    double density; /* pixels for each of SDL's units */
    double scale;   /* SDL's units for each pixel at 96 DPI */
    canvas_backends backends;
    int x, y;   /* the pointer */
    bool shift; /* as of the event in hand: SDL_GetModState runs ahead of the queue */
    bool open, stale, ticking;
    Uint32 last_tick;
} window;

static bool driver_is(const char *name) { return strcmp(SDL_GetCurrentVideoDriver(), name) == 0; }

/* X11 counts in pixels, and SDL2 does not pass on the desktop's DPI setting. Other systems scale
 * SDL's units instead. */
static double desktop_scale(void) {
    double scale = 1;
#ifdef SDL_VIDEO_DRIVER_X11
    SDL_SysWMinfo info;
    SDL_VERSION(&info.version);
    if (!driver_is("x11") || !SDL_GetWindowWMInfo(window.handle, &info))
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
    return scale;
}

static void set_size(void) {
    SDL_Rect room = {0, 0, INT32_MAX, INT32_MAX};
    SDL_GetDisplayUsableBounds(0, &room);
    SDL_SetWindowSize(window.handle, (int)fmin(window.desc.width * window.scale, room.w),
                      (int)fmin(window.desc.height * window.scale, room.h));
    SDL_SetWindowMinimumSize(window.handle, (int)fmin(window.desc.min_width * window.scale, room.w),
                             (int)fmin(window.desc.min_height * window.scale, room.h));
    SDL_SetWindowPosition(window.handle, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
}

bool window_open(const window_desc *desc, r3d_error *error) {
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    /* With no display, SDL goes on with a driver that shows nothing. */
    if (SDL_Init(SDL_INIT_VIDEO) != 0 || driver_is("offscreen") || driver_is("dummy")) {
        r3d_error_set(error, R3D_ERROR_BACKEND, "there is no display to open a window on");
        SDL_Quit();
        return false;
    }
    if (driver_is("x11")) /* else the pixels would travel through OpenGL */
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");

    window.desc = *desc;
    window.handle =
        SDL_CreateWindow(desc->title, 0, 0, desc->width, desc->height,
                         SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!window.handle) {
        r3d_error_set(error, R3D_ERROR_BACKEND, "cannot open a window: %s", SDL_GetError());
        SDL_Quit();
        return false;
    }
    window.density = 1;
    window.scale = desktop_scale();
    set_size();
    return true;
}

static void send(ui_event e) {
    e.x = window.x;
    e.y = window.y;
    e.shift = window.shift;
    window.desc.handle(window.desc.user, &e);
}

static void paint(void) {
    window.stale = false;
    SDL_Surface *surface = SDL_GetWindowSurface(window.handle);
    if (!surface || surface->w < 1 || surface->h < 1)
        return;
    ui_canvas *c = &window.canvas;
    uint32_t *pixels = realloc(c->pixels, (size_t)surface->w * (size_t)surface->h * 4);
    if (!pixels)
        return;
    int units;
    SDL_GetWindowSize(window.handle, &units, NULL);
    window.density = (double)surface->w / units;
    *c = (ui_canvas){pixels, surface->w, surface->h, window.density * window.scale};

    window.desc.paint(window.desc.user);
    SDL_ConvertPixels(c->width, c->height, SDL_PIXELFORMAT_ARGB8888, pixels, c->width * 4,
                      surface->format->format, surface->pixels, surface->pitch);
    SDL_UpdateWindowSurface(window.handle);
}

static void send_pointer(ui_event e, int x, int y) {
    window.x = (int)(x * window.density);
    window.y = (int)(y * window.density);
    send(e);
}

static void send_special_key(SDL_Keycode code) {
    static const int keys[][2] = {{SDLK_ESCAPE, KEY_ESCAPE}, {SDLK_LEFT, KEY_LEFT},
                                  {SDLK_RIGHT, KEY_RIGHT},   {SDLK_UP, KEY_UP},
                                  {SDLK_DOWN, KEY_DOWN},     {SDLK_F1, KEY_F1},
                                  {SDLK_TAB, KEY_TAB},       {SDLK_DELETE, KEY_DELETE}};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (keys[i][0] == code)
            send((ui_event){.kind = EVENT_KEY, .key = keys[i][1]});
}

static void translate(const SDL_Event *e) {
    switch (e->type) {
    case SDL_QUIT:
        window.open = false;
        break;
    case SDL_WINDOWEVENT:
        window.stale |= e->window.event == SDL_WINDOWEVENT_EXPOSED ||
                        e->window.event == SDL_WINDOWEVENT_SIZE_CHANGED;
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        send_pointer(
            (ui_event){.kind = e->button.state == SDL_PRESSED ? EVENT_PRESS : EVENT_RELEASE,
                       .secondary = e->button.button != SDL_BUTTON_LEFT},
            e->button.x, e->button.y);
        break;
    case SDL_MOUSEMOTION:
        send_pointer((ui_event){.kind = EVENT_MOVE}, e->motion.x, e->motion.y);
        break;
    case SDL_MOUSEWHEEL:
        send((ui_event){.kind = EVENT_WHEEL, .steps = e->wheel.y});
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        window.shift = (e->key.keysym.mod & KMOD_SHIFT) != 0;
        if (e->type == SDL_KEYDOWN)
            send_special_key(e->key.keysym.sym);
        break;
    case SDL_TEXTINPUT:
        send((ui_event){.kind = EVENT_KEY, .key = (unsigned char)e->text.text[0]});
        break;
    case SDL_DROPFILE:
        send((ui_event){.kind = EVENT_DROP, .path = e->drop.file});
        SDL_free(e->drop.file);
        break;
    default:
        break;
    }
}

void window_run(void) {
    SDL_ShowWindow(window.handle);
    window.open = window.stale = true;
    while (window.open) {
        if (window.stale)
            paint();
        SDL_Event e;
        const int wait = window.stale ? 0 : window.ticking ? WINDOW_TICK_MS : -1;
        for (int got = SDL_WaitEventTimeout(&e, wait); got; got = SDL_PollEvent(&e))
            translate(&e);
        if (window.ticking && SDL_GetTicks() - window.last_tick >= WINDOW_TICK_MS) {
            window.last_tick = SDL_GetTicks();
            send((ui_event){.kind = EVENT_TICK});
        }
    }
    canvas_backends_free(&window.backends);
    free(window.canvas.pixels);
    /* On X11 the window goes with the process. SDL's wake-ups reach it on a second connection, and
     * one that arrives after it is destroyed is a fatal error. */
    if (!driver_is("x11"))
        SDL_Quit();
}

void window_close(void) { window.open = false; }
void window_repaint(void) { window.stale = true; }
void window_set_ticking(bool ticking) { window.ticking = ticking; }
void window_set_title(const char *title) { SDL_SetWindowTitle(window.handle, title); }
const ui_canvas *window_canvas(void) { return &window.canvas; }

r3d_backend *window_viewport(ui_viewport view, r3d_error *error) {
    return canvas_backends_aim(&window.backends, &window.canvas, view, error);
}
