#include "image/encoders/webp_encoder.h"

#ifdef R3D_HAVE_WEBP

#include "base/bytes.h"
#include "image/rows.h"
#include "r3d/encode.h"

#include <webp/encode.h>

/* About what libwebp takes from malloc for each pixel, which must count against the host's limit.
 */
enum { WORKING_BYTES = 14 };

static int keep_piece(const uint8_t *bytes, size_t size, const WebPPicture *picture) {
    return r3d_encoded_append(picture->custom_ptr, bytes, size);
}

/* As words of 0xAARRGGBB. `words` has one to spare. */
static void load_pixels(const r3d_memory_image *image, uint32_t *words) {
    for (uint32_t y = 0; y < image->height; y++, words += image->width) {
        r3d_row_load(image, y, 4, (uint8_t *)words);
        for (uint32_t x = 0; x < image->width; x++) {
            const uint32_t abgr = r3d_little_endian(&words[x]);
            words[x] = (abgr & 0xFF00FF00) | (abgr & 255) << 16 | (abgr >> 16 & 255);
        }
    }
}

/* Greater efforts than these take two to four times as long, and save a fifth of the bytes at most.
 */
static bool configure(WebPConfig *config, uint32_t quality) {
    if (!WebPConfigInit(config))
        return false;
    if (quality == 100)
        return WebPConfigLosslessPreset(config, 0);
    config->quality = (float)quality;
    config->method = 2;
    /* Colour is stored at half the resolution. This keeps it from smearing a saturated edge. */
    config->use_sharp_yuv = 1;
    /* Spends more bits on smooth parts, where a soft shadow would show blocks. */
    config->sns_strength = 80;
    return true;
}

static WebPEncodingError compress(r3d_encoded *file, const r3d_memory_image *image,
                                  uint32_t quality, uint32_t *words) {
    WebPConfig config;
    WebPPicture picture;
    if (!configure(&config, quality) || !WebPPictureInit(&picture))
        return VP8_ENC_ERROR_INVALID_CONFIGURATION;
    load_pixels(image, words);
    picture.use_argb = 1;
    picture.argb = words;
    picture.width = picture.argb_stride = (int)image->width;
    picture.height = (int)image->height;
    picture.writer = keep_piece;
    picture.custom_ptr = file;
    const bool encoded = WebPEncode(&config, &picture);
    const WebPEncodingError failure = picture.error_code;
    WebPPictureFree(&picture);
    /* Some versions give no code when the writer fails. */
    return encoded ? VP8_ENC_OK : failure ? failure : VP8_ENC_ERROR_BAD_WRITE;
}

r3d_status r3d_webp_encode(r3d_encoded *file, const r3d_memory_image *image, uint32_t quality,
                           r3d_error *error) {
    if (image->width > R3D_MAX_WEBP_SIZE || image->height > R3D_MAX_WEBP_SIZE)
        return r3d_error_set(error, R3D_ERROR_LIMIT,
                             "cannot write a WebP of %ux%u pixels: the format allows %d a side",
                             image->width, image->height, R3D_MAX_WEBP_SIZE);
    const size_t pixels = (size_t)image->width * image->height;
    void *reserved = r3d_heap_alloc(file->heap, pixels, WORKING_BYTES);
    uint32_t *words = r3d_heap_alloc(file->heap, pixels + 1, sizeof *words);
    const WebPEncodingError failure =
        reserved && words ? compress(file, image, quality, words) : VP8_ENC_ERROR_OUT_OF_MEMORY;
    r3d_heap_free(file->heap, words);
    r3d_heap_free(file->heap, reserved);
    switch (failure) {
    case VP8_ENC_OK:
        return R3D_OK;
    case VP8_ENC_ERROR_OUT_OF_MEMORY:
    case VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY:
    case VP8_ENC_ERROR_BAD_WRITE:
        return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory for a WebP of %ux%u pixels",
                             image->width, image->height);
    case VP8_ENC_ERROR_PARTITION0_OVERFLOW:
    case VP8_ENC_ERROR_PARTITION_OVERFLOW:
    case VP8_ENC_ERROR_FILE_TOO_BIG:
        return r3d_error_set(error, R3D_ERROR_LIMIT,
                             "cannot write a WebP of %ux%u pixels: it has more detail than the "
                             "format holds at a quality of %u",
                             image->width, image->height, quality);
    default:
        return r3d_error_set(error, R3D_ERROR_UNSUPPORTED,
                             "cannot write a WebP: libwebp failed with code %d", (int)failure);
    }
}

#else

r3d_status r3d_webp_encode(r3d_encoded *file, const r3d_memory_image *image, uint32_t quality,
                           r3d_error *error) {
    (void)file;
    (void)image;
    (void)quality;
    return r3d_error_set(error, R3D_ERROR_UNSUPPORTED,
                         "cannot write a WebP: r3d was built without libwebp (the feature webp)");
}

#endif
