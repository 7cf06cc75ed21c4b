/* Tells an image's format, and checks what it claims before a decoder acts on it. */
#include "load/image.h"

#include "load/lines.h"
#include "load/webp.h"

#include <limits.h>

static bool starts(r3d_bytes file, size_t offset, const char *magic) {
    const size_t length = strlen(magic);
    return file.size >= offset + length &&
           memcmp((const char *)file.data + offset, magic, length) == 0;
}

/* Returns the bytes that the Huffman tables in a segment take, or SIZE_MAX if one is too large. */
static size_t huffman_size(const uint8_t *tables, size_t claimed, size_t held) {
    size_t at = 0;
    while (at < claimed) {
        size_t codes = 0;
        for (size_t i = at + 1; i <= at + 16 && i < held; i++)
            codes += tables[i];
        if (codes > 256)
            return SIZE_MAX;
        at += 17 + codes;
    }
    return at;
}

/* stb_image 2.27 writes past a Huffman table that claims more than 256 codes. This walks the
 * markers as it does. It also bounds the scans, each of which costs a pass over the whole image. */
static bool jpeg_is_safe(r3d_bytes file) {
    enum { HUFFMAN = 0xC4, SCAN = 0xDA, END = 0xD9, MOST_SCANS = 256 };
    const uint8_t *bytes = file.data;
    uint32_t scans = 0;
    for (size_t at = 2; at + 4 <= file.size;) {
        const uint8_t marker = bytes[at + 1];
        if (bytes[at] != 0xFF || marker == 0xFF || marker == 0 ||
            (marker >= 0xD0 && marker < END)) {
            at++;
            continue;
        }
        const size_t length = (size_t)bytes[at + 2] << 8 | bytes[at + 3];
        if (marker == END)
            break;
        scans += marker == SCAN;
        if (length < 2 || scans > MOST_SCANS ||
            (marker == HUFFMAN &&
             huffman_size(bytes + at + 4, length - 2, file.size - at - 4) != length - 2))
            return false;
        at += 2 + length;
    }
    return true;
}

/* The fewest bytes in which the format could hold an image of this size. */
static uint64_t least_size(r3d_bytes file, const r3d_pixels *pixels) {
    const uint8_t *bytes = file.data;
    const uint64_t count = (uint64_t)pixels->width * pixels->height;
    if (starts(file, 0, "\x89PNG"))
        return count / 8 / 1032;
    if (starts(file, 0, "\xFF\xD8"))
        return count / 1024;
    if (starts(file, 0, "BM"))
        return count / 8;
    /* TGA, in runs or plain. */
    return bytes[2] & 8 ? count / 64 : 18u + bytes[0] + count * ((bytes[16] + 7u) / 8);
}

static r3d_status check_size(r3d_bytes file, uint64_t least, const r3d_pixels *pixels,
                             uint32_t largest, r3d_error *error) {
    const bool too_large = pixels->width > largest || pixels->height > largest;
    const bool is_whole = pixels->width && pixels->height && least <= file.size;
    if (too_large)
        return r3d_error_set(error, is_whole ? R3D_ERROR_LIMIT : R3D_ERROR_FORMAT,
                             "%s %ux%u, past the texture size limit of %u (max_texture_size)",
                             is_whole ? "is" : "is damaged: it claims to be", pixels->width,
                             pixels->height, largest);
    if (!is_whole)
        return r3d_error_set(error, R3D_ERROR_FORMAT,
                             "is damaged: %zu bytes cannot hold %ux%u texels", file.size,
                             pixels->width, pixels->height);
    return R3D_OK;
}

static uint32_t big_endian(r3d_bytes file, size_t offset) {
    const uint8_t *b = (const uint8_t *)file.data + offset;
    return (uint32_t)b[0] << 24 | (uint32_t)b[1] << 16 | (uint32_t)b[2] << 8 | b[3];
}

static bool has_color_key(r3d_bytes png) {
    for (uint64_t at = 8; at + 8 <= png.size; at += UINT64_C(12) + big_endian(png, (size_t)at))
        if (starts(png, (size_t)at + 4, "tRNS"))
            return true;
    return false;
}

/* stb will not read the header of a PNG whose size it could not hold. */
static bool read_size(r3d_heap *heap, r3d_bytes file, r3d_pixels *pixels, bool *no_memory) {
    if (!starts(file, 0, "\x89PNG") || !starts(file, 12, "IHDR") || file.size < 24)
        return r3d_stb_size(heap, file, pixels, no_memory);
    pixels->width = big_endian(file, 16);
    pixels->height = big_endian(file, 20);
    /* Plain RGB decodes much faster as it is, but a tRNS chunk would give it alpha. */
    pixels->channels = starts(file, 25, "\2") && !has_color_key(file) ? 3 : 4;
    return true;
}

static r3d_status decode_with_stb(r3d_heap *heap, const r3d_load_options *options, r3d_bytes file,
                                  r3d_pixels *pixels, r3d_error *error) {
    bool no_memory = false;
    if (file.size < 18 || file.size > INT_MAX ||
        (starts(file, 0, "\xFF\xD8") ? !jpeg_is_safe(file) : starts(file, 0, "\xFF")) ||
        !read_size(heap, file, pixels, &no_memory)) {
        const char *stranger = file.size ? r3d_detect_stranger(file.data, file.size) : "empty";
        return r3d_error_set(error, no_memory ? R3D_ERROR_MEMORY : R3D_ERROR_FORMAT, "is %s",
                             stranger ? stranger : "damaged, or not PNG, JPEG, BMP, TGA or WebP");
    }
    if (check_size(file, least_size(file, pixels), pixels, options->limits.max_texture_size, error))
        return error->code;
    if (options->scope != R3D_LOAD_ALL)
        return R3D_OK;
    const char *failure = r3d_stb_decode(heap, file, pixels, &no_memory);
    if (no_memory)
        return error->code = R3D_ERROR_MEMORY;
    return failure ? r3d_error_set(error, R3D_ERROR_FORMAT, "is damaged: %s", failure) : R3D_OK;
}

static r3d_status decode_with(const r3d_image_decoder *decoder, r3d_heap *heap,
                              const r3d_load_options *options, r3d_bytes file, r3d_pixels *pixels,
                              r3d_error *error) {
    r3d_error_set(error, R3D_ERROR_FORMAT, "cannot be decoded");
    *pixels = (r3d_pixels){.channels = 4};
    r3d_status status =
        decoder->read_size(decoder->user, file, &pixels->width, &pixels->height, error);
    status = status ? status : check_size(file, 0, pixels, options->limits.max_texture_size, error);
    if (status || options->scope != R3D_LOAD_ALL)
        return status;
    pixels->bytes = r3d_heap_alloc(heap, pixels->height, 4 * (size_t)pixels->width);
    return pixels->bytes ? decoder->decode(decoder->user, file, pixels->width, pixels->height,
                                           pixels->bytes, error)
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
    *pixels = (r3d_pixels){0};
    const r3d_image_decoder *decoder = decoder_for(options, file);
    const r3d_status status = decoder ? decode_with(decoder, heap, options, file, pixels, error)
                                      : decode_with_stb(heap, options, file, pixels, error);
    if (status) {
        r3d_heap_free(heap, pixels->bytes);
        pixels->bytes = NULL;
    }
    return status;
}
