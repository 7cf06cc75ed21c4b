#include "image/jpeg.h"

#include "image/libjpeg.h"
#include "image/stb.h"

#include <string.h>

/* Markers, from table B.1 of ITU-T T.81. */
enum { SOF0 = 0xC0, SOF2 = 0xC2, DHT = 0xC4, JPG = 0xC8, DAC = 0xCC, SOF15 = 0xCF };
enum { EOI = 0xD9, SOS = 0xDA, DRI = 0xDD };
enum { APP0 = 0xE0, APP15 = 0xEF, COM = 0xFE };

/* Each costs a pass over the whole image. */
enum { MOST_SCANS = 256 };

static uint32_t word_at(const uint8_t *at) { return (uint32_t)at[0] << 8 | at[1]; }

static bool starts_frame(uint8_t marker) {
    return marker >= SOF0 && marker <= SOF15 && marker != DHT && marker != JPG && marker != DAC;
}

/* Where the next segment or the end marker starts, or `size`. */
static size_t next_marker(const uint8_t *bytes, size_t at, size_t size) {
    for (const uint8_t *mark; at + 1 < size && (mark = memchr(bytes + at, 0xFF, size - at - 1));) {
        const uint8_t marker = mark[1];
        at = (size_t)(mark - bytes) + 1;
        if ((marker >= SOF0 && marker <= SOF15) || (marker >= EOI && marker <= DRI) ||
            (marker >= APP0 && marker <= APP15) || marker == COM)
            return at - 1;
    }
    return size;
}

/* stb_image 2.27 writes past a Huffman table that claims more than 256 codes. */
static bool tables_fit(const uint8_t *tables, size_t size) {
    size_t at = 0;
    while (at + 17 <= size) {
        size_t codes = 0;
        for (size_t i = 1; i <= 16; i++)
            codes += tables[at + i];
        if (codes > 256)
            return false;
        at += 17 + codes;
    }
    return at == size;
}

static r3d_status read_segment(r3d_image_header *jpeg, uint8_t marker, const uint8_t *body,
                               size_t size, r3d_error *error) {
    if (marker == DHT && !tables_fit(body, size))
        return r3d_image_damaged("a Huffman table has the wrong size", error);
    if (!starts_frame(marker) || size < 5 || jpeg->width)
        return R3D_OK;
    jpeg->height = word_at(body + 1);
    jpeg->width = word_at(body + 3);
#ifdef R3D_HAVE_LIBJPEG
    jpeg->is_rgb = true;
#endif
    jpeg->least_size = (uint64_t)jpeg->width * jpeg->height / 1024;
    if (marker <= SOF2 && body[0] == 8)
        return R3D_OK;
    return r3d_error_set(error, R3D_ERROR_UNSUPPORTED, "is %s JPEG image, which r3d does not read",
                         marker > JPG    ? "an arithmetic-coded"
                         : marker > SOF2 ? "a lossless or hierarchical"
                                         : "a 12-bit");
}

/* The file without the bytes that belong to no segment. */
typedef struct clean_copy {
    uint8_t *bytes;
    size_t size;
} clean_copy;

static void append(clean_copy *clean, const uint8_t *bytes, size_t size) {
    if (!clean)
        return;
    memcpy(clean->bytes + clean->size, bytes, size);
    clean->size += size;
}

/* Checks them, and copies them to `clean`, unless that is NULL. */
static r3d_status read_segments(r3d_bytes file, r3d_image_header *jpeg, clean_copy *clean,
                                r3d_error *error) {
    const uint8_t *bytes = file.data;
    append(clean, bytes, 2);
    uint32_t scans = 0;
    for (size_t at = 2; (at = next_marker(bytes, at, file.size)) < file.size;) {
        const uint8_t marker = bytes[at + 1];
        if (marker == EOI) {
            append(clean, bytes + at, 2);
            return scans && jpeg->width ? R3D_OK : r3d_image_damaged("it holds no image", error);
        }
        const size_t length = at + 4 <= file.size ? word_at(bytes + at + 2) : SIZE_MAX;
        if (length > file.size - at - 2)
            break;
        scans += marker == SOS;
        if (length < 2 || scans > MOST_SCANS)
            return r3d_image_damaged(
                length < 2 ? "a segment has no length" : "it has too many scans", error);
        if (read_segment(jpeg, marker, bytes + at + 4, length - 2, error))
            return error->code;
        const size_t end =
            marker == SOS ? next_marker(bytes, at + 2 + length, file.size) : at + 2 + length;
        append(clean, bytes + at, end - at);
        at = end;
    }
    return r3d_image_damaged("it is cut short", error);
}

r3d_status r3d_jpeg_read_header(r3d_bytes file, r3d_image_header *header, r3d_error *error) {
    return read_segments(file, header, NULL, error);
}

r3d_status r3d_jpeg_decode(r3d_heap *heap, r3d_bytes file, r3d_pixels *pixels, r3d_error *error) {
    clean_copy clean = {r3d_heap_alloc(heap, file.size, 1), 0};
    if (!clean.bytes)
        return R3D_ERROR_MEMORY;
    read_segments(file, &(r3d_image_header){0}, &clean, error);
#ifdef R3D_HAVE_LIBJPEG
    const r3d_status status =
        r3d_libjpeg_decode(heap, (r3d_bytes){clean.bytes, clean.size}, pixels, error);
#else
    const r3d_status status =
        r3d_stb_decode(heap, (r3d_bytes){clean.bytes, clean.size}, pixels, error);
#endif
    r3d_heap_free(heap, clean.bytes);
    return status;
}
