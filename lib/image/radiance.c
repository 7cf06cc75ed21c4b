#include "image/radiance.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_RUN = 127 };

static const uint8_t *take(r3d_bytes *bytes, size_t count) {
    const uint8_t *const start = bytes->data;
    if (count > bytes->size)
        return NULL;
    *bytes = (r3d_bytes){start + count, bytes->size - count};
    return start;
}

/* Keeps as much of it as fits, less its ending. Returns false if it has none. */
static bool take_line(r3d_bytes *bytes, char line[64]) {
    const char *const start = bytes->data, *const end = bytes->size
                                                            ? memchr(start, '\n', bytes->size)
                                                            : NULL;
    memset(line, 0, 64);
    if (!end)
        return false;
    const size_t length = (size_t)(end - start);
    memcpy(line, take(bytes, length + 1), length < 63 ? length : 63);
    line[strcspn(line, "\r")] = 0;
    return true;
}

static uint32_t size_at(const char *text, char **end) {
    const long size = strtol(text, end, 10);
    return size < 1 ? 0 : size < 1000000000 ? (uint32_t)size : 1000000000;
}

r3d_status r3d_radiance_open(r3d_bytes file, r3d_radiance_file *picture, r3d_error *error) {
    char line[64];
    if (file.size < 2 || memcmp(file.data, "#?", 2) != 0)
        return r3d_error_set(error, R3D_ERROR_FORMAT, "is not a Radiance .hdr picture%s",
                             file.size >= 4 && memcmp(file.data, "v/1\1", 4) == 0
                                 ? ", but OpenEXR; convert it to .hdr"
                                 : "");
    while (take_line(&file, line) && line[0])
        if (strncmp(line, "FORMAT=32-bit_rle_xyze", 22) == 0)
            return r3d_error_set(error, R3D_ERROR_UNSUPPORTED, "has XYZ colours; save it as RGB");
    if (!take_line(&file, line))
        return r3d_error_set(error, R3D_ERROR_FORMAT, R3D_BAD_IMAGE_HEADER);
    char *rest;
    picture->is_bottom_up = line[0] == '+';
    picture->height = size_at(line + 2, &rest);
    rest += strspn(rest, " ");
    if (line[1] != 'Y' || strncmp(rest, "+X", 2) != 0)
        return r3d_error_set(error, R3D_ERROR_FORMAT,
                             "is turned or mirrored, or its header gives no size");
    picture->width = size_at(rest + 2, NULL);
    picture->rows = file;
    if (!picture->width || !picture->height)
        return r3d_image_damaged("it has no pixels", error);
    const uint64_t least_row = 4 + 8 * (uint64_t)(picture->width / LONGEST_RUN);
    return file.size < least_row * picture->height ? r3d_image_damaged("it is cut short", error)
                                                   : R3D_OK;
}

/* A row is flat, or has each of its four bytes in runs. Returns NULL, or what is wrong. */
static const char *read_row(r3d_bytes *bytes, size_t width, uint8_t *row) {
    const uint8_t mark[4] = {2, 2, (uint8_t)(width >> 8), (uint8_t)width};
    if (width < 8 || width > 0x7FFF || bytes->size < 4 || memcmp(bytes->data, mark, 4) != 0) {
        const uint8_t *flat = take(bytes, 4 * width);
        if (flat)
            memcpy(row, flat, 4 * width);
        return flat ? NULL : "it is cut short";
    }
    (void)take(bytes, 4);
    for (size_t channel = 0; channel < 4; channel++) {
        for (size_t x = 0; x < width;) {
            const uint8_t *code = take(bytes, 1);
            const bool repeats = code && *code > 128;
            const size_t count = !code ? 0 : repeats ? *code - 128u : *code;
            const uint8_t *values = code ? take(bytes, repeats ? 1 : count) : NULL;
            if (!values)
                return "it is cut short";
            if (!count || count > width - x)
                return "a run of its pixels does not fit its row";
            for (size_t i = 0; i < count; i++)
                row[4 * x++ + channel] = values[repeats ? 0 : i];
        }
    }
    return NULL;
}

r3d_status r3d_radiance_decode(const r3d_radiance_file *picture, uint8_t *room, float *pixels,
                               r3d_error *error) {
    r3d_bytes bytes = picture->rows;
    const size_t width = picture->width;
    for (size_t y = 0; y < picture->height; y++) {
        const char *fault = read_row(&bytes, width, room);
        if (fault)
            return r3d_image_damaged(fault, error);
        float *out = pixels + 3 * width * (picture->is_bottom_up ? picture->height - 1 - y : y);
        for (const uint8_t *rgbe = room; rgbe < room + 4 * width; rgbe += 4) {
            /* 2 to the power of the exponent less 136, or 0 if that is too small for a float. */
            const uint32_t bits = rgbe[3] > 9 ? (rgbe[3] - 9u) << 23 : 0;
            float scale;
            memcpy(&scale, &bits, sizeof scale);
            for (size_t k = 0; k < 3; k++)
                *out++ = (float)rgbe[k] * scale;
        }
    }
    return R3D_OK;
}
