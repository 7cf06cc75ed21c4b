#include "frame/cull.h"

#include "base/matrix.h"
#include "scene/check.h"

/* What is on top has depths above all others: so many times its own in perspective, where that is
 * exact and moves nothing on screen, and otherwise so much more. */
#define TOP_FACTOR 16777216.0
#define TOP_STEP 4.0

static void set_matrices(r3d_placement *placement, const r3d_mat4 *place) {
    for (uint32_t row = 0; row < 3; row++) {
        const double *m = place->m + row, scale = placement->clip_scales[row];
        const double entries[4] = {m[0], m[4], m[8], m[12]};
        const double offset = row == 2 ? placement->depth_offset : 0;
        const double moved[4] = {m[0], m[4], m[8], m[12] + offset};
        for (uint32_t i = 0; i < 4; i++) {
            placement->exact_clip[row][i] = moved[i] * scale;
            placement->clip[row][i] = (float)placement->exact_clip[row][i];
            placement->camera[row][i] = (float)(entries[i] * placement->per_unit);
        }
    }
}

static void set_planes(r3d_placement *placement) {
    for (uint32_t k = 0; k < 4; k++) {
        const double x = placement->exact_clip[0][k], y = placement->exact_clip[1][k],
                     depth = placement->exact_clip[2][k], w = k == 3;
        for (uint32_t i = 0; i < R3D_PLANE_ROW; i++)
            placement->planes[k][i] =
                (float)(placement->plane_rows[0][i] * x + placement->plane_rows[1][i] * y +
                        placement->plane_rows[2][i] * depth + placement->plane_rows[3][i] * w);
    }
}

/* Normals go by the inverse transpose. Its multiple, the cofactors, exist even for a flattened
 * object. They are also the rows of the inverse, which says where the eye is. */
static void set_normals_and_eye(r3d_placement *placement, const r3d_mat4 *place, bool perspective) {
    const r3d_vec3 x = r3d_matrix_column(place, 0), y = r3d_matrix_column(place, 1),
                   z = r3d_matrix_column(place, 2);
    const r3d_vec3 cofactors[3] = {r3d_vec3_cross(y, z), r3d_vec3_cross(z, x),
                                   r3d_vec3_cross(x, y)};
    double square = 0;
    for (uint32_t i = 0; i < 3; i++)
        square += r3d_vec3_dot(cofactors[i], cofactors[i]);
    const double determinant = r3d_vec3_dot(x, cofactors[0]), inverse = 1 / determinant;
    placement->mirrored = determinant < 0;
    const double scale = square > 0 ? (placement->mirrored ? -1 : 1) / sqrt(square) : 0;
    for (uint32_t i = 0; i < 3; i++) {
        placement->normal[0][i] = (float)(cofactors[i].x * scale);
        placement->normal[1][i] = (float)(cofactors[i].y * scale);
        placement->normal[2][i] = (float)(cofactors[i].z * scale);
        placement->normal[i][3] = 0;
    }
    placement->has_eye = isfinite(inverse) && inverse != 0;
    const r3d_vec3 back = perspective ? r3d_vec3_scale(r3d_matrix_column(place, 3), -inverse)
                                      : (r3d_vec3){.z = inverse};
    r3d_vec3 eye = {r3d_vec3_dot(cofactors[0], back), r3d_vec3_dot(cofactors[1], back),
                    r3d_vec3_dot(cofactors[2], back)};
    eye = !placement->has_eye ? (r3d_vec3){0, 0, 0} : perspective ? eye : r3d_vec3_normalize(eye);
    placement->eye[0] = (float)eye.x;
    placement->eye[1] = (float)eye.y;
    placement->eye[2] = (float)eye.z;
    placement->eye[3] = perspective;
}

/* What does not depend on the object. */
static void set_view(r3d_placement *placement, const r3d_plan *plan, r3d_band band, float reach,
                     bool on_top) {
    const bool perspective = plan->lens.perspective;
    const double per_unit = 1 / plan->depth_scale;
    const double shrink = on_top && perspective ? 1 / TOP_FACTOR : 1;
    const double to_pixels = (perspective ? per_unit * shrink : 1) / plan->pixel_size;
    placement->on_top = on_top;
    placement->depth_offset =
        plan->depth_offset + (on_top && !perspective ? TOP_STEP * plan->depth_scale : 0);
    placement->has_view = true;
    placement->reach = reach;
    placement->per_unit = per_unit;
    placement->clip_scales[0] = to_pixels;
    placement->clip_scales[1] = -to_pixels;
    placement->clip_scales[2] = perspective ? -per_unit * shrink : per_unit;

    const double half_width = plan->target.width / 2.0, half_height = plan->target.height / 2.0;
    const double stroke = fmaxf(reach, r3d_stroke_width(plan->scene, R3D_POINTS)) + 1;
    /* Each side as: a * x + b * y + reach >= 0, in pixels from the middle. */
    const double sides[R3D_PLANES][3] = {
        [R3D_LEFT] = {1, 0, half_width},
        [R3D_RIGHT] = {-1, 0, half_width},
        [R3D_TOP] = {0, 1, half_height},
        [R3D_BOTTOM] = {0, -1, half_height},
        [R3D_BAND_TOP] = {0, 1, half_height - band.top + stroke},
        [R3D_BAND_BOTTOM] = {0, -1, band.bottom - half_height + stroke},
        [R3D_BAND_ABOVE] = {0, -1, band.top - half_height + stroke},
    };
    double planes[R3D_PLANES][4];
    for (uint32_t i = 0; i < R3D_PLANES; i++) {
        planes[i][0] = sides[i][0];
        planes[i][1] = sides[i][1];
        planes[i][2] = perspective ? sides[i][2] : 0;
        planes[i][3] = perspective ? 0 : sides[i][2];
    }
    const double away = perspective ? 1 : -1, at_eye = placement->depth_offset / plan->depth_scale;
    planes[R3D_NEAR][2] = away;
    planes[R3D_NEAR][3] = (at_eye - plan->lens.near_plane / plan->depth_scale) * shrink;
    const bool has_far = isfinite(plan->lens.far_plane);
    planes[R3D_FAR][2] = has_far ? -away : 0;
    planes[R3D_FAR][3] = has_far ? (plan->lens.far_plane / plan->depth_scale - at_eye) * shrink : 1;
    memcpy(placement->clip_planes, planes, sizeof placement->clip_planes);
    r3d_widen_view(planes, perspective, reach);
    for (uint32_t k = 0; k < 4; k++)
        for (uint32_t i = 0; i < R3D_PLANES; i++)
            placement->plane_rows[k][i] = planes[i][k];
}

/* Whether every line of sight starts outside the box, so that it meets a solid's front first. */
static bool starts_outside(const r3d_plan *plan, const r3d_mat4 *place, r3d_vec3 center,
                           r3d_vec3 extent) {
    const r3d_lens *lens = &plan->lens;
    const double ahead = -r3d_matrix_point(place, center).z;
    const double reach =
        fabs(place->m[2] * extent.x) + fabs(place->m[6] * extent.y) + fabs(place->m[10] * extent.z);
    if (ahead - reach > lens->near_plane)
        return true;
    /* Else one of the box's sides must part it from the rectangle of the near plane. */
    r3d_mat4 inverse;
    if (!r3d_mat4_invert(*place, &inverse))
        return false;
    const double up = lens->half_height * (lens->perspective ? lens->near_plane : 1);
    const double across = up * plan->target.width / plan->target.height;
    const r3d_vec3 gap =
        r3d_vec3_sub(r3d_matrix_point(&inverse, (r3d_vec3){.z = -lens->near_plane}), center);
    const double *m = inverse.m;
    return fabs(gap.x) > extent.x + fabs(m[0]) * across + fabs(m[4]) * up ||
           fabs(gap.y) > extent.y + fabs(m[1]) * across + fabs(m[5]) * up ||
           fabs(gap.z) > extent.z + fabs(m[2]) * across + fabs(m[6]) * up;
}

bool r3d_place(r3d_placement *placement, const r3d_plan *plan, const r3d_draw_call *call,
               r3d_band band) {
    const r3d_node *node = &call->object->mesh->nodes[call->node];
    const float reach = r3d_call_reach(call);
    if (!placement->has_view || placement->reach != reach ||
        placement->on_top != call->state->paint.on_top)
        set_view(placement, plan, band, reach, call->state->paint.on_top);
    const r3d_mat4 *place = &placement->to_camera;
    r3d_lens_place(&placement->to_camera, &plan->lens, call->object, call->instance);
    set_matrices(placement, place);
    set_planes(placement);

    const r3d_vec3 middle = node->center, half = node->extent;
    const float center[3] = {(float)middle.x, (float)middle.y, (float)middle.z};
    const float extent[3] = {(float)half.x, (float)half.y, (float)half.z};
    if (r3d_cull_box(placement, center, extent) == R3D_OUT_OF_VIEW)
        return false;

    set_normals_and_eye(placement, place, plan->lens.perspective);
    placement->is_solid = plan->scene->cull == R3D_CULL_AUTO && call->solid && placement->has_eye &&
                          starts_outside(plan, place, middle, half);
    return true;
}

/* How far inside a plane the box's middle is, and the most by which any point of it differs. */
static inline float measure(const r3d_placement *placement, uint32_t plane, const float center[3],
                            const float extent[3], float *spread) {
    const float a = placement->planes[0][plane], b = placement->planes[1][plane],
                c = placement->planes[2][plane], d = placement->planes[3][plane];
    const float x = a * center[0], y = b * center[1], z = c * center[2];
    const float rounding = (fabsf(x) + fabsf(y) + fabsf(z) + fabsf(d)) * 1e-6f;
    *spread =
        (fabsf(a) * extent[0] + fabsf(b) * extent[1] + fabsf(c) * extent[2]) * 1.00001f + rounding;
    return x + y + z + d;
}

r3d_containment r3d_cull_box(const r3d_placement *placement, const float center[3],
                             const float extent[3]) {
    /* A loop that compilers turn into vector code. */
    static const int32_t clips[R3D_CULL_PLANES] = {-1, -1, -1, -1, -1, -1, 0, 0};
    int32_t outside = 0, crosses = 0;
    for (uint32_t i = 0; i < R3D_CULL_PLANES; i++) {
        float spread;
        const float middle = measure(placement, i, center, extent, &spread);
        outside |= !(middle >= -spread);
        crosses |= middle > spread ? 0 : clips[i];
    }
    return outside ? R3D_OUT_OF_VIEW : crosses ? R3D_PARTLY_IN_VIEW : R3D_IN_VIEW;
}

bool r3d_reaches_band_above(const r3d_placement *placement, const r3d_meshlet *meshlet) {
    float spread;
    const float middle =
        measure(placement, R3D_BAND_ABOVE, meshlet->center, meshlet->extent, &spread);
    return middle >= -spread;
}

bool r3d_cull_cone(const r3d_placement *placement, const r3d_meshlet *meshlet) {
    if (!placement->has_eye || meshlet->cone_cos <= 0)
        return false;
    /* Doubles, because squares of a very large or small model's floats do not fit in floats. */
    double along = 0, square = 0, radius_square = 0;
    for (uint32_t i = 0; i < 3; i++) {
        const double sight = meshlet->center[i] * placement->eye[3] - placement->eye[i];
        const double extent = meshlet->extent[i] * placement->eye[3];
        along += sight * (double)meshlet->cone_axis[i];
        square += sight * sight;
        radius_square += extent * extent;
    }
    if (along <= 0)
        return false;
    /* The least of normal . sight over the cone must clear the meshlet's radius. The margin keeps
     * faces so nearly edge-on that snapping may turn them. */
    const double cosine = meshlet->cone_cos;
    const double aside = sqrt(fabs((square - along * along) * (1 - cosine * cosine)));
    const double clear = along * cosine - aside - 0.02 * along;
    return clear > 0 && clear * clear > radius_square;
}

bool r3d_faces_the_eye(const r3d_placement *placement, const r3d_meshlet *meshlet) {
    r3d_meshlet reversed = *meshlet;
    for (uint32_t i = 0; i < 3; i++)
        reversed.cone_axis[i] = -reversed.cone_axis[i];
    return r3d_cull_cone(placement, &reversed);
}
