/* What the memory backend's kernels share. */
#ifndef R3D_MEMORY_KERNEL_H
#define R3D_MEMORY_KERNEL_H

#include "base/simd.h"
#include "tile.h"

/* Whether a copy of a loop with the number of samples folded in is worth its size. */
enum { FOLDS_SAMPLES = LANES > 4 };

INLINE uint32_t address_of(uint32_t x, uint32_t y) { return x / 4 * STRIP + y * 4 + x % 4; }
INLINE vi vi_address_of(vi x, vi y) {
    return vi_add(vi_shl(vi_shr(x, 2), 8), vi_add(vi_shl(y, 2), vi_low_bits(x, 2)));
}
INLINE vi vi_column_of(vi address) {
    return vi_or(vi_and(vi_shr(address, 6), vi_set(TILE - 4)), vi_low_bits(address, 2));
}
INLINE vi vi_row_of(vi address) { return vi_low_bits(vi_shr(address, 2), 6); }
_Static_assert(STRIP == 1 << 8 && TILE == 1 << 6, "the shifts above assume these");

/* Where a sample lies in its pixel, in 256ths. */
INLINE int32_t sample_x(uint32_t samples, uint32_t sample) {
    static const int32_t eighths[4] = R3D_SAMPLES_X;
    return samples == 1 ? 128 : 32 * eighths[sample % 4];
}
INLINE int32_t sample_y(uint32_t samples, uint32_t sample) {
    static const int32_t eighths[4] = R3D_SAMPLES_Y;
    return samples == 1 ? 128 : 32 * eighths[sample % 4];
}
INLINE float in_pixels(int32_t offset) { return (float)offset / 256; }

/* A plane is a value, and its steps in x and y. */
INLINE vf value_at(vf3 plane, vf x, vf y) {
    return vf_mad(plane.z, y, vf_mad(plane.y, x, plane.x));
}

INLINE vf3 vf3_of_quad(const float *quad) { return vf3_set(quad[0], quad[1], quad[2]); }

INLINE float *planes_of(const r3d_tile *tile, uint32_t plane) {
    return tile->planes + (size_t)plane * RECORDS * 4;
}

/* A colour's red and blue, or its green and alpha, as two 16-bit halves. */
INLINE vi red_blue(vi color) { return vi_and(color, vi_set(0x00FF00FF)); }
INLINE vi green_alpha(vi color) { return vi_high_bytes(color); }
INLINE vi in_both_halves(vi v) { return vi_or(v, vi_shl(v, 16)); }
INLINE vi join_channels(vi rb, vi ga) { return vi_or(rb, vi_shl(ga, 8)); }

/* Clamps channels to the alpha, all out of 255, and rounds them. Adding 2^23 leaves a whole number
 * in a float's low byte, and shifting drops the rest. */
INLINE vi byte_of(vf value, vf alpha) {
    return vi_of_bits(vf_add(vf_min(vf_max(value, vf_set(0)), alpha), vf_set(8388608.0f)));
}

INLINE vi pack_color(vf3 color, vf alpha) {
    const vi gb = vi_or(vi_shl(byte_of(color.y, alpha), 8), vi_shl(byte_of(color.z, alpha), 16));
    return vi_or(vi_or(vi_low_bits(byte_of(color.x, alpha), 8), gb),
                 vi_shl(byte_of(alpha, alpha), 24));
}

INLINE vi scale_halves(vi halves, vi by) {
    const vi product = vi_add(vi_mul_halves(halves, by), vi_set(0x00800080));
    return vi_high_bytes(vi_add(product, vi_high_bytes(product)));
}

/* Of premultiplied colours. */
INLINE vi over(vi color, vi under) {
    const vi rest = in_both_halves(vi_sub(vi_set(255), vi_shr(color, 24)));
    return vi_add(color, join_channels(scale_halves(red_blue(under), rest),
                                       scale_halves(green_alpha(under), rest)));
}

INLINE vm vm_of_bits(uint32_t bits) {
    static const uint32_t own[MAX_LANES] = {1,   2,   4,    8,    16,   32,   64,    128,
                                            256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    return vi_lt(vi_set(0), vi_and(vi_set((int32_t)bits), vi_load(own)));
}

/* For a tile's `slopes` and `strokes`. */
INLINE vf3 load_three(const r3d_tile *tile, const float *buffers) {
    return vf3_load(buffers, r3d_spaced_buffer(tile->samples));
}

INLINE void store_three(const r3d_tile *tile, float *buffers, vm where, vf3 v) {
    const vf3 old = load_three(tile, buffers);
    vf3_store(buffers, r3d_spaced_buffer(tile->samples),
              (vf3){vf_select(where, v.x, old.x), vf_select(where, v.y, old.y),
                    vf_select(where, v.z, old.z)});
}

/* The depth below which a face hides a stroke's centre line: see r3d_line_leeway. */
INLINE vf depth_at_center(const r3d_tile *tile, vf depth, vf3 slope, vf3 to_center, vf reach) {
    const r3d_view *view = &tile->list->view;
    const vf per_pixel = view->perspective ? vf_scale(depth, view->pixel_size)
                                           : vf_set(r3d_depth_per_pixel(view, 0));
    const vf steep = vf_add(vf_abs(slope.x), vf_abs(slope.y));
    const vf leeway =
        vf_mul(vf_mul(reach, vf_add(steep, per_pixel)),
               vf_clamp(vf_mad(vf_mul(reach, slope.z), vf_set(2), vf_set(-0.5f)), 0, 1));
    const vf tolerance =
        vf_mad(steep, vf_set(R3D_TOLERANCE_PER_SLOPE), vf_scale(depth, R3D_TOLERANCE_PER_DEPTH));
    return vf_sub(value_at((vf3){depth, slope.x, slope.y}, to_center.x, to_center.y),
                  vf_add(leeway, tolerance));
}

/* The centres of the vector of pixels at this address, from the tile's corner. */
INLINE vf3 centers_at(uint32_t address) {
    static const float fours[TILE / 4] = {0,  4,  8,  12, 16, 20, 24, 28,
                                          32, 36, 40, 44, 48, 52, 56, 60};
    static const float x[BLOCK] = {0.5f, 1.5f, 2.5f, 3.5f, 0.5f, 1.5f, 2.5f, 3.5f,
                                   0.5f, 1.5f, 2.5f, 3.5f, 0.5f, 1.5f, 2.5f, 3.5f};
    static const float y[BLOCK] = {0.5f, 0.5f, 0.5f, 0.5f, 1.5f, 1.5f, 1.5f, 1.5f,
                                   2.5f, 2.5f, 2.5f, 2.5f, 3.5f, 3.5f, 3.5f, 3.5f};
    const uint32_t part = LANES == BLOCK ? 0 : address % BLOCK;
    return (vf3){vf_add(vf_set(fours[address / STRIP]), vf_load(x + part)),
                 vf_add(vf_set(fours[address % STRIP / BLOCK]), vf_load(y + part)), vf_set(0)};
}

/* Another core wrote the batch. */
INLINE void prefetch_batch(const r3d_batch *batch) {
    r3d_prefetch_bytes(batch->primitives, 4 * (size_t)batch->count);
    r3d_prefetch_bytes(batch->vertices,
                       4 * (size_t)batch->stride * r3d_count_bits(batch->attributes));
}

/* occlusion.c: records these opaque batches of the list, fewer than RANKS. */
void R3D_KERNEL(r3d_record_batches)(r3d_tile *tile, const uint32_t *batches, uint32_t count);
/* occlusion.c: whether the depths so far hide all of the batch that is in the window. */
bool R3D_KERNEL(r3d_is_occluded)(const r3d_tile *tile, const r3d_batch *batch);
/* visibility.c: records where the batch's triangles are nearest. */
void R3D_KERNEL(r3d_record_batch)(r3d_tile *tile, const r3d_batch *batch, uint32_t rank);
/* opaque.c: shades what has been recorded, and frees the records and slots. */
void R3D_KERNEL(r3d_shade_records)(r3d_tile *tile);
/* forward.c and strokes.c: shade a batch and put it over the tile's colours; or, if it is blended
 * under a depth test, into the A-buffer. */
void R3D_KERNEL(r3d_draw_triangles)(r3d_tile *tile, const r3d_batch *batch);
void R3D_KERNEL(r3d_draw_strokes)(r3d_tile *tile, const r3d_batch *batch);
/* resolve.c: blends the A-buffer over the tile's colours. */
void R3D_KERNEL(r3d_resolve_abuffer)(const r3d_tile *tile);
/* shade.c: fills in the span's colours. */
void R3D_KERNEL(r3d_shade_span)(const r3d_tile *tile, r3d_span *span, const r3d_paint *paint,
                                uint32_t attributes);

#endif
