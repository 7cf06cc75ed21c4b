/* Joins WebP files of one size into a looping animation, with libwebpmux. */
#ifndef R3D_IMAGE_ENCODERS_WEBP_MUXER_H
#define R3D_IMAGE_ENCODERS_WEBP_MUXER_H

#include "image/encoders/encoded.h"

#define R3D_ANIMATED_WEBP "an animated WebP"

/* Fails in a build that cannot join them. */
r3d_status r3d_webp_check_muxer(r3d_error *error);

/* `frames` holds one or more whole files, end to end. */
r3d_status r3d_webp_mux(const r3d_encoded *frames, uint32_t frame_ms, r3d_destination to,
                        r3d_error *error);

#endif
