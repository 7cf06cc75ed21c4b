/* Density from the k-th nearest neighbour, and normals from the principal axes of a neighbourhood
 * (Hoppe et al. 1992). The inner loops run over all of a meshlet's places, as vectors. */
#include "mesh/neighbors.h"

#include "base/bytes.h"
#include "base/sort.h"
#include "mesh/normals.h"

enum { PLACES = R3D_MESHLET_VERTICES, FEWEST_POINTS = 12, NEAREST = 20 };

/* Where the places past the last point lie. */
#define FAR_AWAY 8.0f

/* Squared, as bits that sort as the distances do. */
static void measure_from(const r3d_neighbors *n, float x, float y, float z, int32_t *keys) {
    for (uint32_t i = 0; i < PLACES; i++) {
        const float dx = n->at[0][i] - x, dy = n->at[1][i] - y, dz = n->at[2][i] - z;
        keys[i] = (int32_t)r3d_float_key(dx * dx + dy * dy + dz * dz);
    }
}

/* The value that `rank` others are below, to within a sixteenth. */
static float select_rank(const int32_t *keys, uint32_t rank) {
    int32_t found = 0;
    for (int32_t bit = 1 << 30; bit >= 1 << 19; bit /= 2) {
        uint32_t below = 0;
        for (uint32_t i = 0; i < PLACES; i++)
            below += keys[i] < (found | bit);
        found |= below <= rank ? bit : 0;
    }
    return r3d_float_of_bits((uint32_t)found);
}

/* It is measured at the innermost point, since the others have neighbours in other meshlets. */
static float density_of(const r3d_neighbors *n) {
    int32_t keys[PLACES];
    measure_from(n, 0, 0, 0, keys);
    int32_t least = INT32_MAX;
    for (int32_t i = 0; i < PLACES; i++) {
        const int32_t numbered = (keys[i] & -PLACES) | i;
        least = numbered < least ? numbered : least;
    }
    const int32_t inner = least % PLACES;
    measure_from(n, n->at[0][inner], n->at[1][inner], n->at[2][inner], keys);
    const uint32_t rank = n->count / 2 < NEAREST ? n->count / 2 : NEAREST;
    const float square = select_rank(keys, rank);
    return square > 1e-12f ? (float)rank / ((float)R3D_PI * square) : 0;
}

void r3d_neighbors_init(r3d_neighbors *neighbors, const r3d_meshlet *meshlet) {
    const uint32_t count = neighbors->count = meshlet->vertex_count;
    neighbors->unit = 1e-30f;
    for (uint32_t k = 0; k < 3; k++)
        if (meshlet->extent[k] > neighbors->unit)
            neighbors->unit = meshlet->extent[k];
    for (uint32_t k = 0; k < 3; k++) {
        const float *row = meshlet->data + k * count;
        const float center = meshlet->center[k], scale = 1 / neighbors->unit;
        for (uint32_t i = 0; i < count; i++)
            neighbors->at[k][i] = (row[i] - center) * scale;
        for (uint32_t i = count; i < PLACES; i++)
            neighbors->at[k][i] = FAR_AWAY;
    }
    neighbors->density = count < FEWEST_POINTS ? 0 : density_of(neighbors);
}

/* Weighted sums over each point's neighbours, of the way to them. */
typedef struct moments {
    float weight[PLACES], x[PLACES], y[PLACES], z[PLACES];
    float xx[PLACES], yy[PLACES], zz[PLACES], xy[PLACES], xz[PLACES], yz[PLACES];
} moments;

static void add_neighbor(moments *restrict m, const r3d_neighbors *restrict n, uint32_t other,
                         float per_square) {
    for (uint32_t i = 0; i < PLACES; i++) {
        const float x = n->at[0][other] - n->at[0][i], y = n->at[1][other] - n->at[1][i],
                    z = n->at[2][other] - n->at[2][i];
        const float spread = 1 + (x * x + y * y + z * z) * per_square;
        const float weight = 1 / (spread * spread * spread * spread);
        m->weight[i] += weight;
        m->x[i] += weight * x;
        m->y[i] += weight * y;
        m->z[i] += weight * z;
        m->xx[i] += weight * x * x;
        m->yy[i] += weight * y * y;
        m->zz[i] += weight * z * z;
        m->xy[i] += weight * x * y;
        m->xz[i] += weight * x * z;
        m->yz[i] += weight * y * z;
    }
}

/* The covariance's shortest axis is the longest of its adjugate, which two steps of power iteration
 * find. */
static r3d_vec3 shortest_axis(const moments *m, uint32_t i) {
    const double w = m->weight[i], x = m->x[i], y = m->y[i], z = m->z[i];
    const r3d_vec3 a = {w * m->xx[i] - x * x, w * m->xy[i] - x * y, w * m->xz[i] - x * z},
                   b = {a.y, w * m->yy[i] - y * y, w * m->yz[i] - y * z},
                   c = {a.z, b.z, w * m->zz[i] - z * z};
    const r3d_vec3 rows[3] = {r3d_vec3_cross(b, c), r3d_vec3_cross(c, a), r3d_vec3_cross(a, b)};
    const uint32_t of_two = rows[1].y > rows[0].x;
    const r3d_vec3 start = rows[rows[2].z > (of_two ? rows[1].y : rows[0].x) ? 2 : of_two];
    return (r3d_vec3){r3d_vec3_dot(rows[0], start), r3d_vec3_dot(rows[1], start),
                      r3d_vec3_dot(rows[2], start)};
}

void r3d_estimate_normals(const r3d_neighbors *neighbors, uint32_t step, uint32_t *normals) {
    moments m = {0};
    const float density = neighbors->density < 1e4f ? neighbors->density : 1e4f;
    for (uint32_t other = 0; other < neighbors->count; other += step)
        add_neighbor(&m, neighbors, other, density / (float)(8 * step));
    for (uint32_t i = 0; i < neighbors->count; i++)
        normals[i] = r3d_pack_normal(shortest_axis(&m, i));
}
