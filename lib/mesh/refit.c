/* Kernel. */
#include "mesh/refit.h"

#include "base/box.h"
#include "mesh/cone.h"
#include "mesh/normals.h"

enum { ROW = R3D_MESHLET_VERTICES, FACES = R3D_MESHLET_PRIMITIVES };

typedef struct vertex_rows {
    _Alignas(64) float at[3][ROW];
} vertex_rows;

bool R3D_KERNEL(r3d_are_usable)(const float *numbers, size_t count) {
    uint32_t usable = ALL_LANES;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        usable &=
            vm_bits(vf_le(vf_abs(vf_load(numbers + i)), vf_set((float)R3D_LARGEST_COORDINATE)));
    for (; i < count; i++)
        usable = fabsf(numbers[i]) <= (float)R3D_LARGEST_COORDINATE ? usable : 0;
    return usable == ALL_LANES;
}

/* The first vertex fills the last vector. Adding 0 turns -0 into 0. */
NOINLINE void gather(vertex_rows *rows, const float *array, const uint32_t *indices,
                     uint32_t count) {
    uint32_t i = 0;
    do {
        const float *item = array + 3 * (size_t)indices[i < count ? i : 0];
        rows->at[0][i] = item[0] + 0.0f;
        rows->at[1][i] = item[1] + 0.0f;
        rows->at[2][i] = item[2] + 0.0f;
    } while (++i < (count + LANES - 1) / LANES * LANES);
}

NOINLINE void put_rows(const r3d_meshlet *meshlet, const r3d_group *group, r3d_attribute attribute,
                       const vertex_rows *rows) {
    float *row = r3d_meshlet_row_to_edit(meshlet, group, attribute);
    const size_t count = meshlet->vertex_count;
    /* The last vector overlaps the one before. gcc's own memcpy is slow to start. */
    for (size_t i = 0; count >= LANES && i < count; i += LANES) {
        const size_t first = i + LANES < count ? i : count - LANES;
        vf3_store(row + first, count, vf3_load(rows->at[0] + first, ROW));
    }
    for (size_t k = 0; count < LANES && k < 3; k++)
        memcpy(row + k * count, rows->at[k], count * sizeof *row);
}

INLINE vf finite_or_zero(vf v) { return vf_select(vf_le(vf_abs(v), vf_set(1e30f)), v, vf_set(0)); }

NOINLINE void put_finite(const r3d_meshlet *meshlet, const r3d_group *group,
                         r3d_attribute attribute, vertex_rows *rows) {
    for (uint32_t i = 0; i < meshlet->vertex_count; i += LANES) {
        const vf3 given = vf3_load(rows->at[0] + i, ROW);
        const vf3 v = {finite_or_zero(given.x), finite_or_zero(given.y), finite_or_zero(given.z)};
        vf3_store(rows->at[0] + i, ROW, attribute == R3D_NORMAL_X ? vf3_normalize(v) : v);
    }
    put_rows(meshlet, group, attribute, rows);
}

static void fit_box(r3d_refit *refit, r3d_meshlet *meshlet, const vertex_rows *rows) {
    float low[3], high[3], lanes[2][LANES];
    for (size_t k = 0; k < 3; k++) {
        vf least = vf_load(rows->at[k]), most = least;
        for (uint32_t i = LANES; i < meshlet->vertex_count; i += LANES) {
            least = vf_min(vf_load(rows->at[k] + i), least);
            most = vf_max(vf_load(rows->at[k] + i), most);
        }
        vf_store(lanes[0], least);
        vf_store(lanes[1], most);
        low[k] = lanes[0][0];
        high[k] = lanes[1][0];
        for (size_t i = 1; i < LANES; i++) {
            low[k] = lanes[0][i] < low[k] ? lanes[0][i] : low[k];
            high[k] = lanes[1][i] > high[k] ? lanes[1][i] : high[k];
        }
    }
    r3d_meshlet_set_box(meshlet, low, high);
    r3d_box_add(&refit->bounds, r3d_vec3_load(low));
    r3d_box_add(&refit->bounds, r3d_vec3_load(high));
}

typedef struct face_rows {
    _Alignas(64) float normals[3][FACES], areas[FACES];
    float weighted[3][FACES][4]; /* the normal times the angle at each corner */
    uint32_t keys[FACES];
} face_rows;

/* `scale` brings the meshlet's size near 1, so that products of its sides fit in floats. */
static void measure_faces(face_rows *faces, const r3d_meshlet *meshlet, const vertex_rows *rows,
                          float scale, bool weighs) {
    v_table table;
    v_table_init(&table, rows->at[0], rows->at[1], rows->at[2], meshlet->vertex_count);
    const uint32_t *words = r3d_meshlet_primitives(meshlet), count = meshlet->primitive_count;
    for (uint32_t i = 0; i < count; i += LANES)
        vi_store(faces->keys + i,
                 v_table_keys(vi_select(vm_live(i, count), vi_load(words + i), vi_set(0))));
    for (uint32_t i = 0; i < count; i += LANES) {
        vf3 corners[3], sides[3];
        for (uint32_t k = 0; k < 3; k++)
            corners[k] = v_table_fetch(&table, faces->keys + i, k);
        for (uint32_t k = 0; k < 3; k++)
            sides[k] = vf3_scale(vf3_sub(corners[(k + 1) % 3], corners[k]), vf_set(scale));
        const vf3 cross = vf3_cross(sides[0], sides[1]), normal = vf3_normalize(cross);
        vf3_store(faces->normals[0] + i, FACES, normal);
        vf_store(faces->areas + i, vf3_dot(cross, normal));
        for (uint32_t k = 0; weighs && k < 3; k++)
            sides[k] = vf3_normalize(sides[k]);
        for (uint32_t k = 0; weighs && k < 3; k++) {
            const vf3 share =
                vf3_scale(normal, arc_cosine(vf_scale(vf3_dot(sides[(k + 2) % 3], sides[k]), -1)));
            vf_store_quads(faces->weighted[k][i], share.x, share.y, share.z);
        }
    }
}

static inline void add_quad(float *restrict sum, const float *restrict more) {
    for (size_t i = 0; i < 4; i++)
        sum[i] += more[i];
}

static void refit_faces(r3d_refit *refit, r3d_meshlet *meshlet, const vertex_rows *rows) {
    const float size = meshlet->extent[0] + meshlet->extent[1] + meshlet->extent[2] + 1e-37f;
    const uint32_t *words = r3d_meshlet_primitives(meshlet), count = meshlet->primitive_count;
    face_rows faces;
    measure_faces(&faces, meshlet, rows, 1 / size, refit->sums != NULL);
    fit_cone(meshlet, faces.normals[0], FACES, count);
    float area = 0, *const sums = refit->sums;
    const uint32_t *const fans = refit->fans;
    for (size_t i = 0; i < count; i++) {
        area += faces.areas[i];
        for (size_t k = 0, word = words[i]; sums && k < 3; k++, word >>= 8)
            add_quad(sums + fans[word & 255], faces.weighted[k][i]);
    }
    refit->area += (double)area * size * size / 2;
    refit->fans += sums ? meshlet->vertex_count : 0;
}

void R3D_KERNEL(r3d_refit_meshlet)(r3d_refit *refit, r3d_meshlet *meshlet, const r3d_group *group) {
    const uint32_t *indices = r3d_meshlet_indices(meshlet), count = meshlet->vertex_count;
    vertex_rows rows;
    if (refit->changes.colors) {
        gather(&rows, refit->changes.colors, indices, count);
        put_finite(meshlet, group, R3D_RED, &rows);
    }
    if (refit->changes.normals && group->kind == R3D_TRIANGLES) {
        gather(&rows, refit->changes.normals, indices, count);
        put_finite(meshlet, group, R3D_NORMAL_X, &rows);
    }
    if (!refit->changes.positions)
        return;
    gather(&rows, refit->changes.positions, indices, count);
    put_rows(meshlet, group, R3D_X, &rows);
    fit_box(refit, meshlet, &rows);
    if (group->kind == R3D_TRIANGLES)
        refit_faces(refit, meshlet, &rows);
}

void R3D_KERNEL(r3d_refit_normals)(r3d_refit *refit, r3d_meshlet *meshlet, const r3d_group *group) {
    if (group->kind != R3D_TRIANGLES)
        return;
    vertex_rows rows;
    for (uint32_t i = 0; i < meshlet->vertex_count; i += LANES)
        vf3_store(rows.at[0] + i, ROW,
                  vf3_normalize(vf_gather_quads(refit->sums, refit->fans + i)));
    put_rows(meshlet, group, R3D_NORMAL_X, &rows);
    refit->fans += meshlet->vertex_count;
}
