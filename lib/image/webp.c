#include "image/webp.h"

#include "image/image_format.h"

#ifdef R3D_HAVE_WEBP
#include "base/bytes.h"

#include <webp/decode.h>

static r3d_status read_size(void *user, r3d_bytes file, uint32_t *width, uint32_t *height,
                            r3d_error *error) {
    (void)user;
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(file.data, file.size, &features) != VP8_STATUS_OK ||
        r3d_little_endian((const char *)file.data + 4) > file.size - 8)
        return r3d_error_set(error, R3D_ERROR_FORMAT, "is damaged or cut short");
    if (features.has_animation)
        return r3d_error_set(error, R3D_ERROR_UNSUPPORTED,
                             "is an animated WebP image, which r3d does not read");
    *width = (uint32_t)features.width;
    *height = (uint32_t)features.height;
    return R3D_OK;
}

static r3d_status decode(void *user, r3d_bytes file, uint32_t width, uint32_t height,
                         uint8_t *pixels, r3d_error *error) {
    (void)user;
    if (WebPDecodeRGBAInto(file.data, file.size, pixels, 4 * (size_t)width * height,
                           4 * (int)width))
        return R3D_OK;
    return r3d_error_set(error, R3D_ERROR_FORMAT, "is damaged: it cannot be decoded");
}

#else

static r3d_status read_size(void *user, r3d_bytes file, uint32_t *width, uint32_t *height,
                            r3d_error *error) {
    (void)user, (void)file;
    *width = *height = 0;
    return r3d_error_set(error, R3D_ERROR_UNSUPPORTED,
                         "is WebP, and r3d was built without libwebp");
}

#define decode NULL /* never asked for, since no size is read */

#endif

static bool recognizes(void *user, r3d_bytes file) {
    (void)user;
    return r3d_image_format_of(file) == R3D_IMAGE_WEBP;
}

const r3d_image_decoder r3d_webp_decoder = {recognizes, read_size, decode, NULL};
