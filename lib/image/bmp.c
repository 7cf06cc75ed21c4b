#include "image/bmp.h"

#include "base/bytes.h"
#include "image/stb.h"

/* Sizes and offsets in bytes, and the kinds of compression, by Windows' names. */
enum { FILE_HEADER = 14, CORE_HEADER = 12, INFO_HEADER = 40, V3_HEADER = 56, V4_HEADER = 108 };
enum { MASKS = FILE_HEADER + INFO_HEADER, PALETTE = 4 * 256 };
enum { RGB = 0, RLE8 = 1, RLE4 = 2, BITFIELDS = 3, ALPHA_BITFIELDS = 6 };

typedef struct bmp_header {
    uint32_t width, height;
    uint32_t bits, compression;
    uint32_t header_size, pixel_offset;
    bool top_row_first;
} bmp_header;

static bool has_runs(const bmp_header *bmp) {
    return bmp->compression == RLE8 || bmp->compression == RLE4;
}

static bool has_masks(const bmp_header *bmp) {
    return bmp->compression == BITFIELDS || bmp->compression == ALPHA_BITFIELDS;
}

static bool is_known_kind(const bmp_header *bmp) {
    const uint32_t bits = bmp->bits;
    if (has_runs(bmp))
        return bits == (bmp->compression == RLE8 ? 8u : 4u);
    return bits == 16 || bits == 32
               ? bmp->compression == RGB || has_masks(bmp)
               : bmp->compression == RGB && (bits == 1 || bits == 4 || bits == 8 || bits == 24);
}

static bool parse_header(r3d_bytes file, bmp_header *bmp) {
    const uint8_t *bytes = file.data;
    *bmp = (bmp_header){0};
    if (file.size >= FILE_HEADER + CORE_HEADER) {
        bmp->pixel_offset = r3d_little_endian(bytes + 10);
        bmp->header_size = r3d_little_endian(bytes + 14);
    }
    if ((bmp->header_size != CORE_HEADER && bmp->header_size < INFO_HEADER) ||
        bmp->pixel_offset < (uint64_t)FILE_HEADER + bmp->header_size ||
        bmp->pixel_offset > file.size)
        return false;
    if (bmp->header_size == CORE_HEADER) {
        bmp->width = r3d_little_endian_16(bytes + 18);
        bmp->height = r3d_little_endian_16(bytes + 20);
        bmp->bits = r3d_little_endian_16(bytes + 24);
    } else {
        const uint32_t height = r3d_little_endian(bytes + 22);
        bmp->top_row_first = height > INT32_MAX;
        bmp->width = r3d_little_endian(bytes + 18);
        bmp->height = bmp->top_row_first ? 0 - height : height;
        bmp->bits = r3d_little_endian_16(bytes + 28);
        bmp->compression = r3d_little_endian(bytes + 30);
    }
    return true;
}

r3d_status r3d_bmp_read_header(r3d_bytes file, r3d_image_header *header, r3d_error *error) {
    bmp_header bmp;
    if (!parse_header(file, &bmp))
        return r3d_error_set(error, R3D_ERROR_FORMAT, R3D_BAD_IMAGE_HEADER);
    if (!is_known_kind(&bmp))
        return r3d_error_set(
            error, R3D_ERROR_UNSUPPORTED,
            "is a BMP image of %u bits and compression %u, which r3d does not read", bmp.bits,
            bmp.compression);
    const uint64_t count = (uint64_t)bmp.width * bmp.height;
    *header = (r3d_image_header){bmp.width, bmp.height, false, count / (has_runs(&bmp) ? 128 : 8)};
    return R3D_OK;
}

static void put_word(uint8_t *at, uint32_t value) {
    for (uint32_t i = 0; i < 4; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

/* `out` is zeroed. */
static void write_header(uint8_t *out, const uint8_t *in, const bmp_header *bmp, uint32_t size) {
    out[0] = 'B', out[1] = 'M';
    put_word(out + 10, size);
    put_word(out + 14, V4_HEADER);
    put_word(out + 18, bmp->width);
    put_word(out + 22, bmp->top_row_first ? 0 - bmp->height : bmp->height);
    put_word(out + 26, 1 | (has_runs(bmp) ? 8 : bmp->bits) << 16);
    if (has_masks(bmp)) {
        const bool alpha = bmp->header_size >= V3_HEADER || bmp->compression == ALPHA_BITFIELDS;
        const uint32_t length = alpha ? 16 : 12;
        put_word(out + 30, BITFIELDS);
        if (MASKS + length <= bmp->pixel_offset)
            memcpy(out + MASKS, in + MASKS, length);
    }
    const uint32_t entry = bmp->header_size == CORE_HEADER ? 3 : 4;
    uint32_t from = FILE_HEADER + bmp->header_size;
    for (uint32_t to = FILE_HEADER + V4_HEADER; to < size && bmp->pixel_offset - from >= entry;
         to += 4, from += entry)
        memcpy(out + to, in + from, 3);
}

/* Writes a byte per texel, and returns whether the runs reach their end. */
static bool expand_runs(uint8_t *rows, size_t stride, const uint8_t *at, const uint8_t *end,
                        const bmp_header *bmp) {
    enum { END_OF_ROW, END_OF_IMAGE, JUMP };
    const bool nibbles = bmp->compression == RLE4;
    uint64_t x = 0, y = 0;
    while (y < bmp->height && end - at >= 2) {
        const bool repeats = at[0] > 0;
        const uint32_t count = repeats ? at[0] : at[1];
        const uint8_t *data = repeats ? at + 1 : at + 2;
        const uint32_t length = repeats || count < JUMP ? 0
                                : count == JUMP         ? 2
                                : nibbles               ? (count + 3) / 4 * 2
                                                        : (count + 1) / 2 * 2;
        if ((size_t)(end - at) < 2 + length)
            return false;
        at += 2 + length;
        if (!repeats && count == END_OF_IMAGE)
            return true;
        if (!repeats && count <= JUMP) {
            x = count == END_OF_ROW ? 0 : x + data[0];
            y += count == END_OF_ROW ? 1u : data[1];
            continue;
        }
        for (uint32_t i = 0; i < count && x < bmp->width; i++, x++) {
            const uint8_t byte = data[repeats ? 0 : nibbles ? i / 2 : i];
            rows[y * stride + x] = (uint8_t)(!nibbles ? byte : i % 2 ? byte & 15 : byte >> 4);
        }
    }
    return y + (x >= bmp->width) >= bmp->height;
}

r3d_status r3d_bmp_decode(r3d_heap *heap, r3d_bytes file, r3d_pixels *pixels, r3d_error *error) {
    bmp_header bmp;
    parse_header(file, &bmp);
    const uint8_t *bytes = file.data, *rows = bytes + bmp.pixel_offset;
    const uint32_t header = FILE_HEADER + V4_HEADER + (bmp.bits <= 8 ? PALETTE : 0);
    const size_t stride = ((size_t)bmp.width + 3) / 4 * 4;
    const size_t size = has_runs(&bmp) ? stride * bmp.height : file.size - bmp.pixel_offset;
    uint8_t *plain = r3d_heap_alloc(heap, header + size, 1);
    if (!plain)
        return R3D_ERROR_MEMORY;
    memset(plain, 0, header + (has_runs(&bmp) ? size : 0));
    write_header(plain, bytes, &bmp, header);
    if (!has_runs(&bmp))
        memcpy(plain + header, rows, size);
    const r3d_status status =
        has_runs(&bmp) && !expand_runs(plain + header, stride, rows, bytes + file.size, &bmp)
            ? r3d_image_damaged("it is cut short", error)
            : r3d_stb_decode(heap, (r3d_bytes){plain, header + size}, pixels, error);
    r3d_heap_free(heap, plain);
    return status;
}
