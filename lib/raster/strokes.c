/* Kernel: each is a rectangle, and a face hides it only where the face's plane
 * passes in front of its centre line. So it keeps its width on the surfaces that it lies on, and
 * stays behind the thinnest wall. */
#include "raster/strokes.h"

#include "raster/occlusion.h"
#include "shade/shader.h"

/* Where a vector of samples lies: from the stroke's start, and along and across it. */
typedef struct placing {
    vf x, y, along, across;
} placing;

typedef struct stroke {
    float x, y;             /* of its start, from the tile's corner */
    float along_x, along_y; /* a unit vector to the right, or straight down */
    float across_x, across_y;
    float length, half, per_length;
    float depth, rise, tolerance; /* at its start, and from there to its end */
    const float *ends[2];         /* in the batch's rows */
} stroke;

/* The directions point right or down, so that the rectangle holds its top and left edges. */
INLINE stroke stroke_of(const r3d_tile *tile, const r3d_batch *batch, uint32_t word) {
    const size_t stride = batch->stride;
    const float *from = batch->vertices + (word & 255);
    const float *to = batch->kind == R3D_LINES ? batch->vertices + (word >> 8 & 255) : from;
    if (to[0] < from[0] || (to[0] == from[0] && to[stride] < from[stride])) {
        const float *first = to;
        to = from;
        from = first;
    }
    const float dx = to[0] - from[0], dy = to[stride] - from[stride];
    const float length = sqrtf(dx * dx + dy * dy), per_length = length > 0 ? 1 / length : 0;
    stroke line = {.x = from[0] - (float)tile->x,
                   .y = from[stride] - (float)tile->y,
                   .along_x = dy == 0 ? 1 : dx * per_length,
                   .along_y = dx == 0 && dy != 0 ? 1 : dy * per_length,
                   .length = length,
                   .half = batch->paint->width / 2,
                   .per_length = per_length,
                   .depth = from[2 * stride],
                   .rise = to[2 * stride] - from[2 * stride],
                   .ends = {from, to}};
    line.across_x = fabsf(line.along_y);
    line.across_y = dy > 0 ? -line.along_x : line.along_x;
    const float range = fabsf(line.rise), nearest = line.rise < 0 ? line.depth : to[2 * stride];
    line.tolerance =
        tile->list->depth_test
            ? vf_first(depth_tolerance(vf_set(range * per_length), vf_set(nearest), vf_set(range)))
            : INFINITY;
    return line;
}

INLINE vf distance_along(const stroke *line, vf x, vf y) {
    return vf_mad(x, vf_set(line->along_x), vf_scale(y, line->along_y));
}

INLINE vf depth_along(const stroke *line, vf distance) {
    return vf_mad(distance, vf_set(line->rise * line->per_length), vf_set(line->depth));
}

INLINE vf between_ends(const stroke *line, size_t at, vf share) {
    return vf_mad(vf_set(line->ends[1][at] - line->ends[0][at]), share, vf_set(line->ends[0][at]));
}

/* The colour runs from the end of one cap to the end of the other. */
static vi color_at(const r3d_tile *tile, const r3d_batch *batch, const stroke *line, vf along) {
    const uint32_t color = batch->attributes & R3D_HAS_COLOR ? R3D_HAS_COLOR : 0;
    const uint32_t opacity = batch->attributes & R3D_HAS_OPACITY ? R3D_HAS_OPACITY : 0;
    r3d_fragments rows;
    if (color || opacity) {
        vf share = vf_clamp(
            vf_scale(vf_add(along, vf_set(line->half)), 1 / (line->length + 2 * line->half)), 0, 1);
        if (tile->list->view.perspective && line->length > 0)
            share = vf_div(vf_scale(share, line->depth + line->rise),
                           depth_along(line, vf_scale(share, line->length)));
        for (size_t row = R3D_RED; color && row <= R3D_BLUE; row++)
            vf_store(rows.at[row], between_ends(line, row * batch->stride, share));
        if (opacity)
            vf_store(rows.at[R3D_OPACITY],
                     between_ends(line, (color ? 6u : 3u) * (size_t)batch->stride, share));
    }
    return pack_color(fragment_color(&rows, 0, batch->paint, color | opacity),
                      batch->paint->opacity);
}

INLINE vm is_between(vf value, float low, float high) {
    return vm_and(vf_le(vf_set(low), value), vf_lt(value, vf_set(high)));
}

INLINE placing place(const stroke *line, vf x, vf y) {
    return (placing){x, y, distance_along(line, x, y),
                     vf_mad(x, vf_set(line->across_x), vf_scale(y, line->across_y))};
}

INLINE placing moved(placing a, const placing *by) {
    return (placing){vf_add(a.x, by->x), vf_add(a.y, by->y), vf_add(a.along, by->along),
                     vf_add(a.across, by->across)};
}

/* Tests the samples at `at`. An opaque stroke leaves its depth where it shows. */
INLINE vm test_samples(const r3d_tile *tile, const stroke *line, size_t at, placing p,
                       bool opaque) {
    const vm covered = vm_and(is_between(p.along, -line->half, line->length + line->half),
                              is_between(p.across, -line->half, line->half));
    const vf nearest = vf_clamp(p.along, 0, line->length), depth = depth_along(line, nearest);
    const vf old = vf_load(tile->depths + at), reach = vf_add(depth, vf_set(line->tolerance));
    if (!tile->strokes) {
        const vm wins = vm_and(covered, vf_le(old, reach));
        if (opaque)
            vf_store(tile->depths + at, vf_select(wins, depth, old));
        return wins;
    }
    const vf3 center = {vf_sub(vf_scale(nearest, line->along_x), p.x),
                        vf_sub(vf_scale(nearest, line->along_y), p.y), depth};
    const vf face = vf_select(
        vf_lt(vf_set(0), old),
        depth_at_center(tile, old, load_three(tile, tile->slopes + at), center, vf_set(line->half)),
        old);
    float *const shown = r3d_stroke_depths(tile) + at;
    const vm wins = vm_and(covered, vf_le(vf_max(face, vf_load(shown)), reach));
    /* Only translucent faces ask for the way to the centre line. */
    if (opaque && tile->abuffer.capacity)
        store_three(tile, tile->strokes + at, wins, center);
    else if (opaque)
        vf_store(shown, vf_select(wins, depth, vf_load(shown)));
    return wins;
}

/* The depth is that of a surface that the stroke would lie on top of. */
static void keep_pixels(r3d_tile *tile, const stroke *line, uint32_t address, vf along, vi samples,
                        vi color) {
    const float slope = line->rise * line->per_length;
    const float lift =
        line->half * vf_first(depth_per_pixel(&tile->list->view, vf_set(line->depth)));
    const vf3 depth = {vf_add(depth_along(line, along), vf_set(lift)),
                       vf_set(slope * line->along_x), vf_set(slope * line->along_y)};
    abuffer_add(
        &tile->abuffer, vm_bits(vi_lt(vi_set(0), samples)),
        (v_layer){vi_add(vi_lane_numbers(), vi_set((int32_t)address)), samples, color, depth});
}

INLINE void draw_block(r3d_tile *tile, const r3d_batch *batch, const stroke *line,
                       const placing *to_samples, vi start_color, uint32_t left, uint32_t top,
                       uint32_t sample_count, bool opaque) {
    const uint32_t address = address_of(left, top);
    const bool sorts = !opaque && r3d_is_sorted_here(tile->list, batch);
    const bool varies = batch->attributes != R3D_HAS_POSITION && batch->kind == R3D_LINES;
    for (uint32_t part = 0; part < BLOCK; part += LANES) {
        const vf3 center = centers_at(address + part);
        const placing pixels =
            place(line, vf_sub(center.x, vf_set(line->x)), vf_sub(center.y, vf_set(line->y)));
        /* A sample is less than half a pixel from its pixel's centre. */
        const float spread = line->half + (sample_count > 1 ? 0.5f : 0);
        if (opaque && !vm_bits(vf_le(vf_abs(pixels.across), vf_set(spread))))
            continue;
        const vi color = varies ? color_at(tile, batch, line, pixels.along) : start_color;
        vi samples = vi_set(0);
        for (uint32_t s = 0; s < sample_count; s++) {
            const size_t at = s * TILE_PIXELS + address + part;
            const vm wins = test_samples(
                tile, line, at, sample_count > 1 ? moved(pixels, &to_samples[s]) : pixels, opaque);
            const vi under = vi_load(tile->colors + at);
            if (sorts)
                samples = vi_select(wins, vi_or(samples, vi_set(1 << s)), samples);
            else
                vi_store(tile->colors + at,
                         vi_select(wins, opaque ? color : over(color, under), under));
        }
        if (sorts)
            keep_pixels(tile, line, address + part, pixels.along, samples, color);
    }
}

/* The pixels from `first` up to `end` that have a sample between two places, in either order. */
typedef struct pixel_range {
    uint32_t first, end;
} pixel_range;

INLINE pixel_range pixels_between(float a, float b, float margin, pixel_range limits) {
    const float low = (a < b ? a : b) - margin, high = (a < b ? b : a) + margin + 1;
    const float first = (float)limits.first, end = (float)limits.end;
    return (pixel_range){(uint32_t)(low > first ? low < end ? low : end : first),
                         (uint32_t)(high < end ? high > first ? high : first : end)};
}

INLINE void draw_stroke(r3d_tile *tile, const r3d_batch *batch, const stroke *line,
                        uint32_t samples, bool opaque) {
    const r3d_scissor scissor = tile->scissor;
    /* No sample is nearer to a pixel's border than this. */
    const float inset = in_pixels(sample_y(samples, 0) - 1);
    const float reach = line->half * (line->along_x + line->across_x) - inset;
    const pixel_range columns = pixels_between(line->x, line->x + line->along_x * line->length,
                                               reach, (pixel_range){scissor.left, scissor.right});
    const pixel_range all_rows = pixels_between(line->y, line->y + line->along_y * line->length,
                                                reach, (pixel_range){scissor.top, scissor.bottom});
    if (columns.first >= columns.end || all_rows.first >= all_rows.end)
        return;
    const vi start_color = color_at(tile, batch, line, vf_set(0));
    placing to_samples[4];
    for (uint32_t s = 0; s < samples; s++)
        to_samples[s] = place(line, vf_set(in_pixels(sample_x(samples, s) - 128)),
                              vf_set(in_pixels(sample_y(samples, s) - 128)));
    const bool is_long = columns.end - columns.first > 4 && line->along_x > 1.0f / 1024;
    const float climb = is_long ? line->along_y / line->along_x : 0;
    for (uint32_t x = columns.first & ~3u; x < columns.end; x += 4) {
        const float y = line->y + ((float)x - line->x) * climb;
        const pixel_range rows =
            is_long ? pixels_between(y, y + 4 * climb, line->half / line->along_x, all_rows)
                    : all_rows;
        for (uint32_t top = rows.first & ~3u; top < rows.end && rows.first < rows.end; top += 4)
            draw_block(tile, batch, line, to_samples, start_color, x, top, samples, opaque);
    }
}

static void draw_strokes(r3d_tile *tile, const r3d_batch *batch) {
    const bool opaque = batch->paint->alpha != R3D_ALPHA_BLEND;
    for (uint32_t i = 0; i < batch->count; i++) {
        const stroke line = stroke_of(tile, batch, batch->primitives[i]);
        if (FOLDS_SAMPLES && opaque && tile->samples == 1)
            draw_stroke(tile, batch, &line, 1, true);
        else if (FOLDS_SAMPLES && opaque)
            draw_stroke(tile, batch, &line, 4, true);
        else
            draw_stroke(tile, batch, &line, tile->samples, !FOLDS_SAMPLES && opaque);
    }
}

void R3D_KERNEL(r3d_draw_strokes)(r3d_tile *tile, const uint32_t *batches, uint32_t count) {
    for (uint32_t i = 0; i < count && !tile->abuffer.overflowed; i++) {
        const r3d_batch *batch = &tile->list->batches[batches[i]];
        if (!tile->list->depth_test || !R3D_KERNEL(r3d_is_occluded)(tile, batch))
            draw_strokes(tile, batch);
    }
}
