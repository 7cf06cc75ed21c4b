/* Exact order: drop what is hidden, set aside the edges that can come last, find what overlaps,
 * sort that, and cut only the cycles. */
#include "lower/exact.h"

#include "lower/emit.h"
#include "lower/fast.h"
#include "lower/cycles.h"
#include "lower/hidden_lines.h"

/* Lines and points in one opaque colour look the same in any order. */
static bool is_one_color(r3d_batches batches) {
    for (uint32_t i = 0; i < batches.count; i++) {
        const r3d_batch *batch = &batches.items[i];
        if (batch->kind == R3D_TRIANGLES || batch->attributes != R3D_HAS_POSITION ||
            batch->paint != batches.items[0].paint || batch->paint->alpha != R3D_ALPHA_OPAQUE)
            return false;
    }
    return true;
}

/* A point has one depth, so sorting points is exact. */
static bool is_all_points(r3d_batches batches) {
    for (uint32_t i = 0; i < batches.count; i++)
        if (batches.items[i].kind != R3D_POINTS)
            return false;
    return true;
}

/* Splits each cycle, and leaves one entry in its place whose value is its number of pieces.
 * Returns the number of entries. */
static uint32_t split_cycles(r3d_bsp *bsp, r3d_keyed *order, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t first = 0, end; first < count && !bsp->stopped; first = end) {
        r3d_keyed entry = order[first];
        end = first + 1;
        if (R3D_CYCLE(entry.key)) {
            while (end < count && order[end].key == entry.key)
                end++;
            const uint32_t before = bsp->done.count;
            r3d_bsp_split(bsp, order + first, end - first);
            entry.value = bsp->done.count - before;
        }
        order[kept++] = entry;
    }
    return kept;
}

static r3d_step step_of(const r3d_bsp *bsp, const r3d_shape *shape, const r3d_piece *piece) {
    return (r3d_step){bsp->cuts ? shape : NULL, piece, shape->id};
}

static r3d_batches emit_order(const r3d_bsp *bsp, const r3d_keyed *order, uint32_t entries) {
    const r3d_pass *pass = bsp->pass;
    r3d_step *steps =
        r3d_arena_alloc(pass->arena, (size_t)entries + bsp->done.count, sizeof *steps);
    r3d_seams seams;
    if (!steps || !r3d_seams_make(&seams, bsp))
        return (r3d_batches){0};
    uint32_t count = 0;
    const r3d_piece *piece = bsp->done.first;
    for (uint32_t i = 0; i < entries; i++) {
        if (!R3D_CYCLE(order[i].key)) {
            steps[count++] = step_of(bsp, &bsp->shapes->items[order[i].value], NULL);
            continue;
        }
        for (uint32_t k = 0; piece && k < order[i].value; k++, piece = piece->next)
            steps[count++] = step_of(bsp, piece->shape, piece->whole ? NULL : piece);
    }
    return r3d_emit(pass, bsp->shapes->batches, steps, count, &seams);
}

static r3d_status out_of_memory(r3d_error *error) {
    return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory while ordering the frame");
}

r3d_status r3d_order_exact(const r3d_pass *pass, r3d_batches *batches, uint32_t first_edges,
                           uint32_t end_edges, r3d_error *error) {
    if (is_one_color(*batches))
        return R3D_OK;
    if (is_all_points(*batches)) {
        *batches = r3d_order_fast(pass, *batches);
        return R3D_OK;
    }
    r3d_shapes shapes;
    r3d_bvh bvh;
    if (!r3d_shapes_make(&shapes, pass, *batches))
        return out_of_memory(error);
    r3d_shape *edges = shapes.items + r3d_primitives_in(*batches, 0, first_edges);
    const uint32_t edge_count = r3d_primitives_in(*batches, first_edges, end_edges);
    for (uint32_t i = 0; i < edge_count; i++)
        edges[i].hidden = true;
    if (!r3d_bvh_make(&bvh, pass, &shapes) || !r3d_cull_occluded(pass, &shapes, &bvh))
        return out_of_memory(error);
    r3d_list last = {0};
    if (edge_count)
        last = r3d_remove_hidden_lines(pass, &shapes, &bvh, edges, edge_count);

    /* Where nearly everything overlaps, all is taken for one cycle, which needs no list of pairs.
     */
    r3d_overlaps overlaps;
    const bool listed = r3d_overlaps_find(&overlaps, pass, &shapes, &bvh);
    uint32_t count;
    r3d_keyed *order =
        r3d_topological_sort(&shapes, listed ? &overlaps : NULL, pass->arena, &count);
    if (!order)
        return out_of_memory(error);

    r3d_bsp bsp = {.pass = pass, .shapes = &shapes};
    count = split_cycles(&bsp, order, count);
    if (pass->arena->failed)
        return out_of_memory(error);
    if (bsp.stopped)
        return r3d_error_set(error, R3D_ERROR_LIMIT,
                             "too many faces cross to be ordered exactly within the limit of %lu "
                             "pieces (max_pieces); R3D_ORDER_FAST draws them roughly",
                             (unsigned long)pass->max_pieces);
    *batches = emit_order(&bsp, order, count);
    if (last.count) {
        r3d_list all = {0};
        r3d_list_push_all(&all, pass->cursors, *batches);
        r3d_list_join(&all, &last);
        *batches = r3d_list_flatten(&all, pass->arena);
    }
    return pass->arena->failed ? out_of_memory(error) : R3D_OK;
}
