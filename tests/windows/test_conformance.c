/* test_conformance VARIANT: the suite that every backend runs. */
#include "conformance/conformance.h"
#include "harness.h"

static r3d_backend *memory;

static r3d_backend *create(void *user, uint32_t width, uint32_t height) {
    memory = r3d_memory_backend(&(r3d_memory_desc){.width = width, .height = height}, NULL);
    return make_backend(user, (r3d_gdi_desc){.read_back = memory, .samples = 1});
}

static r3d_backend *resize(void *user, r3d_backend *backend, uint32_t width, uint32_t height) {
    (void)user;
    const r3d_memory_desc desc = {.width = width, .height = height};
    assert_int_equal(r3d_memory_resize(memory, &desc, NULL), R3D_OK);
    return backend;
}

static void read_frame(void *user, r3d_backend *backend, uint8_t *rgba) {
    (void)user, (void)backend;
    const r3d_memory_image image = r3d_memory_get_image(memory);
    for (uint32_t y = 0; y < image.height; y++)
        memcpy(rgba + 4 * y * image.width, (uint8_t *)image.pixels + y * image.stride,
               4 * image.width);
}

static void destroy(void *user, r3d_backend *backend) {
    (void)user;
    r3d_backend_destroy(backend);
    r3d_backend_destroy(memory);
}

int main(int argc, char **argv) {
    for (variant *v = variants; argc == 2 && v < variants + VARIANT_COUNT; v++) {
        if (strcmp(v->name, argv[1]) != 0)
            continue;
        /* Raster mode is allowed no more than the memory backend is. */
        conformance_subject subject = {.name = v->name,
                                       .create = create,
                                       .resize = resize,
                                       .read = read_frame,
                                       .destroy = destroy,
                                       .user = v,
                                       .lights_pixels = v->mode == R3D_WIN32_RASTER};
        if (v->mode == R3D_WIN32_NATIVE) {
            /* GDI rounds corners and the ends of lines to whole pixels, and has caps of its own.
             * Subdivision leaves steps of 8 levels, and texels within a pixel of their places. */
            subject.plain = (tolerance){1, 2, 0.001};
            subject.shaded = (tolerance){1, 8, 0.002};
            subject.textured = (tolerance){1, 24, 0.005};
            subject.wrapped = (tolerance){1, 40, 0.005};
            subject.lines = (tolerance){1, 2, 0.002};
        }
        return conformance_run(&subject);
    }
    return 2;
}
