#include "load/obj/block.h"

static uint32_t index_limit(const uint32_t *indices, size_t count) {
    int32_t limit = 0; /* signed, as SSE2 compares */
    for (size_t i = 0; i < count; i++)
        limit = (int32_t)(indices[i] + 1) > limit ? (int32_t)(indices[i] + 1) : limit;
    return (uint32_t)limit;
}

void r3d_obj_summarize(r3d_obj_block *block) {
    memset(block->summaries, 0, sizeof block->summaries);
    for (uint32_t k = 0; k < 3; k++) {
        const size_t count = (size_t)block->lists[k].count * (k + 1);
        uint32_t *const *indices = block->lists[k].indices;
        r3d_obj_summary *summaries = block->summaries[k];
        for (uint32_t a = 0; count && a < R3D_INDEXED_ARRAYS; a++) {
            summaries[a].differs =
                a && memcmp(indices[a], indices[0], count * sizeof(uint32_t)) != 0;
            summaries[a].limit =
                !a || summaries[a].differs ? index_limit(indices[a], count) : summaries[0].limit;
        }
    }
}

void r3d_obj_block_clear(r3d_obj_block *block) {
    for (uint32_t i = 0; i < 3; i++)
        block->counts[i] = block->lists[i].count = 0;
    block->color_count = 0;
    block->mrgb_count = block->statement_count = block->string_size = 0;
    block->has_relative = false;
    block->error.code = R3D_OK;
    memset(block->warning_lines, 0, sizeof block->warning_lines);
}

void r3d_obj_block_finish(r3d_obj_block *block, r3d_heap *heap) {
    r3d_heap_free(heap, block->colors);
    r3d_heap_free(heap, block->mrgb);
    r3d_heap_free(heap, block->statements);
    r3d_heap_free(heap, block->strings);
    for (uint32_t i = 0; i < 3; i++) {
        r3d_heap_free(heap, block->vertices[i]);
        for (uint32_t a = 0; a < R3D_INDEXED_ARRAYS; a++)
            r3d_heap_free(heap, block->lists[i].indices[a]);
        r3d_heap_free(heap, block->lists[i].flags);
        r3d_heap_free(heap, block->lists[i].lines);
    }
}
