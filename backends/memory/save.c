/* The last frame as a PNG file. */
#include "encode.h"

#include "base/output.h"
#include "image/png_encoder.h"

static r3d_status write_file(const r3d_png *png, r3d_heap *heap, const char *path,
                             r3d_error *error) {
    r3d_error own;
    error = error ? error : &own;
    r3d_output *output = r3d_output_open(heap, path, error);
    if (!output)
        return error->code;
    (void)r3d_png_write(png, r3d_output_write, output);
    return r3d_output_commit(output, error);
}

/* To `path`, or else to `write`. */
static r3d_status save(const r3d_backend *backend, const char *path, r3d_write_function write,
                       void *user, r3d_error *error) {
    r3d_memory_image image;
    r3d_status status = r3d_memory_last_frame(backend, &image, "a PNG", error);
    if (status)
        return status;
    r3d_heap heap = {.allocator = image.allocator};
    r3d_arena arena = {.heap = &heap};
    r3d_png png;
    /* Encoding comes first: it may take long, and an output must not stand idle. */
    if (!r3d_png_encode(&png, &arena, &image))
        status = r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory for a PNG of %ux%u pixels",
                               image.width, image.height);
    else if (path)
        status = write_file(&png, &heap, path, error);
    else if (!r3d_png_write(&png, write, user))
        status = r3d_error_set(error, R3D_ERROR_FILE, "cannot write a PNG: the callback failed");
    r3d_arena_finish(&arena);
    return status;
}

r3d_status r3d_memory_write_png(const r3d_backend *backend,
                                bool (*write)(void *user, const void *bytes, size_t size),
                                void *user, r3d_error *error) {
    return write ? save(backend, NULL, write, user, error)
                 : r3d_error_set(error, R3D_ERROR_ARGUMENT,
                                 "cannot write a PNG: the callback is NULL");
}

r3d_status r3d_memory_save_png(const r3d_backend *backend, const char *path, r3d_error *error) {
    return path ? save(backend, path, NULL, NULL, error)
                : r3d_error_set(error, R3D_ERROR_ARGUMENT, "cannot write a PNG: the path is NULL");
}
