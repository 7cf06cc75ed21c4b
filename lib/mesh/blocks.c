/* Cuts each large group into blocks of neighbours, with one counting sort over the cells of a grid.
 * A cell that is too full for a block is cut again by a grid of its own. */
#include "mesh/blocks.h"

#include "base/cpu.h"
#include "base/sort.h"
#include "mesh/grid.h"

enum { DEEPEST = 4, SAMPLES = 1024, AHEAD = 64 };

typedef struct partition {
    const float *positions;
    const uint32_t *corners;
    size_t kind;
    uint32_t *order, count; /* the primitives that are being cut */
    r3d_grid grid;
    uint16_t *cells; /* of each primitive */
    uint32_t *copy;  /* of `order` */
} partition;

/* The first corner stands for the primitive, at a third of the cost of its centre. */
static const float *address_of(const partition *c, size_t i) {
    return &c->positions[3 * (size_t)c->corners[c->kind * c->order[i]]];
}

static r3d_vec3 position_of(const partition *c, size_t i) {
    return r3d_vec3_load(address_of(c, i));
}

static void locate_slice(void *context, r3d_slice slice) {
    const partition *c = context;
    for (size_t i = slice.first; i < slice.end; i++) {
        r3d_prefetch(address_of(c, i + AHEAD < slice.end ? i + AHEAD : i));
        c->cells[i] = r3d_grid_cell(&c->grid, position_of(c, i));
        c->copy[i] = c->order[i];
    }
}

/* Gathers consecutive cells into blocks, and sorts the primitives by block. `blocks` has a zero for
 * each cell. Returns the number of blocks. */
static uint32_t sort_into_blocks(const partition *c, uint32_t cell_count, uint32_t *blocks,
                                 uint32_t *starts) {
    for (uint32_t i = 0; i < c->count; i++)
        blocks[c->cells[i]]++;
    uint32_t last = 0;
    for (uint32_t cell = 0, held = 0; cell < cell_count; cell++) {
        const uint32_t size = blocks[cell];
        if (held && size && held + size > R3D_BLOCK_PRIMITIVES) {
            last++;
            held = 0;
        }
        held += size;
        r3d_buckets_count_many(starts, last, size);
        blocks[cell] = last;
    }
    r3d_buckets_sum(starts, last + 1);
    for (uint32_t i = 0; i < c->count; i++)
        c->order[r3d_buckets_place(starts, blocks[c->cells[i]])] = c->copy[i];
    return last + 1;
}

static bool add_blocks(r3d_build *build, r3d_block whole) {
    for (uint32_t at = 0; at < whole.count; at += R3D_BLOCK_PRIMITIVES) {
        const uint32_t left = whole.count - at;
        r3d_block *block =
            r3d_task_extend(build->task, &build->blocks, &build->block_count, 1, sizeof *block);
        if (!block)
            return false;
        *block = (r3d_block){whole.group, whole.first + at,
                             left < R3D_BLOCK_PRIMITIVES ? left : R3D_BLOCK_PRIMITIVES};
    }
    return true;
}

static bool split(r3d_build *build, partition *c, r3d_block whole, uint32_t depth) {
    if (whole.count <= R3D_BLOCK_PRIMITIVES || depth == DEEPEST)
        return add_blocks(build, whole);
    r3d_task *task = build->task;
    c->order = build->order + whole.first;
    c->count = whole.count;
    r3d_box box = r3d_box_empty();
    for (size_t i = 0; i < c->count; i += c->count / SAMPLES)
        r3d_box_add(&box, position_of(c, i));
    uint32_t bits = 8;
    while (bits < R3D_GRID_BITS && 16u << bits < c->count)
        bits++;
    r3d_grid_init(&c->grid, box, bits);
    const uint32_t cell_count = 1u << bits;
    uint32_t *starts = r3d_task_zeroed_scratch(task, 2 * (size_t)cell_count + 1, sizeof *starts);
    if (!r3d_task_run(task, c->count, R3D_SLICE, locate_slice, c, task->fraction))
        return false;
    const uint32_t count = sort_into_blocks(c, cell_count, starts + cell_count + 1, starts);
    for (uint32_t i = 0; i < count; i++) {
        const r3d_block part = {whole.group, whole.first + starts[i], starts[i + 1] - starts[i]};
        if (!split(build, c, part, depth + 1))
            return false;
    }
    return true;
}

bool r3d_build_blocks(r3d_build *build) {
    const size_t total = r3d_prototype_primitives(build->prototype);
    partition c = {.positions = build->positions};
    c.cells = r3d_task_scratch(build->task, total, sizeof *c.cells);
    c.copy = r3d_task_scratch(build->task, total, sizeof *c.copy);
    for (uint32_t i = build->prototype->first_group, first = 0;
         c.copy && i < build->mesh->group_count; i++) {
        const r3d_group *group = &build->mesh->groups[i];
        c.kind = group->kind;
        c.corners = build->geometry->lists[c.kind - 1].positions;
        if (!split(build, &c, (r3d_block){i, first, group->primitive_count}, 0))
            return false;
        first += group->primitive_count;
    }
    return c.copy != NULL;
}
