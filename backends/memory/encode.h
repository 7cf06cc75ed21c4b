/* The last frame through one of the encoders. Each has a file of its own for its public calls, so
 * that an app links only those that it uses. In errors, `what` is "a JPEG" or such. */
#ifndef R3D_BACKENDS_MEMORY_ENCODE_H
#define R3D_BACKENDS_MEMORY_ENCODE_H

#include "image/encoders/encoded.h"
#include "r3d/memory.h"

static inline r3d_status r3d_memory_last_frame(const r3d_backend *backend, r3d_memory_image *image,
                                               const char *what, r3d_error *error) {
    *image = r3d_memory_get_image(backend);
    return image->pixels
               ? R3D_OK
               : r3d_error_set(error, R3D_ERROR_ARGUMENT, "cannot write %s: the backend is %s",
                               what,
                               backend ? "not a memory backend that keeps whole frames" : "NULL");
}

r3d_status r3d_memory_encode(const r3d_backend *backend, r3d_encoder *encoder, uint32_t quality,
                             r3d_destination to, const char *what, r3d_error *error);

#endif
