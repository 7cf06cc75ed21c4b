#include "image/png_filters.h"

#include "base/inline.h"

#include <stdlib.h>

typedef enum png_filter { NONE, SUB, UP, AVERAGE, PAETH } png_filter;

/* The nearest of the three to left + above - corner, with no branch to mispredict. */
INLINE int paeth(int left, int above, int corner) {
    const int to_left = abs(above - corner), to_above = abs(left - corner),
              to_corner = abs(left + above - 2 * corner);
    const int other = above ^ ((above ^ corner) & -(to_corner < to_above));
    const int nearer = to_corner < to_above ? to_corner : to_above;
    return left ^ ((left ^ other) & -(nearer < to_left));
}

/* What one channel's next byte is predicted from, besides the byte above. */
typedef struct channel_past {
    int left, corner;
} channel_past;

INLINE void predict_byte(uint8_t *restrict row, const uint8_t *restrict above, size_t at,
                         png_filter filter, channel_past *past) {
    const int up = above ? above[at] : 0;
    const int guess = filter == SUB       ? past->left
                      : filter == AVERAGE ? (past->left + up) >> 1
                                          : paeth(past->left, up, past->corner);
    past->left = row[at] = (uint8_t)(row[at] + guess);
    past->corner = up;
}

/* The channels are spelt out, so that their pasts stay in registers. */
INLINE void predict_row(uint8_t *restrict row, const uint8_t *restrict above, size_t size,
                        size_t channels, png_filter filter) {
    channel_past red = {0}, green = {0}, blue = {0}, alpha = {0};
    for (size_t i = 0; i < size; i += channels) {
        predict_byte(row, above, i, filter, &red);
        predict_byte(row, above, i + 1, filter, &green);
        predict_byte(row, above, i + 2, filter, &blue);
        if (channels == 4)
            predict_byte(row, above, i + 3, filter, &alpha);
    }
}

INLINE void unfilter_row(uint8_t *restrict row, const uint8_t *restrict above, size_t size,
                         size_t channels, png_filter filter) {
    if (filter == SUB || (filter == PAETH && !above))
        predict_row(row, NULL, size, channels, SUB);
    else if (filter == AVERAGE)
        predict_row(row, above, size, channels, AVERAGE);
    else if (filter == PAETH)
        predict_row(row, above, size, channels, PAETH);
    else if (filter == UP && above)
        for (size_t i = 0; i < size; i++)
            row[i] = (uint8_t)(row[i] + above[i]);
}

bool r3d_png_unfilter(r3d_pixels *pixels) {
    const size_t size = (size_t)pixels->width * pixels->channels;
    for (size_t y = 0; y < pixels->height; y++) {
        uint8_t *row = pixels->bytes + y * size;
        if (row[y] > PAETH)
            return false;
        const png_filter filter = (png_filter)row[y];
        memmove(row, row + y + 1, size);
        if (pixels->channels == 3)
            unfilter_row(row, y ? row - size : NULL, size, 3, filter);
        else
            unfilter_row(row, y ? row - size : NULL, size, 4, filter);
    }
    return true;
}
