/* conformance_test [aliased | anti-aliased | lowered]: the conformance suite on the memory backend
 * with 1 and with 4 samples, and on backends that can do less. Default: all three. */
#include "conformance/conformance.h"
#include "painter.h"

typedef struct memory_variant {
    uint32_t samples, lacking;
} memory_variant;

static r3d_memory_desc memory_desc(const memory_variant *variant, uint32_t width, uint32_t height) {
    return (r3d_memory_desc){width, height, R3D_BGRA8, .samples = variant->samples};
}

static r3d_backend *memory_of(const r3d_backend *backend) {
    return ((limited_backend *)backend->user)->memory;
}

static r3d_backend *create_memory(void *user, uint32_t width, uint32_t height) {
    const memory_variant *variant = user;
    return &limited_backend_create(memory_desc(variant, width, height), variant->lacking)->backend;
}

static r3d_backend *resize_memory(void *user, r3d_backend *backend, uint32_t width,
                                  uint32_t height) {
    const r3d_memory_desc desc = memory_desc(user, width, height);
    assert_int_equal(r3d_memory_resize(memory_of(backend), &desc, NULL), R3D_OK);
    return backend;
}

static void read_memory(void *user, r3d_backend *backend, uint8_t *rgba) {
    const r3d_memory_image image = r3d_memory_get_image(memory_of(backend));
    for (uint32_t y = 0; y < image.height; y++) {
        const uint8_t *bgra = (const uint8_t *)image.pixels + (ptrdiff_t)y * image.stride;
        for (uint32_t x = 0; x < image.width; x++, bgra += 4, rgba += 4)
            memcpy(rgba, (uint8_t[]){bgra[2], bgra[1], bgra[0], bgra[3]}, 4);
    }
}

static r3d_backend *create_painter(void *user, uint32_t width, uint32_t height) {
    return &painter_create(width, height, *(const uint32_t *)user)->backend;
}

static void read_painter(void *user, r3d_backend *backend, uint8_t *rgba) {
    const picture image = ((painter_backend *)backend->user)->image;
    memcpy(rgba, image.pixels, (size_t)4 * image.width * image.height);
}

/* Exact order trims a hidden edge at its centre line, so its cap may reach a little further than a
 * depth test lets it: a few pixels in all. Faces it cuts just where they cross. */
static const tolerance trimmed_lines = {0, 0, 0.0002};

/* Subdivision leaves steps of 8 levels between colours, and texels within a pixel of their places.
 * It stops at edges of 4 pixels for colours and of 2 for texels, however steep the change. */
static const tolerance stepped_colors = {1, 8, 0.002}, smooth_colors = {1, 8, 0},
                       moved_texels = {1, 24, 0.005}, texels_as_colors = {1, 40, 0.005};

static int run_memory(const char *name, memory_variant variant, r3d_order order, r3d_simd simd) {
    char full_name[64];
    snprintf(full_name, sizeof full_name, "%s-%u", name, (unsigned)variant.samples);
    conformance_subject subject = {.name = full_name,
                                   .create = create_memory,
                                   .resize = resize_memory,
                                   .read = read_memory,
                                   .user = &variant,
                                   .order = order,
                                   .simd = simd,
                                   .samples = variant.samples,
                                   .lights_pixels = true};
    if (order == R3D_ORDER_EXACT)
        subject.lines = trimmed_lines;
    if (variant.lacking & R3D_CAN_MATERIAL) {
        subject.lowers_physical = true;
        subject.shaded = stepped_colors;
        subject.textured = moved_texels;
        subject.wrapped = texels_as_colors;
    }
    return conformance_run(&subject);
}

static int run_memories(uint32_t samples) {
    const memory_variant whole = {samples, 0}, unsorted = {samples, R3D_CAN_SORT};
    int failed = 0;
    for (r3d_simd simd = R3D_SIMD_SCALAR; simd < R3D_SIMD_COUNT; simd++)
        if (r3d_simd_available(simd))
            failed += run_memory(r3d_simd_name(simd), whole, R3D_ORDER_DEPTH, simd);
    return failed + run_memory("exact", whole, R3D_ORDER_EXACT, R3D_SIMD_AUTO) +
           run_memory("unsorted", unsorted, R3D_ORDER_DEPTH, R3D_SIMD_AUTO);
}

static int run_painter(const char *name, uint32_t can) {
    return conformance_run(
        &(conformance_subject){.name = name,
                               .create = create_painter,
                               .read = read_painter,
                               .user = &can,
                               .shaded = can & R3D_CAN_SMOOTH ? smooth_colors : stepped_colors,
                               .textured = can & R3D_CAN_TEXTURE ? moved_texels : texels_as_colors,
                               .wrapped = texels_as_colors,
                               .lines = trimmed_lines});
}

static int run_lowered(void) {
    const memory_variant one_map = {1, R3D_CAN_MATERIAL};
    return run_memory("one-map", one_map, R3D_ORDER_DEPTH, R3D_SIMD_AUTO) + run_painter("flat", 0) +
           run_painter("smooth", R3D_CAN_SMOOTH) + run_painter("textured", R3D_CAN_TEXTURE) +
           run_painter("affine", R3D_CAN_SMOOTH | R3D_CAN_TEXTURE);
}

int main(int argc, char **argv) {
    if (argc < 2)
        return run_memories(1) + run_memories(4) + run_lowered() > 0;
    if (strcmp(argv[1], "aliased") == 0)
        return run_memories(1) > 0;
    if (strcmp(argv[1], "anti-aliased") == 0)
        return run_memories(4) > 0;
    return strcmp(argv[1], "lowered") == 0 ? run_lowered() > 0 : 2;
}
