/* TIFF, through libtiff. Nothing in the library refers to this file, so only an app that asks for
 * the decoder links libtiff. */
#include "image/convert.h"
#include "image/decode.h"
#include "image/header.h"
#include "image/pixels.h"

#ifdef R3D_HAVE_TIFF
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <tiffio.h>

/* ---- A file in memory, as libtiff wants it ---- */

typedef struct tiff_file {
    r3d_bytes bytes;
    uint64_t position;
    char failure[160]; /* libtiff's first error */
} tiff_file;

static tmsize_t read_bytes(thandle_t handle, void *buffer, tmsize_t size) {
    tiff_file *file = handle;
    if (size <= 0 || file->position >= file->bytes.size)
        return 0;
    const size_t left = file->bytes.size - (size_t)file->position;
    const size_t count = (size_t)size < left ? (size_t)size : left;
    memcpy(buffer, (const char *)file->bytes.data + file->position, count);
    file->position += count;
    return (tmsize_t)count;
}

static tmsize_t write_nothing(thandle_t handle, void *buffer, tmsize_t size) {
    (void)handle, (void)buffer, (void)size;
    return 0;
}

static toff_t size_of(thandle_t handle) { return ((const tiff_file *)handle)->bytes.size; }

static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    tiff_file *file = handle;
    const uint64_t base = whence == SEEK_SET   ? 0
                          : whence == SEEK_CUR ? file->position
                                               : size_of(file);
    return file->position = base + offset;
}

static int close_nothing(thandle_t handle) {
    (void)handle;
    return 0;
}

/* Returning 1 keeps libtiff from printing. A warning has no `user`. */
static int R3D_PRINTF(4, 0)
    keep_message(TIFF *tiff, void *user, const char *module, const char *format, va_list list) {
    (void)tiff, (void)module;
    tiff_file *file = user;
    if (file && !*file->failure)
        (void)vsnprintf(file->failure, sizeof file->failure, format, list);
    return 1;
}

/* `texels` bounds libtiff's own blocks, of which the largest is a strip or a tile. */
static TIFF *open_tiff(tiff_file *file, uint64_t texels) {
    const uint64_t largest = 16 * texels + 2 * (uint64_t)file->bytes.size + (16u << 20);
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return NULL;
    TIFFOpenOptionsSetErrorHandlerExtR(options, keep_message, file);
    TIFFOpenOptionsSetWarningHandlerExtR(options, keep_message, NULL);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options,
                                        largest < PTRDIFF_MAX ? (tmsize_t)largest : PTRDIFF_MAX);
    TIFF *tiff = TIFFClientOpenExt("", "rm", file, read_bytes, write_nothing, seek, close_nothing,
                                   size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return tiff;
}

static r3d_status damaged(const char *why, r3d_error *error) {
    return r3d_image_damaged(*why ? why : "it cannot be decoded", error);
}

/* ---- The decoder ---- */

/* Whether the file has room for its image, where the compression's best ratio is known. */
static bool could_hold(TIFF *tiff, uint64_t texels, uint64_t size) {
    uint16_t compression = 0, bits = 0;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &bits);
    const uint64_t least = texels / 8 * bits;
    switch (compression) {
    case COMPRESSION_NONE:
        return least <= size;
    case COMPRESSION_PACKBITS:
        return least / 64 <= size;
    case COMPRESSION_LZW:
    case COMPRESSION_JPEG:
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
        return least / 4096 <= size;
    default:
        return true;
    }
}

static r3d_status read_size(void *user, r3d_bytes bytes, uint32_t *width, uint32_t *height,
                            r3d_error *error) {
    (void)user;
    tiff_file file = {.bytes = bytes};
    TIFF *tiff = open_tiff(&file, 0);
    if (!tiff)
        return damaged(file.failure, error);
    char why[1024];
    r3d_status status = R3D_OK;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, height);
    if (!TIFFRGBAImageOK(tiff, why))
        status =
            r3d_error_set(error, R3D_ERROR_UNSUPPORTED,
                          "is a kind of TIFF image that libtiff does not convert: %.200s", why);
    else if (!could_hold(tiff, (uint64_t)*width * *height, bytes.size))
        status = damaged("it is too short for its size", error);
    TIFFClose(tiff);
    return status;
}

/* libtiff multiplies colours by a straight alpha, which loses them where it is 0, but passes on
 * those that it takes to be multiplied already. Returns whether they really are. */
static bool keep_colors(TIFF *tiff) {
    uint16_t count = 0;
    const uint16_t *kinds = NULL;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    if (!count || kinds[0] == EXTRASAMPLE_ASSOCALPHA)
        return count > 0;
    const uint16_t associated[4] = {EXTRASAMPLE_ASSOCALPHA};
    return kinds[0] == EXTRASAMPLE_UNASSALPHA &&
           (count > 4 || !TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, count, associated));
}

static void unpack(uint8_t *pixels, size_t count, bool premultiplied) {
    for (uint8_t *texel = pixels; texel < pixels + 4 * count; texel += 4) {
        uint32_t word;
        memcpy(&word, texel, sizeof word);
        const uint32_t alpha = TIFFGetA(word);
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t value = word >> 8 * k & 255;
            texel[k] = (uint8_t)(premultiplied && alpha < 255 ? unpremultiply_channel(value, alpha)
                                                              : value);
        }
        texel[3] = (uint8_t)alpha;
    }
}

static r3d_status decode(void *user, r3d_bytes bytes, uint32_t width, uint32_t height,
                         uint8_t *pixels, r3d_error *error) {
    (void)user;
    tiff_file file = {.bytes = bytes};
    TIFF *tiff = open_tiff(&file, (uint64_t)width * height);
    if (!tiff)
        return damaged(file.failure, error);
    const bool premultiplied = keep_colors(tiff);
    const bool done =
        TIFFReadRGBAImageOriented(tiff, width, height, (void *)pixels, ORIENTATION_TOPLEFT, 1);
    if (done)
        unpack(pixels, (size_t)width * height, premultiplied);
    TIFFClose(tiff);
    return done ? R3D_OK : damaged(file.failure, error);
}

#else

static r3d_status read_size(void *user, r3d_bytes bytes, uint32_t *width, uint32_t *height,
                            r3d_error *error) {
    (void)user, (void)bytes;
    *width = *height = 0;
    return r3d_error_set(error, R3D_ERROR_UNSUPPORTED,
                         "is a TIFF image, and r3d was built without libtiff (its feature 'tiff')");
}

static r3d_status decode(void *user, r3d_bytes bytes, uint32_t width, uint32_t height,
                         uint8_t *pixels,
                         r3d_error *error) { // NOLINT(readability-non-const-parameter)
    (void)pixels;
    return read_size(user, bytes, &width, &height, error);
}

#endif

static bool recognizes(void *user, r3d_bytes file) {
    (void)user;
    return r3d_is_tiff(file);
}

const r3d_image_decoder *r3d_tiff_decoder(void) {
    static const r3d_image_decoder decoder = {recognizes, read_size, decode, NULL};
    return &decoder;
}
