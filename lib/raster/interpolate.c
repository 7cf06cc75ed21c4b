/* Kernel. */
#include "raster/interpolate.h"

#include "shade/light.h"

/* How many triangles a vector of fragments lies on. The fewer, the cheaper their planes are to
 * fetch. Two are those of its first and last lanes, and only the widest vectors gain by them. */
typedef enum coherence { ONE_RECORD, TWO_RECORDS, MANY_RECORDS } coherence;

/* A vector of fragments, on its way through the planes of their records. */
typedef struct v_fragments {
    const float *quads; /* of the next plane */
    size_t plane_size;
    const uint32_t *records;
    coherence spread;
    vm is_first;
    vf x, y, weight, depth_steps[2];
} v_fragments;

INLINE vf3 next_plane(v_fragments *at) {
    const float *const quads = at->quads;
    at->quads += at->plane_size;
    if (at->spread == MANY_RECORDS)
        return vf_gather_quads(quads, at->records);
    const vf3 first = vf3_of_quad(quads + at->records[0]);
    return at->spread == ONE_RECORD
               ? first
               : vf3_select(at->is_first, first, vf3_of_quad(quads + at->records[LANES - 1]));
}

INLINE void interpolate_depth(v_fragments *at, r3d_fragments *rows, size_t i, bool perspective) {
    const vf3 plane = next_plane(at);
    const vf depth = value_at(plane, at->x, at->y);
    at->weight = weight_at(perspective, depth);
    at->depth_steps[0] = perspective ? plane.y : vf_set(0);
    at->depth_steps[1] = perspective ? plane.z : vf_set(0);
    vf_store(rows->at[R3D_DEPTH] + i, perspective ? at->weight : depth);
}

INLINE void interpolate_uvs(v_fragments *at, r3d_fragments *rows, size_t i, uint32_t set) {
    ROLLED
    for (uint32_t k = 0; k < 2; k++) {
        const vf3 plane = next_plane(at);
        const vf value = attribute_at(plane, at->x, at->y, at->weight);
        vf_store(rows->at[r3d_uv_attribute(set) + k] + i, value);
        for (uint32_t axis = 0; axis < 2; axis++)
            vf_store(rows->uv_steps[set][k][axis] + i,
                     vf_mul(vf_sub(axis ? plane.z : plane.y, vf_mul(value, at->depth_steps[axis])),
                            at->weight));
    }
}

/* The row of normals as it is filled. */
typedef struct normal_list {
    size_t count;
    bool may_share;
    uint32_t flat_record; /* whose normals the last vector holds, or UINT32_MAX */
} normal_list;

INLINE void interpolate_normals(v_fragments *at, r3d_fragments *rows, size_t i, normal_list *list) {
    const uint32_t record = at->spread == ONE_RECORD ? at->records[0] : UINT32_MAX;
    if (at->spread == ONE_RECORD && record == list->flat_record) {
        at->quads += 3 * at->plane_size;
    } else {
        const bool is_flat =
            at->spread == ONE_RECORD && (list->may_share & (at->quads[record + 3] > 0));
        list->flat_record = is_flat ? record : UINT32_MAX;
        ROLLED
        for (size_t k = 0; k < 3; k++)
            vf_store(rows->at[R3D_NORMAL_X + k] + list->count,
                     value_at(next_plane(at), at->x, at->y));
        list->count += LANES;
    }
    rows->normal_of[i] = (uint8_t)(list->count - LANES);
}

enum { LIT = R3D_HAS_POSITION | R3D_HAS_NORMAL, TEXTURED = LIT | R3D_HAS_UV };

/* Of any attributes. */
INLINE void interpolate_sets(v_fragments *at, r3d_fragments *rows, size_t i, uint32_t attributes,
                             normal_list *normals) {
    if (attributes & R3D_HAS_FACE_COLOR) {
        vf3_store(rows->at[R3D_RED] + i, R3D_ROW, next_plane(at));
        at->quads += 2 * at->plane_size;
    } else if (attributes & R3D_HAS_COLOR) {
        ROLLED
        for (size_t k = R3D_RED; k <= R3D_BLUE; k++)
            vf_store(rows->at[k] + i, attribute_at(next_plane(at), at->x, at->y, at->weight));
    }
    attributes &= ~(uint32_t)(R3D_HAS_FACE_COLOR | R3D_HAS_COLOR);
    const uint32_t later_rows = 1 << R3D_V | 1 << R3D_V2 | 1 << R3D_NORMAL_Y | 1 << R3D_NORMAL_Z;
    for (uint32_t left = attributes & ~(R3D_HAS_POSITION | later_rows); left; left &= left - 1) {
        const uint32_t first = r3d_lowest_bit(left);
        if (first == R3D_NORMAL_X)
            interpolate_normals(at, rows, i, normals);
        else if (first == R3D_U || first == R3D_U2)
            interpolate_uvs(at, rows, i, first == R3D_U2);
        else
            vf_store(rows->at[first] + i, attribute_at(next_plane(at), at->x, at->y, at->weight));
    }
}

INLINE void interpolate_vector(r3d_fragments *rows, v_fragments at, size_t i, uint32_t attributes,
                               bool is_textured, bool needs_depth, bool perspective,
                               normal_list *normals, coherence spread) {
    at.spread = spread;
    if (is_textured || needs_depth)
        interpolate_depth(&at, rows, i, perspective);
    else
        at.quads += at.plane_size;
    if (is_textured) {
        interpolate_uvs(&at, rows, i, 0);
        interpolate_normals(&at, rows, i, normals);
    } else {
        interpolate_sets(&at, rows, i, attributes, normals);
    }
}

INLINE void interpolate(r3d_fragments *restrict rows, const r3d_tile *tile,
                        const r3d_packet *restrict packet, uint32_t attributes, bool is_textured,
                        bool light_varies, bool shares_normals) {
    const bool perspective = is_textured || tile->list->view.perspective;
    const float *const planes = tile->planes;
    const size_t plane_size = tile->plane_size;
    /* A normal's length is of no account, so it needs no perspective. */
    const bool needs_depth = attributes != LIT || light_varies;
    normal_list normals = {0, shares_normals, UINT32_MAX};
    for (size_t i = 0, count = packet->count; i < count; i += LANES) {
        const uint32_t *const own = packet->records + i;
        const vi records = vi_load(own);
        v_fragments at = {planes,
                          plane_size,
                          own,
                          .is_first = vi_eq(records, vi_set((int32_t)own[0])),
                          .x = vf_load(packet->x + i),
                          .y = vf_load(packet->y + i)};
        if (LANES == 1 || vm_bits(at.is_first) == ALL_LANES)
            interpolate_vector(rows, at, i, attributes, is_textured, needs_depth, perspective,
                               &normals, ONE_RECORD);
        else if (LANES > 8 && (is_textured || attributes == LIT) &&
                 vm_bits(vm_or(at.is_first, vi_eq(records, vi_set((int32_t)own[LANES - 1])))) ==
                     ALL_LANES)
            interpolate_vector(rows, at, i, LIT, is_textured, needs_depth, perspective, &normals,
                               TWO_RECORDS);
        else
            interpolate_vector(rows, at, i, attributes, is_textured, needs_depth, perspective,
                               &normals, MANY_RECORDS);
    }
    rows->normal_count = (uint32_t)normals.count;
}

/* In perspective, its z is -1. `size` is a pixel's. */
INLINE vf3 ray_through(const r3d_tile *tile, const r3d_packet *packet, size_t i, vf size) {
    const vf middle_x = vf_set((float)tile->pass->width / 2 - (float)tile->x);
    const vf middle_y = vf_set((float)tile->pass->height / 2 - (float)tile->y);
    return (vf3){vf_mul(vf_sub(vf_load(packet->x + i), middle_x), size),
                 vf_mul(vf_sub(middle_y, vf_load(packet->y + i)), size), vf_set(-1)};
}

/* Positions in the camera's frame, or under an even light their directions. The row of depths has
 * distances if they are in perspective, and is overwritten. */
static void unproject(r3d_fragments *restrict rows, const r3d_tile *tile,
                      const r3d_packet *restrict packet, bool light_varies) {
    const r3d_view *view = &tile->list->view;
    const bool perspective = view->perspective;
    const vf size = depth_per_pixel(view, vf_set(1));
    const vf at_eye = vf_set(view->depth_offset / view->depth_scale);
    for (size_t i = 0, count = packet->count; i < count; i += LANES) {
        const vf depth = light_varies ? vf_load(rows->at[R3D_DEPTH] + i) : vf_set(1);
        vf3 ray = ray_through(tile, packet, i, size);
        ray.z = perspective ? ray.z : vf_sub(depth, at_eye);
        vf3_store(rows->at[R3D_X] + i, R3D_ROW,
                  perspective && light_varies ? vf3_scale(ray, depth) : ray);
    }
}

/* A step is a pixel across the screen, and as far along the line of sight as the plane rises. */
static void find_position_steps(r3d_fragments *restrict rows, const r3d_tile *tile,
                                const r3d_packet *restrict packet) {
    const r3d_view *view = &tile->list->view;
    const vf size = depth_per_pixel(view, vf_set(1));
    for (size_t i = 0, count = packet->count; i < count; i += LANES) {
        const vf3 plane = vf_gather_quads(tile->planes, packet->records + i);
        const vf3 back = view->perspective
                             ? vf3_scale(ray_through(tile, packet, i, size),
                                         vf_sub(vf_set(0), vf_load(rows->at[R3D_DEPTH] + i)))
                             : vf3_set(0, 0, 1);
        const vf scale = vf_div(vf_set(1), size);
        vf3_store(rows->position_steps[0][0] + i, R3D_ROW,
                  vf3_mad(back, vf_mul(plane.y, scale), vf3_set(1, 0, 0)));
        vf3_store(rows->position_steps[1][0] + i, R3D_ROW,
                  vf3_mad(back, vf_mul(plane.z, scale), vf3_set(0, -1, 0)));
    }
}

void R3D_KERNEL(r3d_shade_packet)(const r3d_tile *tile, r3d_packet *packet, const r3d_paint *paint,
                                  uint32_t attributes) {
    const r3d_view *view = &tile->list->view;
    const bool light_varies = r3d_light_varies(view);
    const bool shares_normals = r3d_may_share_normals(paint->material, light_varies);
    r3d_fragments rows;
    /* What is textured, lit and in perspective has its constants folded in. */
    if (LANES > 4 && attributes == TEXTURED && view->perspective)
        interpolate(&rows, tile, packet, attributes, true, light_varies, shares_normals);
    else if (attributes != R3D_HAS_POSITION)
        interpolate(&rows, tile, packet, attributes, false, light_varies, shares_normals);
    if ((attributes & (R3D_HAS_UV | R3D_HAS_TANGENT)) == R3D_HAS_UV &&
        r3d_has_normal_map(paint->material))
        find_position_steps(&rows, tile, packet);
    if (attributes & R3D_HAS_NORMAL && r3d_needs_positions(view, paint->material))
        unproject(&rows, tile, packet, light_varies);
    R3D_KERNEL(r3d_shade)
    (&rows, packet->count, view, paint, attributes & ~(uint32_t)R3D_HAS_FACE_COLOR, packet->colors);
}
