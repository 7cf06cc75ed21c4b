/* Encodes a picture as a WebP, with libwebp. It is lossless at a quality of 100. */
#ifndef R3D_IMAGE_ENCODERS_WEBP_ENCODER_H
#define R3D_IMAGE_ENCODERS_WEBP_ENCODER_H

#include "image/encoders/encoded.h"

/* An r3d_encoder. */
r3d_status r3d_webp_encode(r3d_encoded *file, const r3d_memory_image *image, uint32_t quality,
                           r3d_error *error);

#endif
