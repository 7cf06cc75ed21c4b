/* Picks an image's decoder, and checks what the image claims before the decoder acts on it. */
#include "image/decode.h"

#include "image/bmp.h"
#include "base/bytes.h"
#include "image/image_format.h"
#include "image/jpeg.h"
#include "base/file_kind.h"
#include "image/stb.h"
#include "image/webp.h"

#include <limits.h>

typedef struct decoding {
    r3d_heap *heap;
    const r3d_load_options *options;
    r3d_bytes file;
    r3d_pixels *pixels;
    r3d_error *error;
} decoding;

/* `least` is the fewest bytes in which the format could hold an image of the size claimed. */
static r3d_status check_size(const decoding *d, uint64_t least) {
    const uint32_t width = d->pixels->width, height = d->pixels->height;
    const uint32_t largest = d->options->limits.max_texture_size;
    const bool is_whole = width && height && least <= d->file.size;
    if (width > largest || height > largest)
        return r3d_error_set(d->error, is_whole ? R3D_ERROR_LIMIT : R3D_ERROR_FORMAT,
                             "%s %ux%u, past the texture size limit of %u (max_texture_size)",
                             is_whole ? "is" : "is damaged: it claims to be", width, height,
                             largest);
    if (!is_whole)
        return r3d_error_set(d->error, R3D_ERROR_FORMAT,
                             "is damaged: %zu bytes cannot hold %ux%u texels", d->file.size, width,
                             height);
    return R3D_OK;
}

static bool wants_pixels(const decoding *d) { return d->options->scope == R3D_LOAD_ALL; }

static uint64_t texel_count(const decoding *d) {
    return (uint64_t)d->pixels->width * d->pixels->height;
}

/* ---- The formats of stb_image ---- */

static r3d_status run_stb(const decoding *d, r3d_bytes file) {
    bool no_memory = false;
    const char *failure =
        wants_pixels(d) ? r3d_stb_decode(d->heap, file, d->pixels, &no_memory) : NULL;
    if (no_memory)
        return R3D_ERROR_MEMORY;
    return failure ? r3d_error_set(d->error, R3D_ERROR_FORMAT, "is damaged: %s", failure) : R3D_OK;
}

/* Frees `copy`, which is NULL if memory ran out. */
static r3d_status run_stb_on_copy(const decoding *d, uint8_t *copy) {
    const r3d_status status =
        copy ? run_stb(d, (r3d_bytes){copy, r3d_heap_block_size(copy)}) : R3D_ERROR_MEMORY;
    r3d_heap_free(d->heap, copy);
    return status;
}

static r3d_status refuse_header(const decoding *d) {
    return r3d_error_set(d->error, R3D_ERROR_FORMAT, "is damaged or cut short in its header");
}

static bool has_color_key(r3d_bytes png) {
    const char *bytes = png.data;
    for (uint64_t at = 8; at + 8 <= png.size; at += UINT64_C(12) + r3d_big_endian(bytes + at))
        if (r3d_bytes_match(png, (size_t)at + 4, "tRNS", 4))
            return true;
    return false;
}

/* stb will not read the header of a PNG whose size it could not hold. */
static r3d_status decode_png(const decoding *d) {
    enum { RGB = 2, BEST_DEFLATE = 1032 };
    /* Apple's tools put a chunk of their own first. */
    const size_t header = r3d_bytes_match(d->file, 12, "CgBI", 4) ? 28 : 12;
    if (d->file.size < header + 14 || !r3d_bytes_match(d->file, header, "IHDR", 4))
        return refuse_header(d);
    const uint8_t *fields = (const uint8_t *)d->file.data + header + 4;
    /* Plain RGB decodes much faster as it is, but a tRNS chunk would give it alpha. */
    *d->pixels = (r3d_pixels){r3d_big_endian(fields), r3d_big_endian(fields + 4),
                              fields[9] == RGB && !has_color_key(d->file) ? 3 : 4, NULL};
    const r3d_status status = check_size(d, texel_count(d) / 8 / BEST_DEFLATE);
    return status ? status : run_stb(d, d->file);
}

static r3d_status decode_jpeg(const decoding *d) {
    r3d_jpeg jpeg;
    r3d_status status = r3d_jpeg_read_segments(d->file, &jpeg, NULL, d->error);
    *d->pixels = (r3d_pixels){jpeg.width, jpeg.height, 4, NULL};
    status = status ? status : check_size(d, texel_count(d) / 1024);
    if (status || !wants_pixels(d) || jpeg.clean_size == d->file.size)
        return status ? status : run_stb(d, d->file);
    uint8_t *clean = r3d_heap_alloc(d->heap, jpeg.clean_size, 1);
    if (clean)
        r3d_jpeg_read_segments(d->file, &jpeg, clean, d->error);
    return run_stb_on_copy(d, clean);
}

static r3d_status decode_bmp(const decoding *d) {
    r3d_bmp bmp;
    r3d_status status = r3d_bmp_read_header(d->file, &bmp, d->error);
    *d->pixels = (r3d_pixels){bmp.width, bmp.height, 4, NULL};
    status = status ? status : check_size(d, r3d_bmp_least_size(&bmp));
    return status || !wants_pixels(d)
               ? status
               : run_stb_on_copy(d, r3d_bmp_simplify(d->heap, d->file, &bmp));
}

static r3d_status decode_gif(const decoding *d) {
    enum { BEST_LZW = 4096 };
    if (d->file.size < 13)
        return refuse_header(d);
    const uint8_t *bytes = d->file.data;
    *d->pixels =
        (r3d_pixels){r3d_little_endian_16(bytes + 6), r3d_little_endian_16(bytes + 8), 4, NULL};
    const r3d_status status = check_size(d, texel_count(d) / BEST_LZW);
    return status ? status : run_stb(d, d->file);
}

static bool is_tga(const uint8_t *header) {
    const uint32_t has_palette = header[1], kind = header[2] & ~8u, bits = header[16];
    if (has_palette)
        return has_palette == 1 && kind == 1 && (bits == 8 || bits == 16);
    return (kind == 2 || kind == 3) && (bits == 15 || (bits % 8 == 0 && bits >= 8 && bits <= 32));
}

/* TGA has no signature, so it is what is left. */
static r3d_status decode_tga(const decoding *d) {
    const uint8_t *bytes = d->file.data;
    if (d->file.size < 18 || !is_tga(bytes)) {
        const char *what = d->file.size ? r3d_describe_file(d->file.data, d->file.size) : "empty";
        return r3d_error_set(d->error, R3D_ERROR_FORMAT, "is %s",
                             what ? what : "damaged, or in no image format that r3d knows");
    }
    *d->pixels =
        (r3d_pixels){r3d_little_endian_16(bytes + 12), r3d_little_endian_16(bytes + 14), 4, NULL};
    const bool in_runs = bytes[2] & 8;
    const r3d_status status =
        check_size(d, in_runs ? texel_count(d) / 64
                              : 18u + bytes[0] + texel_count(d) * ((bytes[16] + 7u) / 8));
    return status ? status : run_stb(d, d->file);
}

static r3d_status decode_built_in(const decoding *d) {
    const r3d_image_format format = r3d_image_format_of(d->file);
    if (format == R3D_IMAGE_TIFF)
        return r3d_error_set(d->error, R3D_ERROR_UNSUPPORTED,
                             "is a TIFF image, and this program does not use r3d_tiff_decoder");
    if (format == R3D_IMAGE_OTHER)
        return r3d_error_set(d->error, R3D_ERROR_UNSUPPORTED, "is %s, which r3d does not read",
                             r3d_image_format_name(d->file));
    if (d->file.size > INT_MAX / 2)
        return r3d_error_set(d->error, R3D_ERROR_UNSUPPORTED,
                             "has more than 1 GiB, which r3d does not decode");
    return format == R3D_IMAGE_PNG    ? decode_png(d)
           : format == R3D_IMAGE_JPEG ? decode_jpeg(d)
           : format == R3D_IMAGE_BMP  ? decode_bmp(d)
           : format == R3D_IMAGE_GIF  ? decode_gif(d)
                                      : decode_tga(d);
}

/* ---- Optional decoders ---- */

static r3d_status decode_with(const decoding *d, const r3d_image_decoder *decoder) {
    r3d_pixels *pixels = d->pixels;
    /* For a decoder that fails without a word. */
    r3d_error_set(d->error, R3D_ERROR_FORMAT, "cannot be decoded");
    r3d_status status =
        decoder->read_size(decoder->user, d->file, &pixels->width, &pixels->height, d->error);
    status = status ? status : check_size(d, 0);
    if (status || !wants_pixels(d))
        return status;
    pixels->bytes = r3d_heap_alloc(d->heap, pixels->height, 4 * (size_t)pixels->width);
    return pixels->bytes ? decoder->decode(decoder->user, d->file, pixels->width, pixels->height,
                                           pixels->bytes, d->error)
                         : R3D_ERROR_MEMORY;
}

static const r3d_image_decoder *decoder_for(const r3d_load_options *options, r3d_bytes file) {
    for (uint32_t i = 0; i <= options->decoder_count; i++) {
        const r3d_image_decoder *decoder =
            i < options->decoder_count ? options->decoders[i] : &r3d_webp_decoder;
        if (decoder->recognizes(decoder->user, file))
            return decoder;
    }
    return NULL;
}

r3d_status r3d_decode_image(r3d_heap *heap, const r3d_load_options *options, r3d_bytes file,
                            r3d_pixels *pixels, r3d_error *error) {
    const decoding d = {heap, options, file, pixels, error};
    const r3d_image_decoder *decoder = decoder_for(options, file);
    *pixels = (r3d_pixels){.channels = 4};
    const r3d_status status = decoder ? decode_with(&d, decoder) : decode_built_in(&d);
    if (status) {
        r3d_heap_free(heap, pixels->bytes);
        pixels->bytes = NULL;
    }
    return status;
}
