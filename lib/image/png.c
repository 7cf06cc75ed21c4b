#include "image/png.h"

#include "base/bytes.h"
#include "image/pixels.h"
#include "image/png_filters.h"
#include "image/stb.h"

#ifdef R3D_HAVE_DEFLATE
#include <libdeflate.h>
#endif

/* Places in the IHDR chunk's data, and colour types. */
enum { BIT_DEPTH = 8, COLOR_TYPE = 9, INTERLACE = 12 };
enum { RGB = 2, RGBA = 6 };

/* The place of the first chunk of this type from `at` on; or 0. */
static size_t find_chunk(r3d_bytes png, uint64_t at, const char *type) {
    const char *bytes = png.data;
    for (; at + 8 <= png.size; at += UINT64_C(12) + r3d_big_endian(bytes + at))
        if (r3d_bytes_match(png, (size_t)at + 4, type, 4))
            return (size_t)at;
    return 0;
}

r3d_status r3d_png_read_header(r3d_bytes file, r3d_image_header *header, r3d_error *error) {
    enum { BEST_DEFLATE = 1032 };
    /* Apple's tools put a chunk of their own first. */
    const size_t start = r3d_bytes_match(file, 12, "CgBI", 4) ? 28 : 12;
    if (file.size < start + 14 || !r3d_bytes_match(file, start, "IHDR", 4))
        return r3d_error_set(error, R3D_ERROR_FORMAT, R3D_BAD_IMAGE_HEADER);
    const uint8_t *fields = (const uint8_t *)file.data + start + 4;
    header->width = r3d_big_endian(fields);
    header->height = r3d_big_endian(fields + 4);
    /* Plain RGB decodes much faster as it is, but a tRNS chunk would give it alpha. */
    header->is_rgb = fields[COLOR_TYPE] == RGB && !find_chunk(file, 8, "tRNS");
    header->least_size = (uint64_t)header->width * header->height / 8 / BEST_DEFLATE;
    return R3D_OK;
}

/* stb would copy empty IDAT chunks that come first to NULL, so they become chunks that it skips. */
static r3d_status decode_with_stb(r3d_heap *heap, r3d_bytes file, r3d_pixels *pixels,
                                  r3d_error *error) {
    char *clean = NULL;
    for (size_t at = find_chunk(file, 8, "IDAT"); at && r3d_bytes_match(file, at, "\0\0\0\0", 4);
         at = find_chunk(file, at + 12, "IDAT")) {
        if (!clean) {
            clean = r3d_heap_alloc(heap, file.size, 1);
            if (!clean)
                return R3D_ERROR_MEMORY;
            memcpy(clean, file.data, file.size);
        }
        clean[at + 4] = 'i';
    }
    const r3d_status status =
        r3d_stb_decode(heap, clean ? (r3d_bytes){clean, file.size} : file, pixels, error);
    r3d_heap_free(heap, clean);
    return status;
}

#ifdef R3D_HAVE_DEFLATE
/* Whether it is whole, and holds the pixels as they are wanted, as nearly all large textures do. */
static bool is_plain(r3d_bytes file, const r3d_pixels *pixels) {
    const uint8_t *fields = (const uint8_t *)file.data + 16;
    return r3d_bytes_match(file, 12, "IHDR", 4) && find_chunk(file, 8, "IEND") &&
           fields[BIT_DEPTH] == 8 && !fields[INTERLACE] &&
           fields[COLOR_TYPE] == (pixels->channels == 3 ? RGB : RGBA);
}

/* Returns the size of the zlib stream in the IDAT chunks, which it copies to `stream`. */
static size_t join_chunks(r3d_bytes file, char *stream) {
    const size_t end = find_chunk(file, 8, "IEND");
    size_t size = 0;
    for (size_t at = find_chunk(file, 8, "IDAT"); at && at < end;) {
        const size_t length = r3d_big_endian((const char *)file.data + at);
        memcpy(stream + size, (const char *)file.data + at + 8, length);
        size += length;
        at = find_chunk(file, at + 12 + length, "IDAT");
    }
    return size;
}

/* The rows are inflated and unfiltered in one block, since fresh memory is slow to touch. Leaves
 * no pixels if the stream is not just as long as they are, which stb knows how to judge. */
static r3d_status decode_plain(r3d_heap *heap, r3d_bytes file, r3d_pixels *pixels) {
    enum { ZLIB_HEADER = 2 };
    const size_t row = (size_t)pixels->width * pixels->channels + 1;
    char *stream = r3d_heap_alloc(heap, file.size, 1);
    pixels->bytes = stream ? r3d_heap_alloc(heap, pixels->height, row) : NULL;
    struct libdeflate_decompressor *inflater =
        pixels->bytes ? libdeflate_alloc_decompressor() : NULL;
    const r3d_status status = inflater ? R3D_OK : R3D_ERROR_MEMORY;
    const size_t size = inflater ? join_chunks(file, stream) : 0;
    if (size < ZLIB_HEADER ||
        libdeflate_deflate_decompress(inflater, stream + ZLIB_HEADER, size - ZLIB_HEADER,
                                      pixels->bytes, pixels->height * row, NULL) ||
        !r3d_png_unfilter(pixels))
        r3d_pixels_free(heap, pixels);
    libdeflate_free_decompressor(inflater);
    r3d_heap_free(heap, stream);
    return status;
}
#endif

r3d_status r3d_png_decode(r3d_heap *heap, r3d_bytes file, r3d_pixels *pixels, r3d_error *error) {
#ifdef R3D_HAVE_DEFLATE
    const r3d_status status = is_plain(file, pixels) ? decode_plain(heap, file, pixels) : R3D_OK;
    if (status || pixels->bytes)
        return status;
#endif
    return decode_with_stb(heap, file, pixels, error);
}
