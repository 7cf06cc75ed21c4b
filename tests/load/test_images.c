/* Image files, good and bad. */
#include "meshes.h"

static r3d_mesh *load_with_decoder(const void *data, size_t size, const r3d_image_decoder *decoder,
                                   r3d_load_scope scope) {
    served files[] = {{"model.obj", PAINTED_SQUARE, 0, 0},
                      {"model.mtl", "newmtl paint\nKd 0.2 0.6 0.8\nmap_Kd image\n", 0, 0},
                      {"image", data, size, 0},
                      {0}};
    const r3d_load_options options = {.files = serve(files),
                                      .scope = scope,
                                      .decoders = &decoder,
                                      .decoder_count = decoder != NULL};
    return load_with("model.obj", &options);
}

static r3d_mesh *load_image(const void *data, size_t size) {
    return load_with_decoder(data, size, r3d_tiff_decoder(), R3D_LOAD_ALL);
}

static void a_wide_image_arrives_texel_for_texel(void **state) {
    (void)state;
    enum { WIDTH = 2500, HEIGHT = 3 };
    static uint32_t grey[WIDTH * HEIGHT];
    for (uint32_t i = 0; i < COUNT(grey); i++)
        grey[i] = 0xFF000000 | i % 251 * 0x010001 | i / 251 << 8;
    buffer file = make_tga(WIDTH, HEIGHT, grey);
    r3d_mesh *mesh = load_image(file.data, file.size);
    const r3d_image *image = r3d_texture_image(mesh->info.materials[0].texture);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        assert_int_equal(texel(image, 0, i % WIDTH, i / WIDTH), grey[i]);
    r3d_mesh_destroy(mesh);
    free(file.data);
}

static void assert_damaged(const void *data, size_t size, const char *warning) {
    r3d_mesh *mesh = load_image(data, size);
    assert_warning(mesh, "model.mtl:3: the texture 'image' is");
    assert_warning(mesh, warning);
    assert_null(mesh->info.materials[0].texture);
    assert_near(mesh->info.materials[0].diffuse.g, 0.6, 1e-7);
    r3d_mesh_destroy(mesh);
}

static void an_image_cut_short_is_a_warning(void **state) {
    (void)state;
    static const char *const paths[] = {CASES "crlf/quad.png",
                                        CASES "texture-absolute/quad.bmp",
                                        CASES "texture-wrong-case/maps/quad.jpg",
                                        CASES "texture-backslash/materials/maps/quad.tga",
                                        CASES "texture-webp/quad.webp",
                                        IMAGES "plain.gif",
                                        IMAGES "rle8.bmp"};
    for (size_t i = 0; i < COUNT(paths); i++) {
        buffer file = read_file(paths[i]);
        /* The last bytes of some formats hold no texels. */
        for (size_t size = 1; size + 26 < file.size; size += 1 + size / 16)
            assert_damaged(file.data, size, "image");
        free(file.data);
    }
    assert_damaged("version https://git-lfs.github.com/spec/v1\n", 0, "Git LFS");
}

static void a_huffman_table_that_is_too_large_is_not_decoded(void **state) {
    (void)state;
    buffer file = read_file(CASES "texture-wrong-case/maps/quad.jpg");
    size_t at = 0;
    while (memcmp(file.data + at, "\xFF\xC4", 2) != 0)
        at++;
    memset(file.data + at + 5, 255, 16);
    assert_damaged(file.data, file.size, "damaged");
    free(file.data);
}

static void a_png_colour_key_cuts_holes(void **state) {
    (void)state;
    buffer plain = read_file(CASES "crlf/quad.png"), keyed = {0};
    enum { AFTER_HEADER = 33, COLOR_TYPE = 25, RGB = 2 };
    assert_int_equal(plain.data[COLOR_TYPE], RGB);
    put_bytes(&keyed, plain.data, AFTER_HEADER);
    put_bytes(&keyed, "\0\0\0\6tRNS\0\xFF\0\x66\0\x33\0\0\0\0", 18);
    put_bytes(&keyed, plain.data + AFTER_HEADER, plain.size - AFTER_HEADER);
    r3d_mesh *mesh = load_image(keyed.data, keyed.size);
    assert_int_equal(r3d_texture_image(mesh->info.materials[0].texture)->alpha, R3D_ALPHA_CUTOUT);
    assert_color(probe(&(r3d_object){.mesh = mesh}, 0.25, 0.25), 0);
    r3d_mesh_destroy(mesh);
    free(plain.data);
    free(keyed.data);
}

static void assert_same_texels(const r3d_mesh *mesh, const char *reference, int levels) {
    buffer file = read_file(reference);
    r3d_mesh *twin = load_image(file.data, file.size);
    assert_warning(mesh, NULL);
    const r3d_image *a = r3d_texture_image(mesh->info.materials[0].texture);
    const r3d_image *b = r3d_texture_image(twin->info.materials[0].texture);
    const int width = (int)b->levels[0].width, height = (int)b->levels[0].height;
    assert_true(a->levels[0].width == b->levels[0].width &&
                a->levels[0].height == b->levels[0].height);
    for (int i = 0; i < 4 * width * height; i++)
        assert_near(texel(a, 0, i / 4 % width, i / 4 / width) >> i % 4 * 8 & 255,
                    texel(b, 0, i / 4 % width, i / 4 / width) >> i % 4 * 8 & 255, levels);
    r3d_mesh_destroy(twin);
    free(file.data);
}

/* Frees the file. */
static void assert_decodes_as(buffer file, const char *reference, int levels) {
    r3d_mesh *mesh = load_image(file.data, file.size);
    assert_same_texels(mesh, reference, levels);
    r3d_mesh_destroy(mesh);
    free(file.data);
}

static buffer with_insert(buffer file, size_t at, const void *bytes, size_t size) {
    buffer longer = {0};
    put_bytes(&longer, file.data, at);
    put_bytes(&longer, bytes, size);
    put_bytes(&longer, file.data + at, file.size - at);
    free(file.data);
    return longer;
}

static void a_png_may_start_with_empty_data_chunks(void **state) {
    (void)state;
    buffer file = read_file(IMAGES "opaque.png");
    size_t at = 8;
    while (memcmp(file.data + at + 4, "IDAT", 4) != 0)
        at++;
    for (int i = 0; i < 2; i++)
        file = with_insert(file, at, "\0\0\0\0IDAT\x35\xAF\x06\x1E", 12);
    assert_decodes_as(file, IMAGES "opaque.png", 0);
}

/* With a checksum of 0, which no decoder here reads. */
static void put_chunk(buffer *png, const char *type, const void *data, size_t size) {
    put_bytes(png, (uint8_t[]){0, 0, (uint8_t)(size >> 8), (uint8_t)size}, 4);
    put_bytes(png, type, 4);
    put_bytes(png, data, size);
    put_bytes(png, "\0\0\0", 4);
}

/* Random bytes in one stored block, and each filter after each other. stb takes a stream that is
 * too long, and so is the reference for the faster path. */
static buffer make_png(uint8_t width, bool has_alpha, size_t excess) {
    enum { HEIGHT = 50 };
    const size_t row = (size_t)width * (3 + has_alpha) + 1, size = HEIGHT * row + excess;
    buffer stream = {0}, png = {0};
    put_bytes(&stream,
              (uint8_t[]){0x78, 1, 1, (uint8_t)size, (uint8_t)(size >> 8), (uint8_t)~size,
                          (uint8_t)(~size >> 8)},
              7);
    uint64_t seed = width;
    for (size_t i = 0; i < size + 4; i++) {
        const size_t y = i / row;
        put_bytes(&stream,
                  &(uint8_t){i % row ? (uint8_t)random_in(&seed, 0, 256)
                                     : (uint8_t)((width + (y % 2 ? y / 10 : y / 2)) % 5)},
                  1);
    }
    put_bytes(&png, "\x89PNG\r\n\x1A\n", 8);
    put_chunk(&png, "IHDR",
              (uint8_t[]){0, 0, 0, width, 0, 0, 0, HEIGHT, 8, has_alpha ? 6 : 2, 0, 0, 0}, 13);
    put_chunk(&png, "IDAT", stream.data, 9);
    put_chunk(&png, "IDAT", stream.data + 9, stream.size - 9);
    put_chunk(&png, "IEND", "", 0);
    free(stream.data);
    return png;
}

static void every_png_filter_is_undone_at_any_width(void **state) {
    (void)state;
    for (uint8_t i = 2; i < 80; i++) {
        uint64_t hashes[2];
        for (size_t excess = 0; excess < 2; excess++) {
            buffer png = make_png(i / 2, i % 2, excess);
            r3d_mesh *mesh = load_image(png.data, png.size);
            assert_warning(mesh, NULL);
            hashes[excess] = r3d_texture_image(mesh->info.materials[0].texture)->hash;
            r3d_mesh_destroy(mesh);
            free(png.data);
        }
        assert_true(hashes[0] == hashes[1]);
    }
}

static void gif_is_read(void **state) {
    (void)state;
    assert_decodes_as(read_file(IMAGES "plain.gif"), IMAGES "opaque.png", 0);
    assert_decodes_as(read_file(IMAGES "interlaced.gif"), IMAGES "opaque.png", 0);
    assert_decodes_as(read_file(IMAGES "animated.gif"), IMAGES "opaque.png", 0);
    assert_decodes_as(read_file(IMAGES "holed.gif"), IMAGES "holed.png", 0);
}

static void bmp_is_read_with_any_header_and_with_a_gap(void **state) {
    (void)state;
    static const char *const paths[] = {IMAGES "core.bmp", IMAGES "4-bit.bmp",  IMAGES "rle8.bmp",
                                        IMAGES "565.bmp",  IMAGES "24-bit.bmp", IMAGES "holed.bmp"};
    static const char gap[1501] = {1, 2, 3};
    for (size_t i = 0; i < 2 * COUNT(paths); i++) {
        buffer file = read_file(paths[i / 2]);
        uint32_t offset;
        memcpy(&offset, file.data + 10, 4);
        if (i % 2) {
            memcpy(file.data + 10, &(uint32_t){offset + sizeof gap}, 4);
            file = with_insert(file, offset, gap, sizeof gap);
        }
        assert_decodes_as(file, i / 2 == 5 ? IMAGES "holed.png" : IMAGES "opaque.png", 0);
    }
}

static void every_kind_of_bmp_run_is_read(void **state) {
    (void)state;
    /* A run, literals with their padding, the end of a row, a jump, and a run past the edge. */
    static const char runs[2][17] = {"\2\1\0\3\2\1\2\0\0\0\0\2\2\1\x09\2",
                                     "\2\x11\0\3\x21\x20\0\0\0\2\2\1\x09\x22\0\1"};
    static const uint32_t palette[] = {0x008000, 0xFF00FF, 0x40FF40};
    static const char rows[] = "00222"
                               "00000"
                               "11212";
    for (uint32_t nibbles = 0; nibbles < 2; nibbles++) {
        const uint32_t header[13] = {[2] = 66, 40, 5, 3, 1 | (nibbles ? 4 : 8) << 16, 1 + nibbles};
        buffer file = {0};
        put(&file, "BM");
        put_bytes(&file, header, sizeof header);
        put_bytes(&file, palette, sizeof palette);
        put_bytes(&file, runs[nibbles], 16);
        r3d_mesh *mesh = load_image(file.data, file.size);
        assert_warning(mesh, NULL);
        for (int i = 0; i < 15; i++)
            assert_int_equal(
                texel(r3d_texture_image(mesh->info.materials[0].texture), 0, i % 5, i / 5),
                0xFF000000 | palette[rows[i] - '0']);
        r3d_mesh_destroy(mesh);
        free(file.data);
    }
}

static void the_four_inks_of_a_jpeg_become_colours(void **state) {
    (void)state;
    assert_decodes_as(read_file(IMAGES "cmyk.jpg"), IMAGES "opaque.png", 4);
}

static void stray_bytes_may_come_before_any_segment_of_a_jpeg(void **state) {
    (void)state;
    buffer file = read_file(IMAGES "progressive.jpg");
    int segments = 0;
    for (size_t at = 2; at + 1 < file.size; at++)
        if ((uint8_t)file.data[at] == 0xFF && (uint8_t)file.data[at + 1] >= 0xC0) {
            assert_decodes_as(with_insert(read_file(IMAGES "progressive.jpg"), at, "\0\x12\x34", 3),
                              IMAGES "progressive.jpg", 0);
            segments++;
        }
    assert_true(segments > 10);
    free(file.data);
}

static void an_image_that_is_not_read_is_called_by_its_format(void **state) {
    (void)state;
    static const struct {
        char bytes[32];
        const char *name;
    } files[] = {{"DDS |", "a DDS image"},
                 {"\xABKTX 11\xBB\r\n\x1A\n", "a KTX image"},
                 {"\xABKTX 20\xBB\r\n\x1A\n", "a KTX2 image"},
                 {"v/1\1\2", "an OpenEXR image"},
                 {"8BPS\0\1", "PSD"},
                 {"\0\0\0\x1C"
                  "ftypavif",
                  "AVIF"},
                 {"\xFF\xD8\xFF\xC9\0\x0B\x08\0\1\0\1\1\1\x11", "arithmetic-coded JPEG"},
                 {"II*", "TIFF"}};
    for (size_t i = 0; i < COUNT(files); i++) {
        r3d_mesh *mesh =
            load_with_decoder(files[i].bytes, sizeof files[i].bytes, NULL, R3D_LOAD_ALL);
        assert_warning(mesh, files[i].name);
        assert_null(strstr(mesh->info.warnings[0], "damaged"));
        r3d_mesh_destroy(mesh);
    }
}

static void tiff_is_read_where_the_build_has_libtiff(void **state) {
    (void)state;
#ifdef R3D_HAVE_TIFF
    assert_decodes_as(read_file(IMAGES "lzw.tif"), IMAGES "opaque.png", 0);
    assert_decodes_as(read_file(IMAGES "tiled-16-bit.tif"), IMAGES "opaque.png", 0);
    assert_decodes_as(read_file(IMAGES "straight.tif"), IMAGES "veiled.png", 0);
    assert_decodes_as(read_file(IMAGES "premultiplied.tif"), IMAGES "veiled.png", 1);
    const char *warning = "damaged";
#else
    const char *warning = "built without libtiff (its feature 'tiff')";
#endif
    buffer file = read_file(IMAGES "lzw.tif");
    assert_damaged(file.data, file.size / 2, warning);
    free(file.data);
}

/* A format of the host's: "SOLID", a width, a height, and one texel. */
static bool recognize_solid(void *user, r3d_bytes file) {
    (void)user;
    return file.size >= 7 && memcmp(file.data, "SOLID", 5) == 0;
}

static r3d_status measure_solid(void *user, r3d_bytes file, uint32_t *width, uint32_t *height,
                                r3d_error *error) {
    (void)user, (void)error;
    *width = 1u << ((const uint8_t *)file.data)[5];
    *height = 1u << ((const uint8_t *)file.data)[6];
    return R3D_OK;
}

static r3d_status decode_solid(void *user, r3d_bytes file, uint32_t width, uint32_t height,
                               uint8_t *pixels, r3d_error *error) {
    ++*(int *)user;
    if (file.size != 11)
        return r3d_error_set(error, R3D_ERROR_FORMAT, "has no texel");
    for (size_t i = 0; i < (size_t)width * height; i++)
        memcpy(pixels + 4 * i, (const char *)file.data + 7, 4);
    return R3D_OK;
}

static void a_host_s_decoder_is_used_within_the_limits_and_the_scope(void **state) {
    (void)state;
    int calls = 0;
    const r3d_image_decoder decoder = {recognize_solid, measure_solid, decode_solid, &calls};
    r3d_mesh *mesh = load_with_decoder("SOLID\2\1\xFF\xFF\xFF\xFF", 11, &decoder, R3D_LOAD_ALL);
    assert_int_equal(r3d_texture_image(mesh->info.materials[0].texture)->levels[0].width, 4);
    assert_color(probe(&(r3d_object){.mesh = mesh}, 0.5, 0.5), 0x3399CC);
    r3d_mesh_destroy(mesh);
    mesh = load_with_decoder("SOLID\2\1", 7, &decoder, R3D_LOAD_ALL);
    assert_warning(mesh, "the texture 'image' has no texel");
    r3d_mesh_destroy(mesh);
    r3d_mesh_destroy(load_with_decoder("SOLID\2\1", 7, &decoder, R3D_LOAD_NO_PIXELS));

    served files[] = {
        {"model.mtl", "newmtl paint\nmap_Kd image\n", 0, 0}, {"image", "SOLID\x14\1", 0, 0}, {0}};
    r3d_load_options options = {.files = serve(files),
                                .decoders = (const r3d_image_decoder *[]){&decoder, NULL},
                                .decoder_count = 1};
    check_refused(PAINTED_SQUARE, strlen(PAINTED_SQUARE), &options, R3D_ERROR_LIMIT,
                  "max_texture_size", __FILE__, __LINE__);
    options.decoder_count = 2;
    check_refused(SQUARE, strlen(SQUARE), &options, R3D_ERROR_ARGUMENT, "decoder 1", __FILE__,
                  __LINE__);
    assert_int_equal(calls, 2);
}

static void without_pixels_a_bad_header_is_still_a_warning(void **state) {
    (void)state;
    buffer file = read_file(IMAGES "opaque.png");
    r3d_mesh *mesh = load_with_decoder(file.data, file.size, NULL, R3D_LOAD_NO_PIXELS);
    assert_warning(mesh, NULL);
    assert_true(mesh->info.triangle_count == 2 && !mesh->info.materials[0].texture);
    r3d_mesh_destroy(mesh);
    mesh = load_with_decoder(file.data, 20, NULL, R3D_LOAD_NO_PIXELS);
    assert_warning(mesh, "cut short");
    r3d_mesh_destroy(mesh);
    free(file.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wide_image_arrives_texel_for_texel),
        cmocka_unit_test(an_image_cut_short_is_a_warning),
        cmocka_unit_test(a_huffman_table_that_is_too_large_is_not_decoded),
        cmocka_unit_test(a_png_colour_key_cuts_holes),
        cmocka_unit_test(a_png_may_start_with_empty_data_chunks),
        cmocka_unit_test(every_png_filter_is_undone_at_any_width),
        cmocka_unit_test(gif_is_read),
        cmocka_unit_test(bmp_is_read_with_any_header_and_with_a_gap),
        cmocka_unit_test(every_kind_of_bmp_run_is_read),
        cmocka_unit_test(the_four_inks_of_a_jpeg_become_colours),
        cmocka_unit_test(stray_bytes_may_come_before_any_segment_of_a_jpeg),
        cmocka_unit_test(an_image_that_is_not_read_is_called_by_its_format),
        cmocka_unit_test(tiff_is_read_where_the_build_has_libtiff),
        cmocka_unit_test(a_host_s_decoder_is_used_within_the_limits_and_the_scope),
        cmocka_unit_test(without_pixels_a_bad_header_is_still_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
