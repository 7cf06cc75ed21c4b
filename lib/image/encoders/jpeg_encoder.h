/* Encodes a picture as a JPEG, with libjpeg. What is see-through is put on white. */
#ifndef R3D_IMAGE_ENCODERS_JPEG_ENCODER_H
#define R3D_IMAGE_ENCODERS_JPEG_ENCODER_H

#include "image/encoders/encoded.h"

/* An r3d_encoder. */
r3d_status r3d_jpeg_encode(r3d_encoded *file, const r3d_memory_image *image, uint32_t quality,
                           r3d_error *error);

#endif
