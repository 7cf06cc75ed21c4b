#include "encode.h"

r3d_status r3d_memory_encode(const r3d_backend *backend, r3d_encoder *encoder, uint32_t quality,
                             r3d_destination to, const char *what, r3d_error *error) {
    r3d_memory_image image;
    r3d_status status = r3d_memory_last_frame(backend, &image, what, error);
    r3d_heap heap = {.allocator = image.allocator};
    r3d_encoded file = {.heap = &heap};
    if (!status)
        status = r3d_settle_quality(&quality, what, error);
    if (!status)
        status = encoder(&file, &image, quality, error);
    if (!status)
        status = r3d_deliver((r3d_bytes){file.bytes, file.size}, to, image.allocator, what, error);
    r3d_heap_free(&heap, file.bytes);
    return status;
}
