/* Each row of twins/expected.tsv. The README there says how pictures are compared. */
#include "packages.h"

enum { NAME, MODEL, TWIN, FLAGS, OUTCOME };
enum { SIZE = 256 };

typedef uint8_t pixels[SIZE][SIZE][4];

/* Returns whether it has faces. */
static bool draw(char **row, int column, pixels out) {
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
    const bool has_faces = mesh->info.triangle_count > 0;
    r3d_mesh_destroy(mesh);
    return has_faces;
}

static void looks_like_its_twin(void **state) {
    char **row = *state;
    static pixels quirk, clean;
    if (strncmp(row[NAME], "3mf-", 4) == 0)
        require_3mf();
#ifndef R3D_HAVE_TIFF
    if (strcmp(row[NAME], "texture-tiff") == 0) {
        print_message("skipped: this build has no libtiff\n");
        skip();
    }
#endif
    if (strcmp(row[OUTCOME], "same") != 0) {
        char path[1024];
        r3d_error error;
        (void)snprintf(path, sizeof path, TWINS "%s/%s", row[NAME], row[MODEL]);
        assert_null(r3d_load(path, NULL, &error));
        assert_contains(error.message, row[OUTCOME]);
        return;
    }
#ifndef R3D_HAVE_WEBP
    if (strcmp(row[NAME], "gltf-webp") == 0) {
        print_message("skipped: this build has no libwebp\n");
        skip();
    }
#endif
    draw(row, MODEL, quirk);
    const bool has_faces = draw(row, TWIN, clean);
    const block_difference found = compare_blocks((void *)quirk, (void *)clean, SIZE, SIZE, 0);
    assert_true(found.blocks > (has_faces ? SIZE * SIZE / 40.0 : 40));
    assert_near(found.mean, 0, 2);
    assert_near(found.far_off, 0, 0.01);
}

int main(void) { return run_table(TWINS "expected.tsv", looks_like_its_twin, NULL, 0); }
