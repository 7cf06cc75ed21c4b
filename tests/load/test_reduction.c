/* Loads that leave out the mip levels which a small picture does not sample. */
#include "meshes.h"

#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBIWDEF static inline
#include <stb_image_write.h>

enum { SIDE = 256 };

typedef enum file_kind { TGA, PNG_RGB, PNG_RGBA, JPEG } file_kind;
#ifdef R3D_HAVE_LIBJPEG
#define JPEG_IF_BUILT JPEG
#else
#define JPEG_IF_BUILT PNG_RGB
#endif
typedef uint32_t pattern(uint32_t x, uint32_t y); /* 0xAARRGGBB */

static uint32_t noise(uint32_t x, uint32_t y) {
    const uint32_t mixed = (x * 0x9E3779B1u) ^ (y * 0x85EBCA77u);
    return 0xFF000000 | (mixed ^ mixed >> 15) * 0xC2B2AE3Du >> 8;
}
static uint32_t holed(uint32_t x, uint32_t y) { return noise(x, y) & 256 ? noise(x, y) : 0; }
static uint32_t veiled(uint32_t x, uint32_t y) { return noise(x, y) << 8 | 0x40; }
static uint32_t greys(uint32_t x, uint32_t y) { return 0xFF000000 | (noise(x, y) & 255) * 0x10101; }
static uint32_t stripes(uint32_t x, uint32_t y) { return (x + y / 64) % 2 ? ~0u : 0xFF000000; }
static uint32_t ramps(uint32_t x, uint32_t y) { return 0xFF000080 | x / 2 << 16 | y / 2 << 8; }

static void append(void *out, void *bytes, int size) { put_bytes(out, bytes, (size_t)size); }

static bool append_piece(void *out, const void *bytes, size_t size) {
    put_bytes(out, bytes, size);
    return true;
}

static void write_jpeg(buffer *file, uint32_t width, uint32_t height, uint32_t *words) {
    r3d_backend *backend = r3d_memory_backend(
        &(r3d_memory_desc){.width = width, .height = height, .format = R3D_BGRA8, .pixels = words},
        NULL);
    assert_int_equal(r3d_memory_write_jpeg(backend, append_piece, file, 95, NULL), R3D_OK);
    r3d_backend_destroy(backend);
}

static buffer make_image(file_kind kind, uint32_t width, uint32_t height, pattern *color) {
    const size_t channels = kind == PNG_RGBA ? 4 : 3, count = (size_t)width * height;
    uint32_t *words = must_allocate(count, sizeof *words);
    uint8_t *bytes = must_allocate(count, channels);
    for (size_t i = 0; i < count; i++) {
        words[i] = color((uint32_t)(i % width), (uint32_t)(i / width));
        for (size_t k = 0; k < channels; k++)
            bytes[channels * i + k] = (uint8_t)(words[i] >> (k < 3 ? 16 - 8 * k : 24));
    }
    buffer file = kind == TGA ? make_tga(width, height, words) : (buffer){0};
    if (kind == JPEG)
        write_jpeg(&file, width, height, words);
    else if (kind != TGA)
        stbi_write_png_to_func(append, &file, (int)width, (int)height, (int)channels, bytes, 0);
    free(words);
    free(bytes);
    return file;
}

/* ---- Models ---- */

/* A list of files, the first of which is the model. */
typedef struct model {
    served files[6];
    buffer text, image, other;
} model;

static void free_model(model *m) {
    free(m->text.data);
    free(m->image.data);
    free(m->other.data);
}

/* A unit square with uvs, in a strip. */
static const float STRIP[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0, 1, 0, 0, 1, 1, 1};

/* What a glTF file has beside that square and the image "a". ' stands for ". */
typedef struct gltf_parts {
    const char *nodes, *materials, *sampler, *primitive;
} gltf_parts;

#define COLORED(more) "{'pbrMetallicRoughness':{'baseColorTexture':{'index':0" more "}}"
#define TILED(scale) ",'extensions':{'KHR_texture_transform':{'scale':" scale "}}"

static model make_gltf(buffer image, gltf_parts parts) {
    model m = {.image = image};
    put(&m.text,
        "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':[%s],'materials':[%s],"
        "'samplers':[{%s}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},"
        "'mode':5,'material':0%s}]}],'textures':[{'source':0,'sampler':0}],'images':[{'uri':'a'}],"
        "'extensions':{'KHR_materials_variants':{'variants':[{'name':'other'}]}},"
        "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':4},"
        "{'bufferView':0,'byteOffset':48,'componentType':5126,'type':'VEC2','count':4}],"
        "'bufferViews':[{'buffer':0,'byteLength':80}],'buffers':[{'uri':'bin','byteLength':80}]}",
        parts.nodes ? parts.nodes : "{'mesh':0}",
        parts.materials ? parts.materials : COLORED("") "}", parts.sampler ? parts.sampler : "",
        parts.primitive ? parts.primitive : "");
    for (char *c = m.text.data; (c = strchr(c, '\''));)
        *c = '"';
    m.files[0] = (served){"model.gltf", m.text.data, 0, 0};
    m.files[1] = (served){"bin", STRIP, sizeof STRIP, 0};
    m.files[2] = (served){"a", image.data, image.size, 0};
    return m;
}

/* The statements are those of the material "paint", and may name the images "a" and "b". */
static model make_obj(const char *text, const char *statements, buffer a, buffer b) {
    model m = {.image = a, .other = b};
    put(&m.text, "newmtl paint\n%s\n", statements);
    m.files[0] = (served){"model.obj", text, 0, 0};
    m.files[1] = (served){"model.mtl", m.text.data, 0, 0};
    m.files[2] = (served){"a", a.data, a.size, 0};
    m.files[3] = (served){b.data ? "b" : NULL, b.data, b.size, 0};
    return m;
}

static double given_scale(void *user, const r3d_mesh *mesh) {
    (void)mesh;
    return *(const double *)user;
}

/* With a scale of 0, it keeps all. */
static r3d_mesh *load_at(model *m, double scale) {
    return load_with(m->files[0].path, &(r3d_load_options){.files = serve(m->files),
                                                           .pixels_per_unit = given_scale,
                                                           .pixels_per_unit_user = &scale});
}

static const r3d_image *image_in(const r3d_mesh *mesh, r3d_slot slot) {
    return r3d_texture_image(r3d_map_in(mesh->materials, slot)->texture);
}

/* Frees the model. */
static uint32_t width_at(model m, double scale) {
    r3d_mesh *mesh = load_at(&m, scale);
    const uint32_t width = image_in(mesh, R3D_SLOT_COLOR)->levels[0].width;
    r3d_mesh_destroy(mesh);
    free_model(&m);
    return width;
}

static uint32_t gltf_width_at(gltf_parts parts, double scale) {
    return width_at(make_gltf(make_image(TGA, SIDE, SIDE, noise), parts), scale);
}

static uint32_t obj_width_at(const char *text, const char *statements, double scale) {
    return width_at(make_obj(text, statements, make_image(TGA, SIDE, SIDE, noise), (buffer){0}),
                    scale);
}

/* ---- Which levels are kept ---- */

static void a_texture_is_about_as_large_as_its_face_is_drawn(void **state) {
    (void)state;
    for (uint32_t side = 4; side <= 2 * SIDE; side *= 2) {
        const uint32_t expected = side < SIDE ? side : SIDE;
        assert_int_equal(gltf_width_at((gltf_parts){0}, side), expected);
        assert_int_equal(obj_width_at(PAINTED_SQUARE, "map_Kd a", side), expected);
    }
}

/* Head on, the sampler leaves a level once a pixel spans sqrt(2) of its texels. */
static void a_level_that_a_flat_label_only_just_samples_is_kept(void **state) {
    (void)state;
    assert_int_equal(gltf_width_at((gltf_parts){0}, 128 / sqrt(2) * 1.01), 128);
    assert_int_equal(gltf_width_at((gltf_parts){0}, 128 / sqrt(2) * 0.99), 64);
}

static void a_scale_that_is_no_number_above_0_keeps_every_level(void **state) {
    (void)state;
    const double scales[] = {0, -1, NAN, INFINITY, 1e300};
    for (size_t i = 0; i < COUNT(scales); i++)
        assert_int_equal(gltf_width_at((gltf_parts){0}, scales[i]), SIDE);
}

static void a_span_is_that_of_the_longest_side_in_any_unit(void **state) {
    (void)state;
    model m = make_gltf(make_image(TGA, SIDE, SIDE, noise),
                        (gltf_parts){.nodes = "{'mesh':0,'scale':[900,900,900]}"});
    for (uint32_t span = 0; span <= 128; span = span ? 2 * span : 16) {
        r3d_mesh *mesh =
            load_with("model.gltf", &(r3d_load_options){.files = serve(m.files), .max_span = span});
        assert_int_equal(image_in(mesh, R3D_SLOT_COLOR)->levels[0].width, span ? span : SIDE);
        r3d_mesh_destroy(mesh);
    }
    free_model(&m);
}

static void tiling_needs_less_and_a_part_of_an_atlas_more(void **state) {
    (void)state;
    assert_int_equal(gltf_width_at((gltf_parts){.materials = COLORED(TILED("[4,4]")) "}"}, 64), 16);
    assert_int_equal(gltf_width_at((gltf_parts){.materials = COLORED(TILED("[0.5,-0.5]")) "}"}, 64),
                     128);
    assert_int_equal(gltf_width_at((gltf_parts){.materials = COLORED(TILED("[0,0]")) "}"}, 4),
                     SIDE);
    assert_int_equal(obj_width_at(PAINTED_SQUARE, "map_Kd -s 4 4 a", 64), 16);
}

static void the_largest_instance_decides(void **state) {
    (void)state;
    const gltf_parts parts = {.nodes = "{'mesh':0,'children':[1,2]},{'mesh':0,'scale':[4,4,1],"
                                       "'rotation':[0,0.6,0,0.8]},{'mesh':0,'scale':[0.1,0.1,1]}"};
    assert_int_equal(gltf_width_at(parts, 16), 64);
}

static void a_variant_that_enlarges_the_image_decides(void **state) {
    (void)state;
    const gltf_parts parts = {.materials = COLORED("") "}," COLORED(TILED("[0.25,0.25]")) "}",
                              .primitive = ",'extensions':{'KHR_materials_variants':{'mappings':"
                                           "[{'material':1,'variants':[0]}]}}"};
    assert_int_equal(gltf_width_at(parts, 16), 64);
}

static void a_map_without_mips_keeps_all_and_a_nearest_one_a_level_more(void **state) {
    (void)state;
    assert_int_equal(gltf_width_at((gltf_parts){.sampler = "'minFilter':9729"}, 16), SIDE);
    assert_int_equal(gltf_width_at((gltf_parts){.sampler = "'magFilter':9728"}, 16), 32);
    assert_int_equal(gltf_width_at((gltf_parts){.sampler = "'minFilter':9984"}, 16), 32);
}

static void a_small_label_or_a_palette_colour_counts_but_a_sliver_does_not(void **state) {
    (void)state;
    /* A fifth as wide as the square, with a tenth of the texture. */
    assert_int_equal(obj_width_at(PAINTED_SQUARE "v .2 0 1\nv 0 .2 1\nv 0 0 1\nvt .1 0\nvt 0 .1\n"
                                                 "f 7/1 5/5 6/6\n",
                                  "map_Kd a", 64),
                     128);
    assert_int_equal(obj_width_at(PAINTED_SQUARE "v 0 0 1\nf 1/1 2/1 5/1\n", "map_Kd a", 64), SIDE);
    assert_int_equal(obj_width_at(PAINTED_SQUARE "v 0 0 .001\nf 1/1 2/1 5/1\n", "map_Kd a", 64),
                     64);
}

/* The second name leads, by way of a converted copy, to an image that has been reduced already. */
static void two_names_for_one_image_get_what_each_needs(void **state) {
    (void)state;
    static const char *const names[] = {"b.png", "b.dds"};
    for (size_t i = 0; i < COUNT(names); i++) {
        char statements[64];
        (void)snprintf(statements, sizeof statements, "map_Kd -s 8 8 a\nmap_Pr %s", names[i]);
        model m =
            make_obj(PAINTED_SQUARE, statements, make_image(TGA, SIDE, SIDE, noise), (buffer){0});
        m.files[3] = (served){"b.png", m.image.data, m.image.size, 0};
        m.files[4] = (served){"b.dds", "DDS ", 0, 0};
        r3d_mesh *mesh = load_at(&m, 64);
        assert_int_equal(image_in(mesh, R3D_SLOT_ROUGHNESS)->levels[0].width, 64);
        r3d_mesh_destroy(mesh);
        free_model(&m);
    }
}

/* ---- What they hold ---- */

/* Frees the model. `levels` is the most by which a channel may differ. */
static void check_levels(model m, r3d_slot slot, int levels) {
    r3d_mesh *whole = load_at(&m, 0);
    const r3d_image *full = image_in(whole, slot);
    for (uint32_t scale = 90; scale > 1; scale /= 2) {
        r3d_mesh *mesh = load_at(&m, scale);
        const r3d_image *image = image_in(mesh, slot);
        const uint32_t dropped = full->level_count - image->level_count;
        assert_true(dropped > 0);
        assert_int_equal(image->alpha, full->alpha);
        int worst = 0;
        for (uint32_t i = 0; i < image->level_count; i++) {
            const int width = (int)image->levels[i].width, height = (int)image->levels[i].height;
            assert_int_equal(width, full->levels[i + dropped].width);
            assert_int_equal(height, full->levels[i + dropped].height);
            for (int at = 0; at < 4 * (width + 2) * (height + 2); at++) {
                const int x = at / 4 % (width + 2) - 1, y = at / 4 / (width + 2) - 1;
                const int apart = abs((uint8_t)(texel(image, i, x, y) >> at % 4 * 8) -
                                      (uint8_t)(texel(full, i + dropped, x, y) >> at % 4 * 8));
                worst = apart > worst ? apart : worst;
            }
        }
        assert_in_range(worst, 0, levels);
        r3d_mesh_destroy(mesh);
    }
    r3d_mesh_destroy(whole);
    free_model(&m);
}

static void the_kept_levels_are_the_whole_textures_at_even_and_odd_sizes(void **state) {
    (void)state;
    const uint32_t sizes[][2] = {{256, 256}, {255, 191}, {202, 303}, {387, 200}};
    for (size_t i = 0; i < COUNT(sizes); i++)
        for (file_kind kind = TGA; kind <= PNG_RGBA; kind++) {
            const uint32_t width = sizes[i][0], height = sizes[i][1];
            check_levels(make_gltf(make_image(kind, width, height, noise), (gltf_parts){0}),
                         R3D_SLOT_COLOR, 0);
            check_levels(make_obj(PAINTED_SQUARE, "map_Kd a",
                                  make_image(kind, width, height, noise), (buffer){0}),
                         R3D_SLOT_COLOR, 0);
        }
}

static void holes_stay_holes_and_veils_stay_veils(void **state) {
    (void)state;
    pattern *const patterns[] = {holed, veiled};
    for (size_t i = 0; i < COUNT(patterns); i++) {
        check_levels(make_obj(PAINTED_SQUARE, "map_Kd a",
                              make_image(PNG_RGBA, SIDE, 200, patterns[i]), (buffer){0}),
                     R3D_SLOT_COLOR, 0);
        check_levels(make_gltf(make_image(PNG_RGBA, SIDE, SIDE, patterns[i]),
                               (gltf_parts){.materials = COLORED("") ",'alphaMode':'MASK'}"}),
                     R3D_SLOT_COLOR, 0);
        check_levels(make_gltf(make_image(PNG_RGBA, SIDE, SIDE, patterns[i]), (gltf_parts){0}),
                     R3D_SLOT_COLOR, 0);
    }
}

static void masks_and_heights_are_read_at_their_full_size(void **state) {
    (void)state;
    check_levels(make_obj(PAINTED_SQUARE, "map_Kd a\nmap_d b", make_image(TGA, SIDE, SIDE, noise),
                          make_image(PNG_RGB, SIDE, SIDE, stripes)),
                 R3D_SLOT_COLOR, 0);
    check_levels(make_obj(PAINTED_SQUARE, "bump a", make_image(JPEG_IF_BUILT, SIDE, SIDE, greys),
                          (buffer){0}),
                 R3D_SLOT_NORMAL, 0);
}

static void a_jpeg_of_light_is_averaged_as_light_and_others_are_decoded_smaller(void **state) {
    (void)state;
#ifndef R3D_HAVE_LIBJPEG
    print_message("skipped: this build lacks libjpeg\n");
    skip();
#endif
    check_levels(make_gltf(make_image(JPEG, SIDE, 203, stripes), (gltf_parts){0}), R3D_SLOT_COLOR,
                 0);
    /* The transform rounds once, and halving at each level. */
    for (uint32_t height = 200; height < 204; height++)
        check_levels(make_obj(PAINTED_SQUARE, "map_Kd a", make_image(JPEG, SIDE, height, ramps),
                              (buffer){0}),
                     R3D_SLOT_COLOR, 3);
}

static void each_png_filter_is_undone(void **state) {
    (void)state;
    for (int i = 0; i < 10; i++) {
        stbi_write_force_png_filter = i / 2;
        model m = make_obj(PAINTED_SQUARE, "map_Kd a",
                           make_image(i % 2 ? PNG_RGBA : PNG_RGB, 99, 70, noise), (buffer){0});
        stbi_write_force_png_filter = -1;
        r3d_mesh *mesh = load_at(&m, 0);
        for (uint32_t at = 0; at < 99 * 70; at++) {
            const uint32_t color = noise(at % 99, at / 99);
            assert_int_equal(texel(image_in(mesh, R3D_SLOT_COLOR), 0, at % 99, at / 99),
                             (color & 0xFF00FF00) | (color >> 16 & 255) | (color & 255) << 16);
        }
        r3d_mesh_destroy(mesh);
        free_model(&m);
    }
}

/* ---- The host ---- */

static double fit_camera(void *calls, const r3d_mesh *mesh) {
    ++*(int *)calls;
    const r3d_mesh_info *info = r3d_mesh_get_info(mesh);
    assert_int_equal(info->triangle_count, 2);
    assert_int_equal(r3d_mesh_find_material(mesh, info->materials[0].name), 0);
    assert_near(info->up.y, 1, 0);
    const r3d_scene scene = {.objects = &(r3d_object){.mesh = mesh},
                             .object_count = 1,
                             .camera = {.eye = {0, 0, 1}, .projection = R3D_ORTHOGRAPHIC}};
    return 64 / r3d_camera_fit(&scene, 1).height;
}

static void the_host_can_fit_a_camera_to_the_mesh_that_it_is_shown(void **state) {
    (void)state;
    model models[] = {
        make_gltf(make_image(TGA, SIDE, SIDE, noise), (gltf_parts){0}),
        make_obj(PAINTED_SQUARE, "map_Kd a", make_image(TGA, SIDE, SIDE, noise), (buffer){0})};
    for (model *m = models; m < models + COUNT(models); m++) {
        int calls = 0;
        r3d_mesh *mesh =
            load_with(m->files[0].path, &(r3d_load_options){.files = serve(m->files),
                                                            .pixels_per_unit = fit_camera,
                                                            .pixels_per_unit_user = &calls});
        assert_int_equal(calls, 1);
        assert_int_equal(image_in(mesh, R3D_SLOT_COLOR)->levels[0].width, 64);
        r3d_mesh_destroy(mesh);
        free_model(m);
    }
}

static size_t peak_at(model *m, uint32_t span) {
    allocation_counter counter = {0};
    r3d_mesh_destroy(
        load_with(m->files[0].path, &(r3d_load_options){.allocator = counting_allocator(&counter),
                                                        .threads.count = 1,
                                                        .files = serve(m->files),
                                                        .max_span = span}));
    return counter.peak;
}

static void an_opaque_image_is_never_held_as_full_size_texels(void **state) {
    (void)state;
    enum { LARGE = 1024, TEXELS = 4 * LARGE * LARGE };
    const struct {
        file_kind kind;
        size_t most;
    } cases[] = {
        {TGA, SIZE_MAX},
#ifdef R3D_HAVE_DEFLATE
        {PNG_RGB, TEXELS},
#endif
#ifdef R3D_HAVE_LIBJPEG
        {JPEG, TEXELS / 4},
#endif
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        model m = make_gltf(make_image(cases[i].kind, LARGE, LARGE, ramps), (gltf_parts){0});
        const size_t whole = peak_at(&m, 0), reduced = peak_at(&m, 64);
        assert_true(whole > TEXELS && reduced < whole && reduced < cases[i].most);
        free_model(&m);
    }
}

typedef struct canceller {
    size_t calls, last;
    float fraction;
} canceller;

static bool cancel_at(void *user, float fraction) {
    canceller *c = user;
    assert_true(fraction >= c->fraction && fraction <= 1);
    c->fraction = fraction;
    return ++c->calls != c->last;
}

/* At each allocation in turn, or at each call for progress. */
static void stop_at_each_turn(model *m, r3d_status status) {
    for (size_t turn = 1;; turn++) {
        allocation_counter counter = {.fail_at = status == R3D_ERROR_MEMORY ? turn : 0};
        canceller c = {.last = status == R3D_ERROR_CANCELLED ? turn : 0};
        r3d_error error;
        r3d_mesh *mesh = r3d_load(m->files[0].path,
                                  &(r3d_load_options){.allocator = counting_allocator(&counter),
                                                      .threads.count = 1,
                                                      .progress = cancel_at,
                                                      .progress_user = &c,
                                                      .files = serve(m->files),
                                                      .max_span = 8},
                                  &error);
        r3d_mesh_destroy(mesh);
        assert_int_equal(counter.bytes, 0);
        if (mesh) {
            assert_true(turn > (c.last ? c.calls : counter.allocations));
            return;
        }
        assert_int_equal(error.code, status);
    }
}

static void a_failed_allocation_or_a_cancel_is_an_error_with_no_leak(void **state) {
    (void)state;
    model models[] = {make_gltf(make_image(JPEG_IF_BUILT, 64, 64, noise), (gltf_parts){0}),
                      make_obj(PAINTED_SQUARE, "map_Kd a\nmap_Ke b",
                               make_image(PNG_RGBA, 64, 64, holed),
                               make_image(PNG_RGB, 64, 64, noise))};
    for (model *m = models; m < models + COUNT(models); m++) {
        stop_at_each_turn(m, R3D_ERROR_MEMORY);
        stop_at_each_turn(m, R3D_ERROR_CANCELLED);
        free_model(m);
    }
}

static void the_size_limit_is_on_the_file_and_not_on_what_is_kept(void **state) {
    (void)state;
    model m = make_gltf(make_image(JPEG_IF_BUILT, 64, 64, noise), (gltf_parts){0});
    r3d_error error;
    assert_null(r3d_load(
        "model.gltf",
        &(r3d_load_options){.files = serve(m.files), .limits.max_texture_size = 32, .max_span = 8},
        &error));
    assert_int_equal(error.code, R3D_ERROR_LIMIT);
    free_model(&m);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_texture_is_about_as_large_as_its_face_is_drawn),
        cmocka_unit_test(a_level_that_a_flat_label_only_just_samples_is_kept),
        cmocka_unit_test(a_scale_that_is_no_number_above_0_keeps_every_level),
        cmocka_unit_test(a_span_is_that_of_the_longest_side_in_any_unit),
        cmocka_unit_test(tiling_needs_less_and_a_part_of_an_atlas_more),
        cmocka_unit_test(the_largest_instance_decides),
        cmocka_unit_test(a_variant_that_enlarges_the_image_decides),
        cmocka_unit_test(a_map_without_mips_keeps_all_and_a_nearest_one_a_level_more),
        cmocka_unit_test(a_small_label_or_a_palette_colour_counts_but_a_sliver_does_not),
        cmocka_unit_test(two_names_for_one_image_get_what_each_needs),
        cmocka_unit_test(the_kept_levels_are_the_whole_textures_at_even_and_odd_sizes),
        cmocka_unit_test(holes_stay_holes_and_veils_stay_veils),
        cmocka_unit_test(masks_and_heights_are_read_at_their_full_size),
        cmocka_unit_test(a_jpeg_of_light_is_averaged_as_light_and_others_are_decoded_smaller),
        cmocka_unit_test(each_png_filter_is_undone),
        cmocka_unit_test(the_host_can_fit_a_camera_to_the_mesh_that_it_is_shown),
        cmocka_unit_test(an_opaque_image_is_never_held_as_full_size_texels),
        cmocka_unit_test(a_failed_allocation_or_a_cancel_is_an_error_with_no_leak),
        cmocka_unit_test(the_size_limit_is_on_the_file_and_not_on_what_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
