/* Density is told by the distance to the k-th nearest neighbour, and how evenly the points are
 * spread by that to the nearest (Clark and Evans 1954). */
#include "mesh/cloud_sizes.h"

#include "base/bytes.h"
#include "base/sort.h"
#include "mesh/grid.h"

enum { PLACES = R3D_MESHLET_VERTICES, RANK = 12 };
enum { MOST_MESHLETS = R3D_BLOCK_PRIMITIVES / PLACES };

/* In mean spacings: squares that cover 99.5% of a surface if they are strewn at random, and those
 * that cover a lattice however it is turned. */
#define RANDOM_SIZE 2.3f
#define LATTICE_SIZE 1.6f
/* Beside the block's median. A meshlet that is a sliver seems sparser than it is. */
#define LARGEST_IN_BLOCK 1.2f
/* Beside the geometry's. Sparser points are strays, or too few to close up. */
#define LARGEST_OF_ALL 4.0f

/* Squared and times `scale`, as bits that sort as the distances do. */
static void measure_from(const r3d_meshlet *meshlet, r3d_vec3 from, float scale, int32_t *keys) {
    const uint32_t count = meshlet->vertex_count;
    const float *row = meshlet->data, x = (float)from.x, y = (float)from.y, z = (float)from.z;
    for (uint32_t i = 0; i < count; i++) {
        const float dx = (row[i] - x) * scale, dy = (row[count + i] - y) * scale,
                    dz = (row[2 * count + i] - z) * scale;
        keys[i] = (int32_t)r3d_float_key(dx * dx + dy * dy + dz * dz);
    }
    for (uint32_t i = count; i < PLACES; i++)
        keys[i] = INT32_MAX;
}

/* The key that `rank` others are below, less up to a sixteenth. `count` is a multiple of PLACES. */
static float select_rank(const int32_t *keys, uint32_t count, uint32_t rank) {
    int32_t found = 0;
    for (int32_t bit = 1 << 30; bit >= 1 << 19; bit /= 2) {
        uint32_t below = 0;
        for (const int32_t *row = keys; row < keys + count; row += PLACES)
            for (uint32_t i = 0; i < PLACES; i++)
                below += row[i] < (found | bit);
        found |= below <= rank ? bit : 0;
    }
    return r3d_float_of_bits((uint32_t)found);
}

static int32_t least_key(const int32_t *keys) {
    int32_t least = INT32_MAX;
    for (int32_t i = 0; i < PLACES; i++) {
        const int32_t numbered = (keys[i] & -PLACES) | i;
        least = numbered < least ? numbered : least;
    }
    return least;
}

/* Returns the mean spacing, or 0, and adds the nearest neighbour's share of it to `evenness`. It
 * is measured at the innermost point, since the others have neighbours in other meshlets. */
static float spacing_of(const r3d_meshlet *meshlet, float *evenness) {
    const float unit = meshlet->extent[0] + meshlet->extent[1] + meshlet->extent[2];
    if (meshlet->vertex_count < 2 * RANK || !(unit > 1e-30f))
        return 0;
    int32_t keys[PLACES];
    measure_from(meshlet, r3d_vec3_load(meshlet->center), 1 / unit, keys);
    const size_t inner = (size_t)least_key(keys) % PLACES;
    measure_from(meshlet, r3d_meshlet_position(meshlet, inner), 1 / unit, keys);
    const float area = (float)R3D_PI * select_rank(keys, PLACES, RANK) / RANK;
    keys[inner] = INT32_MAX;
    if (!(area > 1e-12f))
        return 0;
    *evenness += sqrtf(r3d_float_of_bits((uint32_t)least_key(keys)) / area);
    return unit * sqrtf(area);
}

void r3d_size_block(r3d_meshlet *meshlets, uint32_t count) {
    int32_t keys[MOST_MESHLETS];
    float evenness = 0;
    for (uint32_t i = 0; i < MOST_MESHLETS; i++)
        keys[i] =
            i < count ? (int32_t)r3d_float_key(spacing_of(&meshlets[i], &evenness)) : INT32_MAX;
    const float median = select_rank(keys, MOST_MESHLETS, count / 2);
    /* Its mean is 0.5 at random, and 1 in a lattice. */
    const float share = fminf(fmaxf(2 * evenness / (float)count - 1, 0), 1);
    for (uint32_t i = 0; i < count; i++) {
        const float own = r3d_float_of_bits((uint32_t)keys[i]);
        meshlets[i].point_size =
            (RANDOM_SIZE + (LATTICE_SIZE - RANDOM_SIZE) * share) *
            fminf((fmaxf(own, 0) + median) / (own > 0 ? 2 : 1), LARGEST_IN_BLOCK * median);
    }
}

bool r3d_even_sizes(const r3d_build *build, r3d_meshlet *meshlets, uint32_t count) {
    r3d_keyed *sizes = r3d_task_scratch(build->task, count, 2 * sizeof *sizes);
    if (!sizes)
        return false;
    for (uint32_t i = 0; i < count; i++)
        sizes[i] = (r3d_keyed){r3d_float_key(meshlets[i].point_size), i};
    const float median =
        meshlets[r3d_sort_with(sizes, sizes + count, count)[count / 2].value].point_size;
    for (r3d_meshlet *meshlet = meshlets; meshlet < meshlets + count; meshlet++) {
        meshlet->point_size =
            meshlet->point_size > 0 ? fminf(meshlet->point_size, LARGEST_OF_ALL * median) : median;
        for (uint32_t k = 0; k < 3; k++)
            meshlet->extent[k] += meshlet->point_size;
        build->prototype->point_size = fmaxf(build->prototype->point_size, meshlet->point_size);
    }
    return true;
}

typedef struct overlap_cell {
    uint32_t piece_count, last_piece; /* from 1 */
} overlap_cell;

/* Pieces that lie side by side also share the cells of their seam. So no cell counts more than the
 * mean of them all. */
bool r3d_size_overlaps(r3d_task *task, r3d_mesh *mesh, const r3d_prototype *pieces,
                       uint32_t count) {
    overlap_cell *cells = r3d_task_zeroed(task, 1 << R3D_GRID_BITS, sizeof *cells);
    r3d_grid grid;
    r3d_grid_init(&grid, mesh->body, R3D_GRID_BITS);
    float occupied = 0, visits = 0;
    for (uint32_t pass = 0; cells && pass < 2; pass++)
        for (uint32_t piece = 1; piece <= count; piece++) {
            const r3d_prototype *own = &pieces[piece - 1];
            const r3d_group *group = own->group_count ? &mesh->groups[own->first_group] : NULL;
            for (uint32_t i = 0; group && i < group->meshlet_count; i++) {
                r3d_meshlet *meshlet = &mesh->meshlets[group->first_meshlet + i];
                overlap_cell *cell = &cells[r3d_grid_cell(
                    &grid, r3d_vec3_add(own->origin, r3d_vec3_load(meshlet->center)))];
                if (pass) {
                    meshlet->point_size /=
                        sqrtf(fminf((float)cell->piece_count, visits / occupied));
                } else if (cell->last_piece != piece) {
                    occupied += !cell->piece_count;
                    visits++;
                    *cell = (overlap_cell){cell->piece_count + 1, piece};
                }
            }
        }
    r3d_heap_free(task->heap, cells);
    return cells != NULL;
}
