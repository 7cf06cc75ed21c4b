/* Kernel. */
#include "scan.h"

#include "raster/blocks.h"
#include "raster/interpolate.h"
#include "triangle.h"

#include <stdlib.h>

enum { STRIDE = 6 };

typedef struct triangle_scan {
    r3d_tile tile;
    batch_tables tables;
    r3d_packet packet;
    uint32_t places[R3D_ROW / LANES]; /* of the packet's vectors: lanes << 16 | address */
    uint32_t masks[TILE_BLOCKS];      /* a bit per pixel: the triangle's, then `except`'s */
    uint32_t words[MAX_LANES], count;
    r3d_scan *scan;
    const r3d_paint *paint;
    uint32_t attributes;
} triangle_scan;

INLINE uint32_t *pixel_at(const triangle_scan *self, uint32_t address) {
    const r3d_scan *scan = self->scan;
    const ptrdiff_t x = self->tile.x + address / STRIP * 4 + address % 4;
    const ptrdiff_t y = self->tile.y + address % STRIP / 4;
    return scan->pixels + (y - scan->scissor.top) * (ptrdiff_t)scan->pitch +
           (x - scan->scissor.left);
}

/* Between a vector at this address and the picture, for the lanes whose bits are set. */
INLINE void copy_lanes(const triangle_scan *self, uint32_t address, uint32_t lanes,
                       uint32_t *vector, bool outwards) {
    const uint32_t inverted = self->scan->inverted;
    const size_t pitch = self->scan->pitch;
    uint32_t *const first = pixel_at(self, address);
    for (uint32_t i = 0; outwards && i < LANES; i++)
        vector[i] ^= inverted;
    for (size_t i = 0; lanes == ALL_LANES && i < LANES; i += 4)
        memcpy(outwards ? first + i / 4 * pitch : vector + i,
               outwards ? vector + i : first + i / 4 * pitch, 4 * (LANES < 4 ? LANES : 4));
    for (lanes = lanes == ALL_LANES ? 0 : lanes; lanes; lanes &= lanes - 1) {
        const uint32_t i = r3d_lowest_bit(lanes);
        uint32_t *pixel = first + i / 4 * pitch + i % 4;
        *(outwards ? pixel : vector + i) = outwards ? vector[i] : *pixel;
    }
    for (uint32_t i = 0; !outwards && i < LANES; i++)
        vector[i] ^= inverted;
}

static void put_down(triangle_scan *self) {
    const r3d_paint *paint = self->paint;
    const bool blends = !self->scan->loose && paint->alpha != R3D_ALPHA_OPAQUE;
    R3D_KERNEL(r3d_shade_packet)(&self->tile, &self->packet, paint, self->attributes);
    for (uint32_t i = 0; i < self->packet.count; i += LANES) {
        const uint32_t address = self->places[i / LANES] & 0xFFFF,
                       lanes = self->places[i / LANES] >> 16;
        uint32_t colors[LANES] = {0};
        const vi color = swap_red_and_blue(vi_load(self->packet.colors + i));
        if (blends)
            copy_lanes(self, address, lanes, colors, false);
        vi_store(colors, blends ? over(color, vi_load(colors)) : color);
        copy_lanes(self, address, lanes, colors, true);
    }
    self->packet.count = 0;
}

static void find_masks(triangle_scan *self) {
    r3d_tile *tile = &self->tile;
    memset(self->masks, 0, (tile->scissor.right + 3) / 4 * sizeof self->masks[0] * (TILE / 4));
    for (uint32_t first = 0; first < self->count; first += LANES) {
        v_triangles t = set_up(tile, &self->tables, self->words, first, self->count);
        const vi margin = vi_set(self->scan->loose);
        t.left = vi_sub(t.left, margin);
        t.top = vi_sub(t.top, margin);
        t.right = vi_add(t.right, margin);
        t.bottom = vi_add(t.bottom, margin);
        uint32_t lanes = vm_bits(vm_and(trim_boxes(tile, &t), vm_live(first, self->count)));
        block_list list;
        start_blocks(&list, tile, &t);
        for (uint32_t k = 0; self->scan->loose && k < 3; k++)
            list.start[k][0] += abs(list.a[k][0]) + abs(list.b[k][0]);
        if (first == 0)
            store_records(tile, &self->tables, &t);
        while (lanes) {
            lanes = list_blocks(&list, lanes);
            for (uint32_t n = 0; n < list.count; n++) {
                uint32_t mask = 0;
                for (uint32_t part = 0; part < BLOCK; part += LANES)
                    mask |= vm_bits(block_coverage(&list, n, 0, part)) << part;
                self->masks[block_address(&list, n) / BLOCK] |=
                    mask << BLOCK * (first + triangle_of(&list, n));
            }
        }
    }
}

/* The bits from `from` up to `to`, as far as those lie from 0 up to `most`. */
INLINE uint32_t bits_between(int32_t from, int32_t to, int32_t most) {
    return ((1u << (to < most ? to : most)) - 1) & ~((1u << (from > 0 ? from : 0)) - 1);
}

static void paint_block(triangle_scan *self, uint32_t address, uint32_t own, uint32_t other) {
    r3d_scan *scan = self->scan;
    r3d_packet *packet = &self->packet;
    scan->overlaps |= (own & other) != 0;
    for (uint32_t left = other & ~own; left; left &= left - 1) {
        uint32_t *place = pixel_at(self, address + r3d_lowest_bit(left));
        scan->fringe[scan->fringe_count++] = (r3d_saved_pixel){place, *place};
    }
    for (uint32_t part = 0; part < BLOCK; part += LANES) {
        const uint32_t lanes = (own & ~other) >> part & ALL_LANES, i = packet->count;
        const vf3 center = centers_at(address + part);
        vf_store(packet->x + i, center.x);
        vf_store(packet->y + i, center.y);
        packet->records[i] = 0;
        self->places[i / LANES] = lanes << 16 | (address + part);
        packet->count += lanes ? LANES : 0;
    }
    if (packet->count > R3D_ROW - BLOCK)
        put_down(self);
}

static void scan_tile(triangle_scan *self) {
    const r3d_scissor within = self->tile.scissor;
    find_masks(self);
    for (uint32_t y = within.top & ~3u; y < within.bottom; y += 4) {
        const uint32_t rows =
            bits_between(4 * (int32_t)(within.top - y), 4 * (int32_t)(within.bottom - y), BLOCK);
        for (uint32_t x = 0; x < within.right; x += 4) {
            const uint32_t address = address_of(x, y), both = self->masks[address / BLOCK];
            const uint32_t seen = rows & bits_between(0, (int32_t)(within.right - x), 4) * 0x1111;
            if ((both ^ both >> BLOCK) & seen)
                paint_block(self, address, both & seen, both >> BLOCK & seen);
            else
                self->scan->overlaps |= (both & seen) != 0;
        }
    }
    if (self->packet.count)
        put_down(self);
}

/* The pixel that is `margin` past this place, kept from `low` to `high`. */
static uint32_t pixel_within(float place, int32_t margin, uint32_t low, uint32_t high) {
    place += (float)margin;
    return place > (float)high ? high : place > (float)low ? (uint32_t)place : low;
}

void R3D_KERNEL(r3d_scan_triangle)(r3d_scan *scan, const r3d_paint *paint, uint32_t attributes,
                                   const r3d_vertex corners[3], const float *except) {
    float rows[R3D_ATTRIBUTE_COUNT * STRIDE + R3D_BATCH_VERTICES] = {0};
    float planes[R3D_ATTRIBUTE_COUNT][4 * LANES], *row = rows;
    for (uint32_t left = attributes; left; left &= left - 1, row += STRIDE)
        for (uint32_t i = 0; i < 3; i++)
            row[i] = row[3 + i] = corners[i].at[r3d_lowest_bit(left)];
    triangle_scan self;
    self.count = 1;
    self.words[0] = 0x020100;
    if (except) {
        for (size_t i = 0; i < 6; i++)
            rows[i % 2 * STRIDE + 3 + i / 2] = except[i];
        const double area = (double)(except[2] - except[0]) * (except[5] - except[1]) -
                            (double)(except[4] - except[0]) * (except[3] - except[1]);
        self.words[1] = area > 0 ? 0x050403 : 0x040503;
        self.count += area != 0;
    }
    const r3d_batch batch = {.vertices = rows, .attributes = attributes, .stride = STRIDE};
    load_positions(&self.tables, &batch);
    load_rest(&self.tables, &batch);
    self.scan = scan;
    self.paint = paint;
    self.attributes = attributes;
    self.packet.count = 0;
    self.packet.coherence = R3D_ONE_RECORD;
    scan->fringe_count = 0;
    scan->overlaps = false;

    r3d_tile *tile = &self.tile;
    tile->list = scan->list;
    tile->samples = 1;
    tile->slopes = NULL;
    tile->planes = planes[0];
    tile->plane_size = 4 * LANES;
    tile->record_count = 0;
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
