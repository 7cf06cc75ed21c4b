#include "image/webp.h"

#include "base/bytes.h"
#include "image/pixels.h"

#include <webp/decode.h>

r3d_status r3d_webp_read_header(r3d_bytes file, r3d_image_header *header, r3d_error *error) {
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(file.data, file.size, &features) != VP8_STATUS_OK ||
        r3d_little_endian((const char *)file.data + 4) > file.size - 8)
        return r3d_error_set(error, R3D_ERROR_FORMAT, "is damaged or cut short");
    if (features.has_animation)
        return r3d_error_set(error, R3D_ERROR_UNSUPPORTED,
                             "is an animated WebP image, which r3d does not read");
    header->width = (uint32_t)features.width;
    header->height = (uint32_t)features.height;
    return R3D_OK;
}

r3d_status r3d_webp_decode(r3d_heap *heap, r3d_bytes file, r3d_pixels *pixels, r3d_error *error) {
    if (!r3d_pixels_alloc(heap, pixels))
        return R3D_ERROR_MEMORY;
    if (!WebPDecodeRGBAInto(file.data, file.size, pixels->bytes, 4 * r3d_pixels_count(pixels),
                            4 * (int)pixels->width))
        return r3d_image_damaged("it cannot be decoded", error);
    return R3D_OK;
}
