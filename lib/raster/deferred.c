/* Kernel: a pixel is shaded once for each triangle that it shows: at its centre if that is the only
 * one, else at a sample that the triangle covers, so that nothing is ever extrapolated. */
#include "raster/deferred.h"

#include "raster/interpolate.h"

/* One bucket's fragments on their way to being shaded. */
typedef struct bucket_queue {
    /* First samples go as whole vectors, from these addresses. */
    r3d_packet packet;
    uint32_t addresses[R3D_ROW / LANES];
    /* Other samples go singly, as id << 16 | sample << 12 | address. */
    uint32_t singles[R3D_ROW + 4 * MAX_LANES], single_count;
    const r3d_tile *tile;
    const r3d_bucket *bucket;
    vi number;
} bucket_queue;

INLINE vi record_of(vi ids) { return vi_shl(vi_low_bits(ids, RECORD_BITS), 2); }
INLINE vi bucket_of(vi ids) { return vi_and(ids, vi_set(((1 << BUCKET_BITS) - 1) << RECORD_BITS)); }
INLINE vm is_mine(const bucket_queue *self, vi ids) { return vi_eq(bucket_of(ids), self->number); }

static void shade_vectors(bucket_queue *self, uint32_t count) {
    r3d_packet *packet = &self->packet;
    packet->count = count;
    R3D_KERNEL(r3d_shade_packet)(self->tile, packet, self->bucket->paint, self->bucket->attributes);
    uint32_t *const colors = self->tile->colors, *const ids = self->tile->ids;
    const vi number = self->number;
    for (uint32_t i = 0; i < count; i += LANES) {
        const uint32_t at = self->addresses[i / LANES];
        vi_store(colors + at, vi_select(vi_eq(bucket_of(vi_load(ids + at)), number),
                                        vi_load(packet->colors + i), vi_load(colors + at)));
    }
}

INLINE vf sample_offsets(vi sample, int32_t offset_of(uint32_t, uint32_t)) {
    vf offset = vf_set(in_pixels(offset_of(4, 1)));
    for (uint32_t s = 2; s < 4; s++)
        offset = vf_select(vi_eq(sample, vi_set((int32_t)s)), vf_set(in_pixels(offset_of(4, s))),
                           offset);
    return offset;
}

/* Shades the last `count` singles. */
static void shade_singles(bucket_queue *self, uint32_t count) {
    r3d_packet *packet = &self->packet;
    self->single_count -= count;
    const uint32_t *singles = self->singles + self->single_count;
    for (packet->count = 0; packet->count < count; packet->count += LANES) {
        const uint32_t i = packet->count;
        const vi single =
            vi_select(vm_live(i, count), vi_load(singles + i), vi_set((int32_t)singles[0]));
        const vi sample = vi_low_bits(vi_shr(single, 12), 2);
        vi_store(packet->records + i, record_of(vi_shr(single, 16)));
        vf_store(packet->x + i,
                 vf_add(vf_of(vi_column_of(single)), sample_offsets(sample, sample_x)));
        vf_store(packet->y + i, vf_add(vf_of(vi_row_of(single)), sample_offsets(sample, sample_y)));
    }
    R3D_KERNEL(r3d_shade_packet)(self->tile, packet, self->bucket->paint, self->bucket->attributes);
    uint32_t *const colors = self->tile->colors;
    for (uint32_t i = 0; i < count; i++)
        colors[(singles[i] >> 12 & 3) * SAMPLE_WORDS + singles[i] % TILE_PIXELS] =
            packet->colors[i];
}

INLINE void load_samples(vi out[4], const uint32_t *buffer, uint32_t at) {
    for (size_t s = 0; s < 4; s++)
        out[s] = vi_load(buffer + s * SAMPLE_WORDS + at);
}

INLINE vm all_same(const vi ids[4]) {
    return vm_and(vm_and(vi_eq(ids[0], ids[1]), vi_eq(ids[0], ids[2])), vi_eq(ids[0], ids[3]));
}

/* Down each strip in turn. */
INLINE uint32_t next_in_box(r3d_scissor box, uint32_t at) {
    const bool is_last = at % STRIP + LANES >= 4 * box.bottom;
    return is_last ? (at | (STRIP - 1)) + 1 + 4 * box.top : at + LANES;
}

static void shade_first_samples(bucket_queue *self) {
    const r3d_scissor box = self->bucket->box;
    const uint32_t *const buffer = self->tile->ids, samples = self->tile->samples;
    const vi number = self->number;
    r3d_packet *packet = &self->packet;
    uint32_t count = 0;
    for (uint32_t at = address_of(box.left, box.top); at < box.right / 4 * STRIP;
         at = next_in_box(box, at)) {
        const vi ids = vi_load(buffer + at);
        const vm mine = vi_eq(bucket_of(ids), number);
        if (!vm_bits(mine))
            continue;
        vf3 place = centers_at(at);
        if (samples == 4) {
            vi all[4];
            load_samples(all, buffer, at);
            place.x = vf_select(all_same(all), place.x,
                                vf_add(place.x, vf_set(in_pixels(sample_x(4, 0) - 128))));
            place.y = vf_select(all_same(all), place.y,
                                vf_add(place.y, vf_set(in_pixels(sample_y(4, 0) - 128))));
        }
        /* Lanes that are not this bucket's borrow a record from one that is. */
        const vi first_id = vi_set((int32_t)buffer[at + r3d_lowest_bit(vm_bits(mine))]);
        vi_store(packet->records + count, record_of(vi_select(mine, ids, first_id)));
        vf_store(packet->x + count, place.x);
        vf_store(packet->y + count, place.y);
        self->addresses[count / LANES] = at;
        count += LANES;
        if (count == R3D_ROW) {
            shade_vectors(self, count);
            count = 0;
        }
    }
    if (count)
        shade_vectors(self, count);
}

/* Those that show a triangle that no earlier sample of their pixel does. */
static void shade_other_samples(bucket_queue *self) {
    const r3d_scissor box = self->bucket->box;
    for (uint32_t at = address_of(box.left, box.top); at < box.right / 4 * STRIP;
         at = next_in_box(box, at)) {
        vi ids[4];
        load_samples(ids, self->tile->ids, at);
        if (vm_bits(all_same(ids)) == ALL_LANES)
            continue;
        for (uint32_t s = 1; s < 4; s++) {
            vm fresh = is_mine(self, ids[s]);
            for (uint32_t earlier = 0; earlier < s; earlier++)
                fresh = vm_but(fresh, vi_eq(ids[s], ids[earlier]));
            const vi place = vi_add(vi_lane_numbers(), vi_set((int32_t)(s * TILE_PIXELS + at)));
            self->single_count += vi_append(self->singles + self->single_count,
                                            vi_or(vi_shl(ids[s], 16), place), vm_bits(fresh));
        }
        if (self->single_count >= R3D_ROW)
            shade_singles(self, R3D_ROW);
    }
    if (self->single_count)
        shade_singles(self, self->single_count);
}

/* Gives each sample the colour of the first in its pixel that shows the same triangle. */
static void spread_colors(const r3d_tile *tile) {
    uint32_t *const buffer = tile->colors;
    for (uint32_t at = 0; at < TILE_PIXELS; at += LANES) {
        vi ids[4], colors[4];
        load_samples(ids, tile->ids, at);
        load_samples(colors, buffer, at);
        for (size_t s = 1; s < 4; s++) {
            const vm empty = vi_eq(bucket_of(ids[s]), vi_set(0));
            for (size_t earlier = 0; earlier < s; earlier++)
                colors[s] = vi_select(vm_but(vi_eq(ids[s], ids[earlier]), empty), colors[earlier],
                                      colors[s]);
            vi_store(buffer + s * SAMPLE_WORDS + at, colors[s]);
        }
    }
}

static void keep_slopes(const r3d_tile *tile) {
    for (uint32_t at = 0; at < tile->samples * SAMPLE_WORDS; at += LANES) {
        const vi ids = vi_load(tile->ids + at);
        const vm recorded = vi_lt(vi_set(0), bucket_of(ids));
        if (!vm_bits(recorded))
            continue;
        uint32_t records[LANES];
        vi_store(records, record_of(ids));
        store_three(tile, tile->slopes + at, recorded, vf_gather_quads(tile->slope_quads, records));
    }
}

void R3D_KERNEL(r3d_shade_records)(r3d_tile *tile) {
    if (tile->slopes)
        keep_slopes(tile);
    bucket_queue self;
    self.tile = tile;
    self.single_count = 0;
    for (uint32_t i = 0; i < tile->bucket_count; i++) {
        self.bucket = &tile->buckets[i];
        self.number = vi_set((int32_t)(i + 1) << RECORD_BITS);
        shade_first_samples(&self);
        if (tile->samples == 4)
            shade_other_samples(&self);
    }
    if (tile->samples == 4 && tile->bucket_count)
        spread_colors(tile);
    tile->record_count = tile->bucket_count = 0;
}
