#include "harness.h"

variant variants[VARIANT_COUNT] = {{"gdi-native", false, R3D_WIN32_NATIVE},
                                   {"gdi-raster", false, R3D_WIN32_RASTER},
                                   {"d2d-native", true, R3D_WIN32_NATIVE},
                                   {"d2d-raster", true, R3D_WIN32_RASTER}};

r3d_backend *try_backend(const variant *v, r3d_gdi_desc desc, r3d_error *error) {
    desc.mode = v->mode;
    const r3d_d2d_desc same = {.window = desc.window,
                               .read_back = desc.read_back,
                               .rect = desc.rect,
                               .mode = v->mode,
                               .samples = desc.samples,
                               .allocator = desc.allocator};
    return v->d2d ? r3d_d2d_backend(&same, error) : r3d_gdi_backend(&desc, error);
}

r3d_backend *make_backend(const variant *v, r3d_gdi_desc desc) {
    r3d_error error;
    r3d_backend *backend = try_backend(v, desc, &error);
    if (!backend)
        fail_msg("%s", error.message);
    return backend;
}

stage *stage_of(r3d_mesh *mesh) {
    assert_non_null(mesh);
    stage *s = calloc(1, sizeof *s);
    s->renderer = r3d_renderer_create(NULL, NULL);
    s->object.mesh = s->mesh = mesh;
    s->scene = (r3d_scene){.objects = &s->object,
                           .object_count = 1,
                           .background = r3d_color_hex(0x203040),
                           .shading = R3D_SHADING_GOURAUD};
    s->scene.camera.eye = (r3d_vec3){0.6, 0.4, 0.8}; /* for a flat mesh too */
    s->scene.camera = r3d_camera_fit(&s->scene, 4.0 / 3);
    return s;
}

static r3d_texture *make_texture(unsigned looks) {
    enum { WIDTH = 32, HEIGHT = 16 };
    uint8_t pixels[HEIGHT][WIDTH][4];
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const int hole = looks & TRANSLUCENT ? 90 : 0;
            pixels[y][x][0] = (uint8_t)(8 * x);
            pixels[y][x][1] = (uint8_t)(255 - 16 * y);
            pixels[y][x][2] = (x / 8 + y / 8) % 2 ? 200 : 40;
            pixels[y][x][3] = (uint8_t)(looks & HOLES && x < 12 ? hole : 255);
        }
    }
    return r3d_texture_create(
        &(r3d_texture_desc){.width = WIDTH, .height = HEIGHT, .pixels = pixels}, NULL);
}

stage *stage_soup(uint32_t count, unsigned looks) {
    float *positions = calloc(count, 24 * sizeof(float));
    float *colors = positions + 9 * count, *uvs = colors + 9 * count;
    uint64_t seed = 7;
    for (uint32_t i = 0; i < 9 * count; i++) {
        positions[i] = (float)random_in(&seed, -1, 1);
        colors[i] = looks & SMOOTH || i % 9 < 3 ? (float)random_in(&seed, 0, 1) : colors[i - 3];
        uvs[i * 2 / 3] = (float)random_in(&seed, -0.5, 1.5);
    }
    r3d_texture *texture = looks & TEXTURED ? make_texture(looks) : NULL;
    r3d_material material = r3d_material_default();
    material.diffuse = looks & TINTED ? (r3d_color){1.3f, 0.9f, 0.5f} : (r3d_color){1, 1, 1};
    material.transparency = looks & TRANSLUCENT ? 0.4f : 0;
    material.texture = texture;
    material.clamp = looks & CLAMPED;
    const r3d_mesh_desc desc = {.vertex_count = 3 * count,
                                .positions = positions,
                                .colors = texture ? NULL : colors,
                                .uvs = uvs,
                                .material_count = 1,
                                .materials = &material};
    stage *s = stage_of(r3d_mesh_create(&desc, NULL));
    s->texture = texture;
    free(positions);
    return s;
}

void stage_destroy(stage *s) {
    r3d_renderer_destroy(s->renderer);
    r3d_mesh_destroy(s->mesh);
    r3d_texture_destroy(s->texture);
    free(s);
}

void render(stage *s, r3d_backend *backend) {
    r3d_error error;
    if (r3d_render(s->renderer, &s->scene, backend, &error) != R3D_OK)
        fail_msg("%s", error.message);
}

picture picture_filled(int width, int height, uint32_t color) {
    const picture p = {width, height, calloc((size_t)width * height, 4)};
    for (int i = 0; i < width * height; i++)
        p.pixels[i] = color;
    return p;
}

picture picture_of(stage *s, const variant *v, int width, int height) {
    const picture p = picture_filled(width, height, 0x12345678);
    const r3d_memory_desc desc = {.width = width,
                                  .height = height,
                                  .format = R3D_BGRA8,
                                  .pixels = p.pixels,
                                  .samples = 1,
                                  .premultiplied = true};
    r3d_backend *memory = r3d_memory_backend(&desc, NULL);
    r3d_backend *backend = v ? make_backend(v, (r3d_gdi_desc){.read_back = memory}) : NULL;
    render(s, v ? backend : memory);
    r3d_backend_destroy(backend);
    r3d_backend_destroy(memory);
    return p;
}

static void take_messages(void) {
    for (MSG message; PeekMessageA(&message, NULL, 0, 0, PM_REMOVE);)
        DispatchMessageA(&message);
}

picture picture_of_window(HWND window) {
    RECT client;
    assert_true(GetClientRect(window, &client));
    const sheet copy = sheet_filled(client.right, client.bottom, 0);
    /* From the screen's corner: under Wine a window's own DC may miss what Direct2D shows. */
    take_messages();
    MsgWaitForMultipleObjects(0, NULL, FALSE, 1, 0);
    HDC dc = GetDC(NULL);
    assert_true(BitBlt(copy.dc, 0, 0, client.right, client.bottom, dc, 0, 0, SRCCOPY));
    ReleaseDC(NULL, dc);
    GdiFlush();
    const picture p = picture_filled(client.right, client.bottom, 0);
    for (int i = 0; i < p.width * p.height; i++)
        p.pixels[i] = copy.picture.pixels[i] | 0xFF000000;
    sheet_destroy(copy);
    return p;
}

static bool has_match(uint32_t color, picture in, int x, int y, int reach, int levels) {
    for (int j = max(y - reach, 0); j <= min(y + reach, in.height - 1); j++) {
        for (int i = max(x - reach, 0); i <= min(x + reach, in.width - 1); i++) {
            const uint32_t other = in.pixels[j * in.width + i];
            int worst = 0;
            for (int shift = 0; shift < 32; shift += 8)
                worst = max(worst, abs((int)(color >> shift & 255) - (int)(other >> shift & 255)));
            if (worst <= levels)
                return true;
        }
    }
    return false;
}

double wrong_share(picture a, picture b, int reach, int levels) {
    assert_int_equal(a.width, b.width);
    assert_int_equal(a.height, b.height);
    int wrong_in_a = 0, wrong_in_b = 0;
    for (int i = 0; i < a.width * a.height; i++) {
        wrong_in_a += !has_match(a.pixels[i], b, i % a.width, i / a.width, reach, levels);
        wrong_in_b += !has_match(b.pixels[i], a, i % a.width, i / a.width, reach, levels);
    }
    return (double)max(wrong_in_a, wrong_in_b) / (a.width * a.height);
}

void assert_window_shows(HWND window, picture expected, int reach, int levels, double allowed) {
    double wrong = 1;
    for (int tries = 0; wrong > allowed && tries < 60; tries++) {
        Sleep(tries);
        const picture shown = picture_of_window(window);
        wrong = wrong_share(shown, expected, reach, levels);
        free(shown.pixels);
    }
    assert_near(wrong, 0, allowed);
}

sheet sheet_filled(int width, int height, uint32_t color) {
    const BITMAPINFO info = {.bmiHeader = {.biSize = sizeof info.bmiHeader,
                                           .biWidth = width,
                                           .biHeight = -height,
                                           .biPlanes = 1,
                                           .biBitCount = 32}};
    void *pixels = NULL;
    HBITMAP bitmap = CreateDIBSection(NULL, &info, DIB_RGB_COLORS, &pixels, NULL, 0);
    const sheet s = {{width, height, pixels}, CreateCompatibleDC(NULL), bitmap};
    assert_non_null(SelectObject(s.dc, bitmap));
    for (int i = 0; i < width * height; i++)
        s.picture.pixels[i] = color;
    return s;
}

void sheet_destroy(sheet s) {
    assert_true(DeleteDC(s.dc));
    assert_true(DeleteObject(s.bitmap));
}

ULONG release(void *object) { return IUnknown_Release((IUnknown *)object); }

ID2D1RenderTarget *target_on(sheet s) {
    ID2D1Factory *factory = NULL;
    ID2D1DCRenderTarget *target = NULL;
    const D2D1_RENDER_TARGET_PROPERTIES properties = {
        .pixelFormat = {DXGI_FORMAT_B8G8R8A8_UNORM, D2D1_ALPHA_MODE_PREMULTIPLIED}};
    const RECT all = {0, 0, s.picture.width, s.picture.height};
    assert_int_equal(D2D1CreateFactory(D2D1_FACTORY_TYPE_SINGLE_THREADED, &IID_ID2D1Factory, NULL,
                                       (void **)&factory),
                     S_OK);
    assert_int_equal(ID2D1Factory_CreateDCRenderTarget(factory, &properties, &target), S_OK);
    assert_int_equal(ID2D1DCRenderTarget_BindDC(target, s.dc, &all), S_OK);
    release(factory);
    return (ID2D1RenderTarget *)target;
}

HWND open_window(int width, int height) {
    RegisterClassA(&(WNDCLASSA){.lpfnWndProc = DefWindowProcA, .lpszClassName = "test"});
    HWND window = CreateWindowA("test", "test", WS_POPUP | WS_VISIBLE, 0, 0, width, height, NULL,
                                NULL, NULL, NULL);
    assert_non_null(window);
    take_messages();
    return window;
}

void resize_window(HWND window, int width, int height) {
    assert_true(SetWindowPos(window, NULL, 0, 0, width, height, SWP_NOZORDER));
    take_messages();
    /* Wine resizes over one connection to the X server and presents over another. This waits for a
     * reply on the first, or a frame may be cut to the old size. */
    POINT unused;
    GetCursorPos(&unused);
}
