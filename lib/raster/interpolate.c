/* Kernel. */
#include "raster/interpolate.h"

#include "shade/light.h"

typedef struct interpolator {
    r3d_fragments rows;
    float weights[R3D_ROW];
    /* The planes to evaluate and the rows that they go to: first the UV sets, and then the rest. */
    struct {
        const float *quads;
        float *row, (*steps)[R3D_ROW];
    } tasks[R3D_ATTRIBUTE_COUNT];
    uint32_t uv_count, count;
} interpolator;

/* How many triangles a vector of fragments lies on. The fewer, the cheaper their planes are to
 * fetch. Two are those of its first and last lanes. */
typedef enum coherence { ONE_RECORD, TWO_RECORDS, MANY_RECORDS } coherence;

INLINE vf3 fetch_plane(const float *quads, const uint32_t *records, vm is_first, coherence spread) {
    if (spread == MANY_RECORDS)
        return vf_gather_quads(quads, records);
    const vf3 first = vf3_of_quad(quads + records[0]);
    return spread == ONE_RECORD
               ? first
               : vf3_select(is_first, first, vf3_of_quad(quads + records[LANES - 1]));
}

INLINE void interpolate_vector(interpolator *self, const float *depths, bool perspective,
                               const r3d_packet *packet, uint32_t i, vm is_first,
                               coherence spread) {
    uint32_t records[LANES];
    for (uint32_t k = 0; k < LANES; k++)
        records[k] = packet->records[i + k];
    const vf x = vf_load(packet->x + i), y = vf_load(packet->y + i);
    const vf3 depth_plane = fetch_plane(depths, records, is_first, spread);
    const vf depth = value_at(depth_plane, x, y), weight = weight_at(perspective, depth);
    const vf depth_steps[2] = {perspective ? depth_plane.y : vf_set(0),
                               perspective ? depth_plane.z : vf_set(0)};
    vf_store(self->rows.at[R3D_DEPTH] + i, depth);
    vf_store(self->weights + i, weight);
    uint32_t n = 0;
    for (; n < self->uv_count; n++) {
        const vf3 plane = fetch_plane(self->tasks[n].quads, records, is_first, spread);
        const vf value = attribute_at(plane, x, y, weight);
        float(*const steps)[R3D_ROW] = self->tasks[n].steps;
        vf_store(self->tasks[n].row + i, value);
        vf_store(steps[0] + i, vf_mul(vf_sub(plane.y, vf_mul(value, depth_steps[0])), weight));
        vf_store(steps[1] + i, vf_mul(vf_sub(plane.z, vf_mul(value, depth_steps[1])), weight));
    }
    for (; n < self->count; n++)
        vf_store(self->tasks[n].row + i,
                 attribute_at(fetch_plane(self->tasks[n].quads, records, is_first, spread), x, y,
                              weight));
}

INLINE void list_tasks(interpolator *self, const r3d_tile *tile, uint32_t attributes) {
    const uint32_t uvs = attributes & (R3D_HAS_UV | R3D_HAS_UV2);
    uint32_t next_uv = 0, next = self->uv_count = r3d_count_bits(uvs), plane = 1;
    for (uint32_t left = attributes & ~(uint32_t)R3D_HAS_POSITION; left; left &= left - 1) {
        const uint32_t attribute = r3d_lowest_bit(left), set = attribute >= R3D_U2;
        const uint32_t n = uvs >> attribute & 1 ? next_uv++ : next++;
        self->tasks[n].quads = planes_of(tile, plane++);
        self->tasks[n].row = self->rows.at[attribute];
        self->tasks[n].steps = self->rows.uv_steps[set][(attribute - r3d_uv_attribute(set)) % 2];
    }
    self->count = next;
}

static void interpolate(interpolator *self, const r3d_tile *tile, const r3d_packet *packet,
                        uint32_t attributes) {
    const float *const depths = tile->planes;
    const bool perspective = tile->list->view.perspective;
    list_tasks(self, tile, attributes);
    for (uint32_t i = 0, count = packet->count; i < count; i += LANES) {
        const vi records = vi_load(packet->records + i);
        const vm is_first = vi_eq(records, vi_set((int32_t)packet->records[i])),
                 is_last = vi_eq(records, vi_set((int32_t)packet->records[i + LANES - 1]));
        if (vm_bits(is_first) == ALL_LANES)
            interpolate_vector(self, depths, perspective, packet, i, is_first, ONE_RECORD);
        else if (LANES > 8 && vm_bits(vm_or(is_first, is_last)) == ALL_LANES)
            interpolate_vector(self, depths, perspective, packet, i, is_first, TWO_RECORDS);
        else if (LANES > 1)
            interpolate_vector(self, depths, perspective, packet, i, is_first, MANY_RECORDS);
    }
}

/* Replaces the depths by positions in the camera's frame. */
static void unproject(interpolator *self, const r3d_tile *tile, const r3d_packet *packet) {
    const r3d_view *view = &tile->list->view;
    const bool perspective = view->perspective, needs_distance = r3d_has_point_light(view);
    const float size = vf_first(depth_per_pixel(view, vf_set(1)));
    const vf middle_x = vf_set((float)tile->pass->width / 2 - (float)tile->x);
    const vf middle_y = vf_set((float)tile->pass->height / 2 - (float)tile->y);
    const vf at_eye = vf_set(view->depth_offset / view->depth_scale);
    for (uint32_t i = 0, count = packet->count; i < count; i += LANES) {
        const vf depth = vf_load(self->rows.at[R3D_DEPTH] + i);
        const vf3 ray = {vf_scale(vf_sub(vf_load(packet->x + i), middle_x), size),
                         vf_scale(vf_sub(middle_y, vf_load(packet->y + i)), size),
                         perspective ? vf_set(-1) : vf_sub(depth, at_eye)};
        vf3_store(self->rows.at[R3D_X] + i, R3D_ROW,
                  needs_distance ? vf3_scale(ray, vf_load(self->weights + i)) : ray);
    }
}

void R3D_KERNEL(r3d_shade_packet)(const r3d_tile *tile, r3d_packet *packet, const r3d_paint *paint,
                                  uint32_t attributes) {
    const r3d_view *view = &tile->list->view;
    interpolator self;
    if (attributes != R3D_HAS_POSITION)
        interpolate(&self, tile, packet, attributes);
    if (attributes & R3D_HAS_NORMAL && r3d_needs_positions(view, paint->material))
        unproject(&self, tile, packet);
    R3D_KERNEL(r3d_shade)(&self.rows, packet->count, view, paint, attributes, packet->colors);
}
