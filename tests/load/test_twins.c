/* Each row of twins/expected.tsv. The README there says how pictures are compared. */
#include "meshes.h"

enum { NAME, MODEL, TWIN, FLAGS, OUTCOME };
enum { SIZE = 256 };

typedef uint8_t pixels[SIZE][SIZE][4];

static void draw(char **row, int column, pixels out) {
    char path[1024], root[1024];
    (void)snprintf(path, sizeof path, TWINS "%s/%s", row[NAME], row[column]);
    (void)snprintf(root, sizeof root, TWINS "%s/%s", row[NAME],
                   column == MODEL ? "quirk" : "clean");
    const bool unlit = strcmp(row[FLAGS], "--shading unlit") == 0;
    const bool rooted = strcmp(row[FLAGS], "--root .") == 0;
    assert_true(unlit || rooted || strcmp(row[FLAGS], "-") == 0);
    const r3d_image_decoder *tiff = r3d_tiff_decoder();
    r3d_mesh *mesh = load_with(
        path,
        &(r3d_load_options){.root = rooted ? root : NULL, .decoders = &tiff, .decoder_count = 1});
    r3d_scene scene = {.objects = &(r3d_object){.mesh = mesh},
                       .object_count = 1,
                       .camera.up = mesh->info.up,
                       .lights = r3d_default_lights(),
                       .light_count = R3D_DEFAULT_LIGHT_COUNT,
                       .shading = unlit ? R3D_SHADING_UNLIT : R3D_SHADING_PHONG};
    scene.camera = r3d_camera_fit(&scene, 1);
    r3d_backend *backend =
        r3d_memory_backend(&(r3d_memory_desc){.width = SIZE, .height = SIZE, .pixels = out}, NULL);
    r3d_renderer *renderer = r3d_renderer_create(NULL, NULL);
    assert_int_equal(r3d_render(renderer, &scene, backend, NULL), R3D_OK);
    r3d_renderer_destroy(renderer);
    r3d_backend_destroy(backend);
    r3d_mesh_destroy(mesh);
}

static double block_at(pixels image, int x, int y, int channel) {
    return (image[y][x][channel] + image[y][x + 1][channel] + image[y + 1][x][channel] +
            image[y + 1][x + 1][channel]) /
           4.0;
}

static void looks_like_its_twin(void **state) {
    char **row = *state;
    static pixels quirk, clean;
#ifndef R3D_HAVE_TIFF
    if (strcmp(row[NAME], "texture-tiff") == 0) {
        print_message("skipped: this build has no libtiff\n");
        skip();
    }
#endif
    assert_string_equal(row[OUTCOME], "same");
    draw(row, MODEL, quirk);
    draw(row, TWIN, clean);
    double blocks = 0, sum = 0, far_off = 0;
    for (int y = 0; y < SIZE; y += 2)
        for (int x = 0; x < SIZE; x += 2) {
            double worst = 0, brightest = 0;
            for (int channel = 0; channel < 3; channel++) {
                const double a = block_at(quirk, x, y, channel), b = block_at(clean, x, y, channel);
                worst = fmax(worst, fabs(a - b));
                brightest = fmax(brightest, fmax(a, b));
            }
            blocks += brightest > 0; /* the background is black */
            sum += worst;
            far_off += worst > 24;
        }
    assert_true(blocks > SIZE * SIZE / 40.0);
    assert_near(sum / blocks, 0, 2);
    assert_near(far_off / blocks, 0, 0.01);
}

int main(void) { return run_table(TWINS "expected.tsv", looks_like_its_twin, NULL, 0); }
