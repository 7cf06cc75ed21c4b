/* The depth test of lines and points. A face hides one only where the face's plane passes in front
 * of its centre line. So it keeps its width on the surfaces that it lies on, and stays behind the
 * thinnest wall. */
#ifndef R3D_RASTER_STROKE_TEST_H
#define R3D_RASTER_STROKE_TEST_H

#include "raster/tile.h"

/* Pixels. A stroke is moved left and up by this, which makes its top and left edges hold the
 * samples that are on them, and the others not. */
#define NUDGE (1.0f / 1024)

INLINE vf3 from_corner(const r3d_tile *tile, vf3 p) {
    return (vf3){vf_sub(vf_sub(p.x, vf_set((float)tile->x)), vf_set(NUDGE)),
                 vf_sub(vf_sub(p.y, vf_set((float)tile->y)), vf_set(NUDGE)), p.z};
}

/* From a pixel's centre. */
INLINE vf3 to_sample(uint32_t samples, uint32_t sample) {
    return vf3_set(in_pixels(sample_x(samples, sample) - 128),
                   in_pixels(sample_y(samples, sample) - 128), 0);
}

/* The tile's buffers for one of the samples. */
typedef struct sample_buffers {
    float *depths; /* of the strokes */
    uint32_t *colors;
    /* Among faces: the bits of the depth below which each hides a centre line that passes through
     * the sample. Else they are free for ranks. */
    uint32_t *ids;
    const float *slopes;
    float *centers; /* NULL unless translucent faces will ask for the way to the centre line */
    size_t spacing;
} sample_buffers;

INLINE sample_buffers buffers_of(const r3d_tile *tile, uint32_t sample, bool among_faces) {
    ASSUME(!among_faces || (tile->strokes && tile->slopes));
    const size_t first = (size_t)sample * SAMPLE_WORDS;
    return (sample_buffers){(among_faces ? r3d_stroke_depths(tile) : tile->depths) + first,
                            tile->colors + first,
                            tile->ids + first,
                            among_faces ? tile->slopes + first : NULL,
                            among_faces && tile->abuffer.capacity ? tile->strokes + first : NULL,
                            r3d_buffer_words(tile->samples)};
}

INLINE sample_buffers buffers_from(sample_buffers all, size_t at, bool among_faces) {
    return (sample_buffers){all.depths + at,
                            all.colors + at,
                            all.ids + at,
                            among_faces ? all.slopes + at : NULL,
                            all.centers ? all.centers + at : NULL,
                            all.spacing};
}

/* Readies the ids of one strip for strokes of this width among faces. */
INLINE void bound_faces(const r3d_tile *tile, uint32_t strip, float width) {
    const vf zero = vf_set(0);
    for (uint32_t s = 0; s < tile->samples; s++) {
        for (size_t at = s * SAMPLE_WORDS + strip * STRIP, end = at + STRIP; at < end;
             at += LANES) {
            const vf depth = vf_load(tile->depths + at);
            const vf bound = depth_at_center(tile, depth, load_three(tile, tile->slopes + at),
                                             (vf3){zero, zero, zero}, vf_set(width / 2));
            vi_store(tile->ids + at,
                     vi_of_bits(vf_select(vf_lt(zero, depth), bound, vf_set(-INFINITY))));
        }
    }
}

/* Returns which of the covered samples show a stroke. `center` is the way from each to the centre
 * line, and the depth there; `reach` is that depth with its tolerance. */
INLINE vm test_stroke(const sample_buffers *to, size_t at, vm covered, vf3 center, vf reach,
                      bool among_faces) {
    if (among_faces) {
        const vf3 face = {vf_of_bits(vi_load(to->ids + at)), vf_load(to->slopes + at),
                          vf_load(to->slopes + to->spacing + at)};
        covered = vm_but(covered, vf_lt(reach, value_at(face, center.x, center.y)));
    }
    return vm_and(covered, vf_le(vf_load(to->depths + at), reach));
}

INLINE void store_where(float *to, vm where, vf v) {
    vf_store(to, vf_select(where, v, vf_load(to)));
}

INLINE void put_opaque(const sample_buffers *to, size_t at, vm shows, vf3 center, vi color) {
    store_where(to->depths + at, shows, center.z);
    vi_store(to->colors + at, vi_select(shows, color, vi_load(to->colors + at)));
    if (to->centers) {
        store_where(to->centers + at, shows, center.x);
        store_where(to->centers + to->spacing + at, shows, center.y);
    }
}

#endif
