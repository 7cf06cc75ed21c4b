/* Calls the functions that the manual shows. tests/install/run gathers them in blocks.h,
 * which is not there when this file is linted. */
#if __has_include("blocks.h")
#include "blocks.h"

#define CHECK(claim) ((claim) ? (void)0 : fail(#claim))

enum { WIDTH = 800, HEIGHT = 600, RED = 0, GREEN = 1, BLUE = 2 };

static r3d_error failure;
static r3d_renderer *painter;
static r3d_backend *memory;

static void fail(const char *claim) {
    fprintf(stderr, "not true: %s\n%s\n", claim, failure.message);
    exit(1);
}

/* The pixels of the last frame in which one channel is well above the others. */
static int count(int channel) {
    const uint8_t *pixel = r3d_memory_get_image(memory).pixels;
    int found = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++, pixel += 4)
        found += pixel[channel] > 20 + pixel[(channel + 1) % 3] + pixel[(channel + 2) % 3];
    return found;
}

static int count_in(const r3d_scene *scene, int channel) {
    CHECK(r3d_render(painter, scene, memory, &failure) == R3D_OK);
    return count(channel);
}

static int filled, shown, flushed;
void display_clear(r3d_color color) { (void)color, filled = 0; }
void display_fill(const r3d_triangle *triangle) { filled += triangle->a == 255; }
bool display_show(void) { return ++shown; }
static bool flush_two(const void *pixels) {
    return ((const uint16_t *)pixels)[120 * 320 + 150] && ++flushed < 2;
}

/* A green square, and a blue one to its right. */
static r3d_mesh *load_squares(void) {
    static const char obj[] =
        "mtllib a.mtl\nv -1 0 0\nv 0 0 0\nv 1 0 0\nv -1 1 0\nv 0 1 0\nv 1 1 0\n"
        "o seat\nusemtl paint\nf 1 2 5 4\no roof\nusemtl top\nf 2 3 6 5\n";
    static const char mtl[] = "newmtl paint\nKd 0 1 0\nnewmtl top\nKd 0 0 1\n";
    asset assets[] = {{"model.obj", {obj, sizeof obj - 1}}, {"a.mtl", {mtl, sizeof mtl - 1}}, {0}};
    return load_upload(assets, &failure);
}

static void check_backends(const r3d_scene *scene) {
    CHECK(save_svg(painter, scene, "a.svg", &failure) && remove("a.svg") == 0);
    CHECK(show(painter, scene, &failure) == R3D_OK && filled >= 4 && shown == 1);
    CHECK(run_display(scene->objects->mesh, flush_two, &failure) == R3D_OK && flushed == 2);
}

static void check_materials(r3d_scene scene) {
    r3d_object object = *scene.objects;
    scene.objects = &object;
    CHECK(draw_roadster(painter, memory, object.mesh, &failure) == R3D_OK);
    CHECK(count(RED) && !count(GREEN) && !count(BLUE));

    FILE *file = fopen("red.mtl", "w");
    CHECK(file && fputs("newmtl top\nKd 1 0 0\n", file) >= 0 && fclose(file) == 0);
    r3d_override overrides[8];
    r3d_palette *palette = dress(&object, overrides, "red.mtl", &failure);
    CHECK(palette && count_in(&scene, RED) && count(GREEN) && !count(BLUE));
    r3d_palette_destroy(palette);

    r3d_pattern *cloth = r3d_pattern_create(R3D_PATTERN_CLOTH, NULL, &failure);
    overrides[0] = upholster(object.mesh, cloth, 0xff0000);
    CHECK(count_in(&scene, RED) && !count(GREEN) && count(BLUE));
    r3d_pattern_destroy(cloth);

    object.override_count = 0;
    light_by_a_lamp(&scene);
    CHECK(count_in(&scene, GREEN) && count(BLUE));
}

static void check_cameras(r3d_scene scene) {
    const r3d_mesh *mesh = scene.objects->mesh;
    const int whole = count_in(&scene, GREEN);
    CHECK(draw_turned(painter, memory, mesh, scene.camera, 60, &failure) == R3D_OK);
    CHECK(count(GREEN) > 0 && count(GREEN) < whole * 0.6);
    CHECK(draw_pair(painter, memory, mesh, &failure) == R3D_OK && count(GREEN) && count(BLUE));

    char said[8] = "";
    CHECK(freopen("click.txt", "w+", stdout));
    on_click(&scene, WIDTH, HEIGHT, WIDTH / 4, HEIGHT / 2);
    rewind(stdout);
    CHECK(fgets(said, sizeof said, stdout) && strncmp(said, "seat,", 5) == 0);

    on_wheel(&scene.camera, WIDTH, HEIGHT, WIDTH / 2, HEIGHT / 2, -1);
    CHECK(fabs(count_in(&scene, GREEN) * 1.2 * 1.2 / whole - 1) < 0.03);
    on_drag(&scene.camera, HEIGHT, WIDTH / 2, 0, true);
    CHECK(count_in(&scene, GREEN) && !count(BLUE));
    look_from_above(&scene, (double)WIDTH / HEIGHT);
    CHECK(count_in(&scene, GREEN) < whole / 50);
}

int main(void) {
    r3d_mesh *mesh = load_squares();
    painter = r3d_renderer_create(NULL, &failure);
    memory = r3d_memory_backend(&(r3d_memory_desc){.width = WIDTH, .height = HEIGHT}, &failure);
    CHECK(mesh && painter && memory);
    r3d_scene scene = {.objects = &(r3d_object){.mesh = mesh}, .object_count = 1};
    scene.camera = (r3d_camera){.eye = {0, 0, 1}, .projection = R3D_ORTHOGRAPHIC};
    scene.camera = r3d_camera_fit(&scene, (double)WIDTH / HEIGHT);
    check_backends(&scene);
    check_materials(scene);
    check_cameras(scene);
    return 0;
}
#endif
