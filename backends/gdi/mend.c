/* Kernel. */
#include "mend.h"

#include "raster/interpolate.h"
#include "raster/records.h"
#include "raster/spans.h"

enum {
    /* Rounding moves each of three edges over at most two pixels for each that it runs along. */
    MOST_PIXELS = R3D_MEND_PARTS * 3 * 2 * (TILE + 2) + MAX_LANES,
    PART_SHIFT = 12,
    KEYS = R3D_MEND_PARTS + MAX_LANES
};

typedef struct mender {
    r3d_tile tile;
    batch_tables tables;
    uint32_t keys[2][KEYS]; /* of the true triangles, and of GDI's */
    uint32_t missed[MOST_PIXELS], strays[MOST_PIXELS];
    uint32_t fragments[MOST_PIXELS]; /* of the missed pixels: part << PART_SHIFT | address */
    uint32_t missed_count, stray_count;
} mender;

/* Gives both tables the spans that hold either's, so that two walkers keep in step. All start in
 * the first strip, since a square starts no farther left than its triangle. */
static void join_spans(span_table tables[2]) {
    const vi zero = vi_set(0), strips[2] = {vi_load(tables[0].strips), vi_load(tables[1].strips)};
    const vi most = vi_max(strips[0], strips[1]);
    for (int32_t i = 0, count = vi_greatest(most); i < count; i++) {
        vi top = vi_set(TILE), end = zero;
        for (uint32_t k = 0; k < 2; k++) {
            const vi span =
                vi_select(vi_lt(vi_set(i), strips[k]), vi_load(tables[k].spans[i]), zero);
            top = vi_select(vi_eq(span, zero), top, vi_min(top, vi_low_bits(span, 16)));
            end = vi_max(end, vi_shr(span, 16));
        }
        for (uint32_t k = 0; k < 2; k++)
            vi_store(tables[k].spans[i], vi_or(top, vi_shl(end, 16)));
    }
    for (uint32_t k = 0; k < 2; k++) {
        vi_store(tables[k].left, zero);
        vi_store(tables[k].strips, most);
    }
}

/* Lists the pixels that only one of the part's two triangles covers, and returns whether both cover
 * any. */
INLINE bool compare(mender *self, const span_table spans[2], const r3d_mend_group *group,
                    uint32_t part, bool is_smooth) {
    span_walker own, gdi;
    start_walker(&own, &spans[0], part % LANES, 1);
    start_walker(&gdi, &spans[1], part % LANES, 1);
    const vf width = vf_set(group->widths[part]), height = vf_set(group->heights[part]);
    const vi origin = vi_set((int32_t)group->origins[part]), pitch = vi_set((int32_t)group->pitch);
    uint32_t missed = self->missed_count, strays = self->stray_count, shared = 0;
    for (bool is_last = false; !is_last;) {
        next_span(&gdi);
        for (is_last = next_span(&own); own.cell.at < own.end;
             next_pixels(&own), next_pixels(&gdi)) {
            const uint32_t inside =
                vm_bits(vm_and(vf_lt(own.cell.x, width), vf_lt(own.cell.y, height)));
            const uint32_t wanted = inside & ~vm_bits(cell_misses(&own.cell, 0)),
                           painted = inside & ~vm_bits(cell_misses(&gdi.cell, 0));
            const vi places =
                vi_add(vi_mul(vi_of(own.cell.y), pitch), vi_add(vi_of(own.cell.x), origin));
            shared |= wanted & painted;
            if (is_smooth)
                vi_append(
                    self->fragments + missed,
                    vi_add(vi_lane_numbers(), vi_set((int32_t)(part << PART_SHIFT | own.cell.at))),
                    wanted & ~painted);
            missed += vi_append(self->missed + missed, places, wanted & ~painted);
            strays += vi_append(self->strays + strays, places, painted & ~wanted);
        }
    }
    self->missed_count = missed;
    self->stray_count = strays;
    return shared != 0;
}

/* `colors` has room to the end of a vector. */
static void shade_missed(mender *self, const r3d_batch *batch, uint32_t parts, uint32_t *colors) {
    static const r3d_paint opaque = {.name = "", .opacity = 1, .material = &r3d_empty_material};
    float planes[4][4 * KEYS];
    self->tile.planes = planes[0];
    self->tile.plane_size = 4 * KEYS;
    R3D_KERNEL(r3d_load_attributes)(&self->tables, batch);
    R3D_KERNEL(r3d_store_records)(&self->tile, &self->tables, self->keys[0], parts, 0);
    vi_store(self->fragments + self->missed_count, vi_set(0));
    for (uint32_t first = 0; first < self->missed_count; first += R3D_ROW) {
        r3d_packet packet;
        uint32_t i = 0;
        for (; i < R3D_ROW && first + i < self->missed_count; i += LANES) {
            const vi fragments = vi_load(self->fragments + first + i);
            vi_store(packet.records + i, vi_shl(vi_shr(fragments, PART_SHIFT), 2));
            vf_store(packet.x + i, vf_add(vf_of(vi_column_of(fragments)), vf_set(0.5f)));
            vf_store(packet.y + i, vf_add(vf_of(vi_row_of(fragments)), vf_set(0.5f)));
        }
        packet.count = i;
        R3D_KERNEL(r3d_shade_packet)(&self->tile, &packet, &opaque, batch->attributes);
        for (i = 0; i < packet.count; i += LANES)
            vi_store(colors + first + i, swap_red_and_blue(vi_load(packet.colors + i)));
    }
}

static void start(mender *self, const r3d_draw_list *list, const r3d_batch *batch, uint32_t parts) {
    r3d_tile *tile = &self->tile;
    tile->list = list;
    tile->x = tile->y = 0;
    tile->samples = 1;
    tile->slopes = NULL;
    tile->scissor = (r3d_scissor){0, 0, TILE, TILE};
    load_positions(&self->tables, batch);
    for (uint32_t first = 0; first < parts; first += LANES) {
        const vi part =
            vi_min(vi_add(vi_lane_numbers(), vi_set((int32_t)first)), vi_set((int32_t)parts - 1));
        const vi words = vi_add(vi_mul(part, vi_set(0x030303)), vi_set(0x020100));
        vi_store(self->keys[0] + first, v_table_keys(words));
        vi_store(self->keys[1] + first,
                 v_table_keys(vi_add(words, vi_set(R3D_MEND_CORNERS * 0x010101))));
    }
    self->missed_count = self->stray_count = 0;
}

bool R3D_KERNEL(r3d_mend)(const r3d_mend_group *group, const r3d_draw_list *list,
                          r3d_cursor *cursor, r3d_mending *mendings) {
    const r3d_batch batch = {.vertices = group->rows[0],
                             .attributes = R3D_HAS_POSITION | R3D_HAS_COLOR,
                             .stride = 2 * R3D_MEND_CORNERS};
    mender self;
    span_table spans[2];
    start(&self, list, &batch, group->count);
    for (uint32_t part = 0; part < group->count; part++) {
        for (uint32_t k = 0; k < 2 && part % LANES == 0; k++)
            if (!R3D_KERNEL(r3d_find_spans)(&spans[k], &self.tile, &self.tables,
                                            self.keys[k] + part, 0))
                vi_store(spans[k].strips, vi_set(0));
        if (part % LANES == 0)
            join_spans(spans);
        const uint32_t missed = self.missed_count, strays = self.stray_count;
        mendings[part].overlaps =
            spans[0].strips[part % LANES] && compare(&self, spans, group, part, group->is_smooth);
        mendings[part].missed_count = (uint16_t)(self.missed_count - missed);
        mendings[part].stray_count = (uint16_t)(self.stray_count - strays);
    }

    const size_t color_count = group->is_smooth ? self.missed_count + LANES : 0;
    uint32_t *missed = r3d_cursor_alloc(
        cursor, (self.missed_count + self.stray_count + color_count) * sizeof *missed);
    if (!missed)
        return false;
    uint32_t *strays = missed + self.missed_count, *colors = strays + self.stray_count;
    memcpy(missed, self.missed, self.missed_count * sizeof *missed);
    memcpy(strays, self.strays, self.stray_count * sizeof *strays);
    if (group->is_smooth)
        shade_missed(&self, &batch, group->count, colors);
    for (r3d_mending *mending = mendings; mending < mendings + group->count; mending++) {
        mending->missed = missed;
        mending->strays = strays;
        mending->colors = colors;
        missed += mending->missed_count;
        strays += mending->stray_count;
        colors += group->is_smooth ? mending->missed_count : 0;
    }
    return true;
}
