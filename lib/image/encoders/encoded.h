/* The bytes of an image file, on their way from an encoder to a path or a callback. */
#ifndef R3D_IMAGE_ENCODERS_ENCODED_H
#define R3D_IMAGE_ENCODERS_ENCODED_H

#include "base/heap.h"
#include "image/png_encoder.h"

/* Zeroed but for `heap`, it is empty. */
typedef struct r3d_encoded {
    r3d_heap *heap;
    uint8_t *bytes; /* a block of the heap */
    size_t size;
} r3d_encoded;

/* Returns false if memory ran out. */
bool r3d_encoded_append(r3d_encoded *file, const void *bytes, size_t size);

/* Appends a whole file, at a quality from 1 to 100. */
typedef r3d_status r3d_encoder(r3d_encoded *file, const r3d_memory_image *image, uint32_t quality,
                               r3d_error *error);

/* `path`, or else `write`. */
typedef struct r3d_destination {
    const char *path;
    r3d_write_function write;
    void *user;
} r3d_destination;

/* In the errors of these, `what` is "a JPEG" or such. */

/* Checks a caller's quality, and fills in the default. */
r3d_status r3d_settle_quality(uint32_t *quality, const char *what, r3d_error *error);
r3d_status r3d_deliver(r3d_bytes file, r3d_destination to, r3d_allocator allocator,
                       const char *what, r3d_error *error);

#endif
