/* Clipping to a plane, for corners of any type. */
#ifndef R3D_LOWER_CLIPPER_H
#define R3D_LOWER_CLIPPER_H

#include "base/simd.h"

/* Sutherland and Hodgman's clipper. It is inlined with its caller's two functions, which take
 * `plane`: `inward` gives how far inside it a corner is, and `cut` makes the corner where it
 * crosses an edge, whose ends are that far inside it.
 *
 * Writes to `kept`, which has room for `room` corners of `size` bytes, the part of a convex polygon
 * where `inward` is above 0. With two corners it is a segment, whose ends may change places. */
INLINE uint32_t r3d_clip_polygon(const void *corners, uint32_t count, size_t size,
                                 const void *plane,
                                 double inward(const void *plane, const void *corner),
                                 void cut(const void *plane, void *made, const void *from,
                                          const void *to, double before, double after),
                                 void *kept, uint32_t room) {
    uint32_t kept_count = 0;
    const char *from = (const char *)corners + (count - 1) * size;
    double before = inward(plane, from);
    for (uint32_t i = 0; i < count && kept_count + 2 <= room; i++) {
        const char *to = (const char *)corners + i * size;
        const double after = inward(plane, to);
        if (before > 0)
            memcpy((char *)kept + kept_count++ * size, from, size);
        if ((before > 0) != (after > 0) && (count > 2 || i > 0))
            cut(plane, (char *)kept + kept_count++ * size, from, to, before, after);
        from = to;
        before = after;
    }
    return kept_count;
}

typedef struct r3d_range {
    double low, high;
} r3d_range;

/* Liang and Barsky's step. Places on a line run from 0 to 1, where it is `first` and `last` inside
 * a plane. Returns those of `range` that are not outside; if none, `low` is above `high`. */
static inline r3d_range r3d_clip_range(r3d_range range, double first, double last) {
    if ((first < 0) == (last < 0))
        return first < 0 ? (r3d_range){1, 0} : range;
    const double at = first / (first - last);
    return first < 0 ? (r3d_range){at > range.low ? at : range.low, range.high}
                     : (r3d_range){range.low, at < range.high ? at : range.high};
}

#endif
