/* Kernel. */
#include "scan.h"

#include "raster/interpolate.h"
#include "raster/records.h"
#include "raster/spans.h"
#include "triangle.h"

typedef struct triangle_scan {
    r3d_tile tile;
    batch_tables tables;
    r3d_packet packet;
    uint32_t offsets[R3D_ROW], waiting; /* of the packet's fragments, in the picture */
    uint32_t keys[MAX_LANES];
    const r3d_scan *scan;
    const r3d_paint *paint;
    uint32_t attributes;
} triangle_scan;

static void put_down(triangle_scan *self) {
    const r3d_paint *paint = self->paint;
    const bool blends = !self->scan->loose && paint->alpha != R3D_ALPHA_OPAQUE;
    const uint32_t count = self->waiting, inverted = self->scan->inverted;
    uint32_t *const pixels = self->scan->pixels, *const colors = self->packet.colors;
    self->packet.count = (count + LANES - 1) / LANES * LANES;
    R3D_KERNEL(r3d_shade_packet)(&self->tile, &self->packet, paint, self->attributes);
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

static void scan_tile(triangle_scan *self) {
    const r3d_tile *tile = &self->tile;
    const r3d_scan *scan = self->scan;
    span_table table;
    if (!R3D_KERNEL(r3d_find_spans)(&table, tile, &self->tables, self->keys, scan->loose))
        return;
    if (self->attributes != R3D_HAS_POSITION)
        R3D_KERNEL(r3d_store_records)(tile, &self->tables, self->keys, 1, 0);
    const vf top = vf_set((float)tile->scissor.top), right = vf_set((float)tile->scissor.right),
             bottom = vf_set((float)tile->scissor.bottom);
    const vi pitch = vi_set((int32_t)scan->pitch),
             origin = vi_set((int32_t)((tile->y - scan->scissor.top) * scan->pitch + tile->x -
                                       scan->scissor.left));
    span_walker walker;
    start_walker(&walker, &table, 0, 1);
    for (bool is_last = false; !is_last;) {
        for (is_last = next_span(&walker); walker.cell.at < walker.end; next_pixels(&walker)) {
            const vm inside =
                vm_and(vf_lt(walker.cell.x, right),
                       vm_and(vf_lt(top, walker.cell.y), vf_lt(walker.cell.y, bottom)));
            const uint32_t lanes = vm_bits(vm_but(inside, cell_misses(&walker.cell, 0))),
                           i = self->waiting;
            vf_store(self->packet.x + i, vf_compress(walker.cell.x, lanes));
            vf_store(self->packet.y + i, vf_compress(walker.cell.y, lanes));
            self->waiting += vi_append(
                self->offsets + i,
                vi_add(vi_mul(vi_of(walker.cell.y), pitch), vi_add(vi_of(walker.cell.x), origin)),
                lanes);
            if (self->waiting > R3D_ROW - LANES)
                put_down(self);
        }
    }
    if (self->waiting)
        put_down(self);
}

/* The pixel that is `margin` past this place, kept from `low` to `high`. */
static uint32_t pixel_within(float place, int32_t margin, uint32_t low, uint32_t high) {
    place += (float)margin;
    return place > (float)high ? high : place > (float)low ? (uint32_t)place : low;
}

void R3D_KERNEL(r3d_scan_triangle)(const r3d_scan *scan, const r3d_paint *paint,
                                   uint32_t attributes, const r3d_vertex corners[3]) {
    float rows[R3D_ATTRIBUTE_COUNT * 3 + R3D_BATCH_VERTICES];
    float planes[R3D_ATTRIBUTE_COUNT][4 * LANES], *row = rows;
    for (uint32_t k = 0; k <= R3D_DEPTH || attributes >> k; k++)
        for (uint32_t i = 0; i < 3 && (k <= R3D_DEPTH || attributes >> k & 1); i++)
            *row++ = corners[i].at[k];
    triangle_scan self;
    vi_store(self.keys, v_table_keys(vi_set(0x020100)));
    const r3d_batch batch = {.vertices = rows, .attributes = attributes, .stride = 3};
    load_positions(&self.tables, &batch);
    R3D_KERNEL(r3d_load_attributes)(&self.tables, &batch);
    self.scan = scan;
    self.paint = paint;
    self.attributes = attributes;
    self.waiting = 0;
    vi_fill(self.packet.records, R3D_ROW, 0);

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
