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
    uint32_t *order, count;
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

static void locate_slice(void *context, uint32_t slice, uint32_t worker) {
    (void)worker;
    const partition *c = context;
    const size_t end = r3d_slice_end(slice, c->count);
    for (size_t i = (size_t)slice * R3D_SLICE; i < end; i++) {
        r3d_prefetch(address_of(c, i + AHEAD < end ? i + AHEAD : i));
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

/* Returns the number of blocks, or 0 on failure. The caller frees `starts`. */
static uint32_t split_once(r3d_build *build, r3d_block whole, uint32_t **starts) {
    r3d_task *task = build->task;
    const r3d_primitive kind = build->mesh->groups[whole.group].kind;
    partition c = {.positions = build->positions,
                   .corners = build->geometry->lists[kind - 1].positions,
                   .kind = kind,
                   .order = build->order + whole.first,
                   .count = whole.count};
    r3d_box box = r3d_box_empty();
    for (size_t i = 0; i < c.count; i += c.count / SAMPLES)
        r3d_box_add(&box, position_of(&c, i));
    uint32_t bits = 8, count = 0;
    while (bits < R3D_GRID_BITS && 16u << bits < c.count)
        bits++;
    r3d_grid_init(&c.grid, box, bits);
    *starts = r3d_task_zeroed(task, ((size_t)2 << bits) + 1, sizeof **starts);
    c.cells = *starts ? r3d_task_alloc(task, c.count, sizeof *c.cells) : NULL;
    c.copy = c.cells ? r3d_task_alloc(task, c.count, sizeof *c.copy) : NULL;
    if (c.copy && r3d_task_run(task, r3d_slice_count(c.count), locate_slice, &c, task->fraction))
        count = sort_into_blocks(&c, 1u << bits, *starts + ((size_t)1 << bits) + 1, *starts);
    r3d_heap_free(task->heap, c.cells);
    r3d_heap_free(task->heap, c.copy);
    return count;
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

static bool split(r3d_build *build, r3d_block whole, uint32_t depth) {
    if (whole.count <= R3D_BLOCK_PRIMITIVES || depth == DEEPEST)
        return add_blocks(build, whole);
    uint32_t *starts;
    const uint32_t count = split_once(build, whole, &starts);
    bool done = count > 0;
    for (uint32_t i = 0; done && i < count; i++)
        done = split(build,
                     (r3d_block){whole.group, whole.first + starts[i], starts[i + 1] - starts[i]},
                     depth + 1);
    r3d_heap_free(build->task->heap, starts);
    return done;
}

bool r3d_build_blocks(r3d_build *build) {
    for (uint32_t group = build->prototype->first_group, first = 0;
         group < build->mesh->group_count; group++) {
        const uint32_t count = build->mesh->groups[group].primitive_count;
        if (!split(build, (r3d_block){group, first, count}, 0))
            return false;
        first += count;
    }
    return true;
}
