/* Kernel. */
#include "scan.h"

#include "raster/interpolate.h"
#include "raster/records.h"
#include "raster/spans.h"
#include "triangle.h"

enum { STRIDE = 6, STRIP_BLOCKS = STRIP / BLOCK, TILE_BLOCKS = TILE_PIXELS / BLOCK };

typedef struct triangle_scan {
    r3d_tile tile;
    batch_tables tables;
    r3d_packet packet;
    uint32_t offsets[R3D_ROW], waiting; /* of the packet's fragments, in the picture */
    uint32_t masks[TILE_BLOCKS];        /* a bit per pixel: the triangle's, then `except`'s */
    uint32_t keys[MAX_LANES], count;
    r3d_scan *scan;
    const r3d_paint *paint;
    uint32_t attributes, plain_color;
} triangle_scan;

static void put_down(triangle_scan *self) {
    const r3d_paint *paint = self->paint;
    const bool blends = !self->scan->loose && paint->alpha != R3D_ALPHA_OPAQUE;
    const uint32_t count = self->waiting, inverted = self->scan->inverted;
    uint32_t *const pixels = self->scan->pixels, *const colors = self->packet.colors;
    self->packet.count = (count + LANES - 1) / LANES * LANES;
    if (self->attributes != R3D_HAS_POSITION)
        R3D_KERNEL(r3d_shade_packet)(&self->tile, &self->packet, paint, self->attributes);
    else
        vi_fill(colors, self->packet.count, self->plain_color);
    uint32_t under[R3D_ROW];
    for (uint32_t i = 0; blends && i < count; i++)
        under[i] = pixels[self->offsets[i]] ^ inverted;
    for (uint32_t i = 0; i < count; i += LANES) {
        const vi color = swap_red_and_blue(vi_load(colors + i));
        vi_store(colors + i, blends ? over(color, vi_load(under + i)) : color);
    }
    for (uint32_t i = 0; i < count; i++)
        pixels[self->offsets[i]] = colors[i] ^ inverted;
    self->waiting = 0;
}

static void find_masks(triangle_scan *self) {
    r3d_tile *tile = &self->tile;
    vi_fill(self->masks, (size_t)(tile->scissor.right + 3) / 4 * STRIP_BLOCKS, 0);
    if (self->attributes != R3D_HAS_POSITION)
        R3D_KERNEL(r3d_store_records)(tile, &self->tables, self->keys, 1, 0);
    for (uint32_t first = 0; first < self->count; first += LANES) {
        span_table table;
        uint32_t lanes = R3D_KERNEL(r3d_find_spans)(&table, tile, &self->tables, self->keys + first,
                                                    self->scan->loose);
        for (lanes &= vm_bits(vm_live(first, self->count)); lanes; lanes &= lanes - 1) {
            const uint32_t lane = r3d_lowest_bit(lanes);
            span_walker walker = walker_of(&table, lane, 1);
            for (bool is_last = false; !is_last;)
                for (is_last = next_span(&walker); walker.at < walker.end; next_pixels(&walker))
                    self->masks[walker.at / BLOCK] |=
                        vm_bits(walker_covers(&walker, 0))
                        << (walker.at % BLOCK + BLOCK * (first + lane));
        }
    }
}

/* The bits from `from` up to `to`, as far as those lie from 0 up to `most`. */
INLINE uint32_t bits_between(int32_t from, int32_t to, int32_t most) {
    return ((1u << (to < most ? to : most)) - 1) & ~((1u << (from > 0 ? from : 0)) - 1);
}

/* Lists the pixels of the block at (x, y) that are in only one of the two masks. */
INLINE void list_pixels(triangle_scan *self, uint32_t x, uint32_t y, uint32_t own, uint32_t other) {
    r3d_scan *scan = self->scan;
    const uint32_t first = (self->tile.y + y - scan->scissor.top) * scan->pitch + self->tile.x + x -
                           scan->scissor.left;
    for (uint32_t part = 0; part < BLOCK; part += LANES) {
        const vi offsets = vi_add(vi_mul(rows_from(part), vi_set((int32_t)scan->pitch)),
                                  vi_add(columns_from(part), vi_set((int32_t)first)));
        const vf3 center = centers_at(address_of(x, y) + part);
        const uint32_t lanes = (own & ~other) >> part & ALL_LANES, i = self->waiting;
        if (self->count > 1)
            scan->fringe_count += vi_append(scan->fringe + scan->fringe_count, offsets,
                                            (other & ~own) >> part & ALL_LANES);
        vi_append((void *)(self->packet.x + i), vi_of_bits(center.x), lanes);
        vi_append((void *)(self->packet.y + i), vi_of_bits(center.y), lanes);
        self->waiting += vi_append(self->offsets + i, offsets, lanes);
    }
}

static void scan_tile(triangle_scan *self) {
    const r3d_scissor within = self->tile.scissor;
    uint32_t rows[STRIP_BLOCKS] = {0}, blocks[TILE_BLOCKS + MAX_LANES], count = 0, shared = 0;
    for (uint32_t y = within.top & ~3u; y < within.bottom; y += 4)
        rows[y / 4] = 0x10001 * bits_between(4 * (int32_t)(within.top - y),
                                             4 * (int32_t)(within.bottom - y), BLOCK);
    find_masks(self);
    /* Most blocks of a large triangle are the same in both masks. */
    for (uint32_t x = 0; x < within.right; x += 4) {
        const vi columns =
            vi_set((int32_t)(bits_between(0, (int32_t)(within.right - x), 4) * 0x11111111));
        for (uint32_t row = 0; 4 * row < within.bottom; row += LANES) {
            const uint32_t first = x / 4 * STRIP_BLOCKS + row;
            const vi both =
                vi_and(vi_load(self->masks + first), vi_and(vi_load(rows + row), columns));
            const vi own = vi_low_bits(both, BLOCK), other = vi_shr(both, BLOCK);
            vi_store(self->masks + first, both);
            shared |= vm_bits(vi_lt(vi_set(0), vi_and(own, other)));
            count += vi_append(blocks + count, vi_add(vi_lane_numbers(), vi_set((int32_t)first)),
                               ~vm_bits(vi_eq(own, other)) & ALL_LANES);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t block = blocks[i], both = self->masks[block];
        list_pixels(self, block / STRIP_BLOCKS * 4, block % STRIP_BLOCKS * 4, both & 0xFFFF,
                    both >> BLOCK);
        if (self->waiting > R3D_ROW - BLOCK)
            put_down(self);
    }
    if (self->waiting)
        put_down(self);
    self->scan->overlaps |= shared != 0;
}

/* The pixel that is `margin` past this place, kept from `low` to `high`. */
static uint32_t pixel_within(float place, int32_t margin, uint32_t low, uint32_t high) {
    place += (float)margin;
    return place > (float)high ? high : place > (float)low ? (uint32_t)place : low;
}

void R3D_KERNEL(r3d_scan_triangle)(r3d_scan *scan, const r3d_paint *paint, uint32_t attributes,
                                   const r3d_vertex corners[3], const float *except) {
    float rows[R3D_ATTRIBUTE_COUNT * STRIDE + R3D_BATCH_VERTICES];
    float planes[R3D_ATTRIBUTE_COUNT][4 * LANES], *row = rows;
    for (uint32_t k = 0; k <= R3D_DEPTH || attributes >> k; k++) {
        if (k > R3D_DEPTH && !(attributes >> k & 1))
            continue;
        for (uint32_t i = 0; i < 3; i++)
            row[i] = row[3 + i] = corners[i].at[k];
        row += STRIDE;
    }
    triangle_scan self;
    self.count = 1;
    vi_store(self.keys, v_table_keys(vi_set(0x020100)));
    if (except) {
        for (size_t i = 0; i < 6; i++)
            rows[i % 2 * STRIDE + 3 + i / 2] = except[i];
        const double area = (double)(except[2] - except[0]) * (except[5] - except[1]) -
                            (double)(except[4] - except[0]) * (except[3] - except[1]);
        self.keys[1] = vi_first(v_table_keys(vi_set(area > 0 ? 0x050403 : 0x040503)));
        self.count += area != 0;
    }
    const r3d_batch batch = {.vertices = rows, .attributes = attributes, .stride = STRIDE};
    load_positions(&self.tables, &batch);
    R3D_KERNEL(r3d_load_attributes)(&self.tables, &batch);
    self.scan = scan;
    self.paint = paint;
    self.attributes = attributes;
    uint32_t plain[LANES];
    vi_store(plain, pack_color(fragment_color(NULL, 0, paint, R3D_HAS_POSITION), paint->opacity));
    self.plain_color = plain[0];
    self.waiting = 0;
    vi_fill(self.packet.records, R3D_ROW, 0);
    scan->fringe_count = 0;
    scan->overlaps = false;

    r3d_tile *tile = &self.tile;
    tile->list = scan->list;
    tile->samples = 1;
    tile->slopes = NULL;
    tile->planes = planes[0];
    tile->plane_size = 4 * LANES;
    /* Tiles start at the triangle's own top, so that rounding does not depend on the scissor's. */
    const r3d_scissor all = scan->scissor;
    const r3d_extremes across = r3d_extremes_of(corners, R3D_X),
                       down = r3d_extremes_of(corners, R3D_Y);
    const uint32_t right = pixel_within(across.high, 1 + scan->loose, all.left, all.right);
    const uint32_t bottom = pixel_within(down.high, 1 + scan->loose, all.top, all.bottom);
    for (tile->y = pixel_within(down.low, -scan->loose, 0, bottom); tile->y < bottom;
         tile->y += TILE) {
        for (tile->x = pixel_within(across.low, -scan->loose, all.left, right);
             tile->x < right && tile->y + TILE > all.top; tile->x += TILE) {
            tile->scissor = (r3d_scissor){0, all.top > tile->y ? all.top - tile->y : 0,
                                          right - tile->x < TILE ? right - tile->x : TILE,
                                          bottom - tile->y < TILE ? bottom - tile->y : TILE};
            scan_tile(&self);
        }
    }
}
