/* Kernel. */
#include "raster/interpolate.h"

#include "shade/light.h"

typedef struct interpolator {
    r3d_fragments rows;
    float weights[R3D_ROW], depth_steps[2][R3D_ROW];
} interpolator;

INLINE vf3 fetch_plane(const float *quads, const r3d_packet *packet, uint32_t i,
                       r3d_coherence coherence) {
    if (coherence == R3D_MANY_RECORDS)
        return vf_gather_quads(quads, packet->records + i);
    const vf3 first = vf3_of_quad(quads + packet->records[i]);
    if (coherence == R3D_ONE_RECORD)
        return first;
    const vf3 second = vf3_of_quad(quads + packet->seconds[i]);
    const vm is_second = vi_eq(vi_load(packet->records + i), vi_set((int32_t)packet->seconds[i]));
    return vf3_select(is_second, second, first);
}

INLINE void interpolate_depth(interpolator *self, const r3d_tile *tile, const r3d_packet *packet,
                              bool keeps_steps, r3d_coherence coherence) {
    const float *quads = tile->planes;
    const bool perspective = tile->list->view.perspective;
    for (uint32_t i = 0, count = packet->count; i < count; i += LANES) {
        const vf3 plane = fetch_plane(quads, packet, i, coherence);
        const vf depth = value_at(plane, vf_load(packet->x + i), vf_load(packet->y + i));
        vf_store(self->rows.at[R3D_DEPTH] + i, depth);
        vf_store(self->weights + i, weight_at(perspective, depth));
        if (keeps_steps) {
            vf_store(self->depth_steps[0] + i, perspective ? plane.y : vf_set(0));
            vf_store(self->depth_steps[1] + i, perspective ? plane.z : vf_set(0));
        }
    }
}

/* With `keeps_steps`, also its derivatives by x and y. */
INLINE void interpolate_row(interpolator *self, const float *quads, const r3d_packet *packet,
                            float *row, bool keeps_steps, float (*steps)[R3D_ROW],
                            r3d_coherence coherence) {
    for (uint32_t i = 0, count = packet->count; i < count; i += LANES) {
        const vf3 plane = fetch_plane(quads, packet, i, coherence);
        const vf weight = vf_load(self->weights + i);
        const vf value =
            attribute_at(plane, vf_load(packet->x + i), vf_load(packet->y + i), weight);
        vf_store(row + i, value);
        for (uint32_t axis = 0; keeps_steps && axis < 2; axis++)
            vf_store(steps[axis] + i,
                     vf_mul(vf_sub(axis ? plane.z : plane.y,
                                   vf_mul(value, vf_load(self->depth_steps[axis] + i))),
                            weight));
    }
}

INLINE void interpolate(interpolator *self, const r3d_tile *tile, const r3d_packet *packet,
                        uint32_t attributes, r3d_coherence coherence) {
    interpolate_depth(self, tile, packet, attributes & R3D_HAS_UV, coherence);
    uint32_t plane = 1;
    for (uint32_t left = attributes & ~(uint32_t)R3D_HAS_POSITION; left; left &= left - 1) {
        const uint32_t attribute = r3d_lowest_bit(left), set = attribute >= R3D_U2;
        const float *quads = planes_of(tile, plane++);
        float *row = self->rows.at[attribute];
        if (r3d_uv_bits(set) >> attribute & 1)
            interpolate_row(self, quads, packet, row, true,
                            self->rows.uv_steps[set][attribute - r3d_uv_attribute(set)], coherence);
        else
            interpolate_row(self, quads, packet, row, false, NULL, coherence);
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
    if (attributes != R3D_HAS_POSITION) {
        if (LANES == 1 || packet->coherence == R3D_ONE_RECORD)
            interpolate(&self, tile, packet, attributes, R3D_ONE_RECORD);
        else if (LANES > 4 && packet->coherence == R3D_TWO_RECORDS)
            interpolate(&self, tile, packet, attributes, R3D_TWO_RECORDS);
        else
            interpolate(&self, tile, packet, attributes, R3D_MANY_RECORDS);
    }
    if (attributes & R3D_HAS_NORMAL && r3d_needs_positions(view, paint->material))
        unproject(&self, tile, packet);
    R3D_KERNEL(r3d_shade)(&self.rows, packet->count, view, paint, attributes, packet->colors);
}
