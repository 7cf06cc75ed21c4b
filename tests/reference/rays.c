#include "reference/rays.h"

#include "reference/vector.h"
#include "support/support.h"

static double depth_at(const ref_view *view, double distance) {
    return view->perspective ? 1 / distance : -distance;
}

/* (x, y, 1) of the point's place in the picture, times its distance in perspective. */
static r3d_vec3 homogeneous(const ref_view *view, r3d_vec3 p) {
    const double w = view->perspective ? -p.z : 1;
    return (r3d_vec3){view->middle.x * w + p.x / view->pixel_size,
                      view->middle.y * w - p.y / view->pixel_size, w};
}

/* x, y and depth, of a point ahead of the eye. */
static r3d_vec3 on_screen(const ref_view *view, r3d_vec3 p) {
    const r3d_vec3 h = homogeneous(view, p);
    return (r3d_vec3){h.x / h.z, h.y / h.z, depth_at(view, -p.z)};
}

static double value_at(r3d_vec3 function, ref_point at) {
    return dot(function, (r3d_vec3){at.x, at.y, 1});
}

static double slope_of(r3d_vec3 function) { return fabs(function.x) + fabs(function.y); }

static void extend_box(ref_projection *p, r3d_vec3 point, double margin) {
    p->low = (ref_point){least(p->low.x, point.x - margin), least(p->low.y, point.y - margin)};
    p->high = (ref_point){most(p->high.x, point.x + margin), most(p->high.y, point.y + margin)};
}

/* The ray through (x, y, 1) meets the triangle where that is a sum of its homogeneous corners, and
 * Cramer's rule gives their weights. So corners behind the eye need no clipping. */
static void project_triangle(const ref_view *view, ref_projection *p) {
    const ref_vertex *v = p->primitive->corners;
    r3d_vec3 h[3], s[3];
    for (int i = 0; i < 3; i++) {
        h[i] = homogeneous(view, v[i].position);
        s[i] = on_screen(view, v[i].position);
    }
    const double determinant = dot(h[0], cross(h[1], h[2]));
    if (determinant == 0 || dot(p->primitive->normal, p->primitive->normal) == 0)
        return;
    double longest = 0, range = 0;
    for (int i = 0; i < 3; i++) {
        const r3d_vec3 edge = minus(s[i], s[(i + 1) % 3]);
        p->weights[i] = times(cross(h[(i + 1) % 3], h[(i + 2) % 3]), 1 / determinant);
        p->depth = plus(p->depth, times(p->weights[i], view->perspective ? 1 : v[i].position.z));
        longest = most(longest, slope_of(edge));
        range = most(range, fabs(edge.z));
        extend_box(p, s[i], 0);
    }
    p->depth_error = slope_of(p->depth) / 192;
    if (h[0].z <= 0 || h[1].z <= 0 || h[2].z <= 0) {
        p->low = (ref_point){-INFINITY, -INFINITY};
        p->high = (ref_point){INFINITY, INFINITY};
        return;
    }
    const double area = fabs(determinant / (h[0].z * h[1].z * h[2].z)) / 2;
    p->fineness = most(1 / sqrt(2 * area), longest / (16 * area));
    p->depth_error = least(p->depth_error, range);
}

static void project_stroke(const ref_view *view, ref_projection *p) {
    const r3d_scene *scene = view->geometry.scene;
    const r3d_vec3 from = p->primitive->corners[0].position,
                   run = minus(p->primitive->corners[1].position, from);
    /* A depth's distance is its depth_at again. */
    const double near_z = -depth_at(view, view->nearest), far_z = -depth_at(view, view->farthest);
    if (least(from.z, from.z + run.z) > near_z || most(from.z, from.z + run.z) < far_z)
        return;
    if (p->primitive->kind == R3D_LINES)
        p->half_width = scene->line_width > 0 ? scene->line_width / 2 : 0.5;
    else
        p->half_width = scene->point_size > 0 ? scene->point_size / 2 : 1.5;
    for (int i = 0; i < 2; i++) {
        p->shares[i] =
            run.z != 0 ? (between(from.z + i * run.z, far_z, near_z) - from.z) / run.z : i;
        p->ends[i] = on_screen(view, plus(from, times(run, p->shares[i])));
        extend_box(p, p->ends[i], p->half_width * sqrt(2));
    }
    const r3d_vec3 span = minus(p->ends[1], p->ends[0]);
    p->depth_error = fabs(span.z) / most(1, 192 * hypot(span.x, span.y));
}

ref_view ref_view_create(const r3d_scene *scene, uint32_t width, uint32_t height) {
    const r3d_camera *camera = &scene->camera;
    ref_view view = {.geometry = ref_geometry_of(scene),
                     .perspective = camera->projection == R3D_PERSPECTIVE,
                     .middle = {width / 2.0, height / 2.0}};
    const r3d_vec3 sight = minus(camera->target, camera->eye);
    const double distance = sqrt(dot(sight, sight));
    double span = 2 * tan((camera->fov_degrees > 0 ? camera->fov_degrees : 35) * R3D_PI / 360);
    if (!view.perspective)
        span = camera->height > 0 ? camera->height : span * distance;
    view.pixel_size = span / height;
    view.nearest = depth_at(&view, camera->near_plane != 0 ? camera->near_plane : distance * 1e-6);
    view.farthest = depth_at(&view, camera->far_plane != 0 ? camera->far_plane : distance * 1e30);
    view.projections = must_allocate(view.geometry.count, sizeof *view.projections);
    for (size_t i = 0; i < view.geometry.count; i++) {
        ref_projection *p = &view.projections[i];
        *p = (ref_projection){.primitive = &view.geometry.primitives[i],
                              .low = {INFINITY, INFINITY},
                              .high = {-INFINITY, -INFINITY}};
        if (p->primitive->kind == R3D_TRIANGLES)
            project_triangle(&view, p);
        else
            project_stroke(&view, p);
    }
    return view;
}

void ref_view_destroy(ref_view *view) {
    free(view->geometry.primitives);
    free(view->projections);
}

/* Pixels along a stroke from its start, pixels across it, and its length. */
static r3d_vec3 place_on_stroke(const ref_projection *p, ref_point at) {
    const double dx = p->ends[1].x - p->ends[0].x, dy = p->ends[1].y - p->ends[0].y;
    const double length = sqrt(dx * dx + dy * dy), x = at.x - p->ends[0].x, y = at.y - p->ends[0].y;
    if (length == 0)
        return (r3d_vec3){x, y, 0};
    return (r3d_vec3){(x * dx + y * dy) / length, (y * dx - x * dy) / length, length};
}

/* How far along the centre line, from 0 to 1, is nearest to the point. */
static double share_of_stroke(const ref_projection *p, ref_point at, double shift) {
    const r3d_vec3 place = place_on_stroke(p, at);
    return place.z > 0 ? between((place.x + shift * p->half_width) / place.z, 0, 1) : 0;
}

bool ref_covers(const ref_view *view, const ref_projection *p, ref_point at, double margin) {
    /* The top-left rule: a sample on an edge counts as a little to the right, and far less down. */
    at = (ref_point){at.x + 0x1p-20, at.y + 0x1p-32};
    if (p->primitive->kind != R3D_TRIANGLES) {
        const r3d_vec3 place = place_on_stroke(p, at);
        return fabs(place.y) < p->half_width &&
               fabs(place.x - place.z / 2) < place.z / 2 + p->half_width;
    }
    for (int i = 0; i < 3; i++)
        if (value_at(p->weights[i], at) + margin * slope_of(p->weights[i]) <= 0)
            return false;
    return value_at(p->depth, at) <= view->nearest && value_at(p->depth, at) >= view->farthest;
}

void ref_weights(const ref_view *view, const ref_projection *p, ref_point at, double shift,
                 r3d_vec3 weights[3]) {
    if (p->primitive->kind != R3D_TRIANGLES) {
        double t = share_of_stroke(p, at, shift);
        if (view->perspective)
            t = t * p->ends[1].z / (t * p->ends[1].z + (1 - t) * p->ends[0].z);
        t = p->shares[0] + t * (p->shares[1] - p->shares[0]);
        weights[0] = (r3d_vec3){1 - t, t, 0};
        weights[1] = weights[2] = (r3d_vec3){0, 0, 0};
        return;
    }
    const double step = 1e-4;
    const ref_point points[3] = {at, {at.x + step, at.y}, {at.x, at.y + step}};
    for (int i = 0; i < 3; i++) {
        const r3d_vec3 w = {value_at(p->weights[0], points[i]), value_at(p->weights[1], points[i]),
                            value_at(p->weights[2], points[i])};
        weights[i] = times(w, 1 / (w.x + w.y + w.z));
        if (i > 0)
            weights[i] = times(minus(weights[i], weights[0]), 1 / step);
    }
}

/* Where a depth is measured for this point, and that depth: a stroke has one across its width. */
static r3d_vec3 measure(const ref_projection *p, ref_point at) {
    if (p->primitive->kind == R3D_TRIANGLES)
        return (r3d_vec3){at.x, at.y, value_at(p->depth, at)};
    return plus(p->ends[0], times(minus(p->ends[1], p->ends[0]), share_of_stroke(p, at, 0)));
}

bool ref_is_in_front(const ref_view *view, const ref_projection *first,
                     const ref_projection *second, ref_point at, double bias) {
    const r3d_vec3 own = measure(first, at), other = measure(second, at);
    double gap = own.z - other.z, leeway = 0;
    if (first->primitive->kind == R3D_TRIANGLES && second->primitive->kind != R3D_TRIANGLES) {
        /* A face hides a stroke where its plane passes in front of the centre line, by more than
         * r3d_line_leeway. */
        const double per_pixel = view->pixel_size * (view->perspective ? own.z : 1);
        gap = value_at(first->depth, (ref_point){other.x, other.y}) - other.z;
        leeway = second->half_width * (slope_of(first->depth) + per_pixel) *
                 between(2 * second->half_width * first->fineness - 0.5, 0, 1);
    }
    const double rounding = fabs(own.z) * 0x1p-20;
    if (fabs(gap) <= rounding / 16)
        return false;
    return gap > leeway + bias * (first->depth_error + second->depth_error + 2 * rounding);
}
