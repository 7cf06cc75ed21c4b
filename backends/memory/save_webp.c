/* The last frame as a WebP file. */
#include "encode.h"

#include "image/encoders/webp_encoder.h"
#include "r3d/encode.h"

r3d_status r3d_memory_save_webp(const r3d_backend *backend, const char *path, uint32_t quality,
                                r3d_error *error) {
    const r3d_destination to = {.path = path};
    return r3d_memory_encode(backend, r3d_webp_encode, quality, to, "a WebP", error);
}

r3d_status r3d_memory_write_webp(const r3d_backend *backend,
                                 bool (*write)(void *user, const void *bytes, size_t size),
                                 void *user, uint32_t quality, r3d_error *error) {
    const r3d_destination to = {.write = write, .user = user};
    return r3d_memory_encode(backend, r3d_webp_encode, quality, to, "a WebP", error);
}
