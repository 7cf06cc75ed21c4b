#include "mesh/rays.h"

enum { HITS = 3 * R3D_RAYS * R3D_RAYS * 2 * 2 };

void r3d_rays_init(r3d_rays *rays, const r3d_box *bounds, r3d_vec3 origin) {
    const r3d_vec3 low = r3d_vec3_sub(bounds->low, origin);
    const r3d_vec3 size = r3d_vec3_sub(bounds->high, bounds->low);
    const double lows[3] = {low.x, low.y, low.z}, sizes[3] = {size.x, size.y, size.z};
    const double step = fmax(size.x, fmax(size.y, size.z)) / R3D_RAYS;
    for (uint32_t k = 0; k < 3; k++) {
        /* An odd offset keeps the rays off the round numbers where models have their edges. */
        rays->scale[k] = step > 1e-300 ? 1 / step : 0;
        rays->low[k] = lows[k] + fmin(step, sizes[k]) * (0.4142 + 0.0773 * k);
    }
    float *hits = (float *)rays->hits;
    for (size_t i = 0; i < HITS; i++)
        hits[i] = INFINITY;
}

typedef struct grid_point {
    double at[3];
    int32_t next_ray[3]; /* the first beyond it */
} grid_point;

static void note_hit(float hits[2][2], double depth, bool faces_up) {
    const float distances[2] = {(float)depth, (float)-depth};
    for (uint32_t end = 0; end < 2; end++) {
        float *hit = &hits[end][faces_up == (end == 0)];
        *hit = *hit < distances[end] ? *hit : distances[end];
    }
}

static uint32_t cast_along(r3d_rays *rays, const grid_point *const p[3], uint32_t axis,
                           const int32_t first[3], const int32_t end[3]) {
    const uint32_t u = (axis + 1) % 3, v = (axis + 2) % 3;
    for (int32_t j = first[v]; j < end[v]; j++)
        for (int32_t i = first[u]; i < end[u]; i++) {
            double weights[3], sum = 0, depth = 0;
            for (uint32_t k = 0; k < 3; k++) {
                const double *a = p[(k + 1) % 3]->at, *b = p[(k + 2) % 3]->at;
                weights[k] = (a[u] - i) * (b[v] - j) - (a[v] - j) * (b[u] - i);
                sum += weights[k];
                depth += weights[k] * p[k]->at[axis];
            }
            if (sum != 0 && weights[0] * sum >= 0 && weights[1] * sum >= 0 && weights[2] * sum >= 0)
                note_hit(rays->hits[axis][j][i], depth / sum, sum > 0);
        }
    return (uint32_t)((end[u] - first[u]) * (end[v] - first[v]));
}

static uint32_t cast_triangle(r3d_rays *rays, const grid_point *const p[3]) {
    int32_t first[3], end[3];
    for (uint32_t k = 0; k < 3; k++) {
        const int32_t a = p[0]->next_ray[k], b = p[1]->next_ray[k], c = p[2]->next_ray[k];
        const int32_t low = a < b ? a : b, high = a > b ? a : b;
        first[k] = low < c ? low : c;
        end[k] = high > c ? high : c;
    }
    return cast_along(rays, p, 0, first, end) + cast_along(rays, p, 1, first, end) +
           cast_along(rays, p, 2, first, end);
}

uint32_t r3d_rays_cast(r3d_rays *rays, const r3d_meshlet *meshlet) {
    grid_point points[R3D_MESHLET_VERTICES];
    uint32_t cells[R3D_MESHLET_VERTICES] = {0}, tried = 0;
    for (uint32_t k = 0; k < 3; k++)
        for (uint32_t i = 0; i < meshlet->vertex_count; i++) {
            const double at =
                (meshlet->data[k * meshlet->vertex_count + i] - rays->low[k]) * rays->scale[k];
            const double above = at > -1 ? at + 1 : 0;
            points[i].at[k] = at;
            points[i].next_ray[k] = (int32_t)(above < R3D_RAYS ? above : R3D_RAYS);
            cells[i] |= (uint32_t)points[i].next_ray[k] << 8 * k;
        }
    const uint32_t *words = r3d_meshlet_primitives(meshlet);
    for (uint32_t t = 0; t < meshlet->primitive_count; t++) {
        const uint32_t a = words[t] & 255, b = words[t] >> 8 & 255, c = words[t] >> 16 & 255;
        /* A triangle can meet a ray only if it crosses the grid on two axes. */
        const uint32_t crossed =
            (((cells[a] ^ cells[b]) | (cells[a] ^ cells[c])) + 0x7F7F7F) & 0x808080;
        if (crossed & (crossed - 1))
            tried += cast_triangle(rays,
                                   (const grid_point *const[]){points + a, points + b, points + c});
    }
    return tried;
}

void r3d_rays_merge(r3d_rays *rays, const r3d_rays *other) {
    float *hits = (float *)rays->hits;
    const float *others = (const float *)other->hits;
    for (size_t i = 0; i < HITS; i++)
        hits[i] = hits[i] < others[i] ? hits[i] : others[i];
}

bool r3d_rays_see_a_back(const r3d_rays *rays) {
    const float *hits = (const float *)rays->hits;
    bool seen = false;
    for (size_t i = 0; i < HITS; i += 2)
        seen |= hits[i + 1] < hits[i] - 1e-4f; /* on a silhouette the two are level */
    return seen;
}
