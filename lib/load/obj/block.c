#include "load/obj/block.h"

#include "load/obj/vertex_colors.h"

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
    memset(block->counts, 0, sizeof block->counts);
    for (uint32_t i = 0; i < 3; i++)
        block->lists[i].count = 0;
    block->statement_count = block->string_size = 0;
    block->has_relative = false;
    memset(block->warning_lines, 0, sizeof block->warning_lines);
}

bool r3d_obj_place_vertices(r3d_obj_block *block, r3d_builder *builder) {
    for (r3d_vertex_array a = R3D_POSITIONS; a < R3D_INDEXED_ARRAYS; a++) {
        block->bases[a] = r3d_builder_vertex_count(builder, a);
        if (!r3d_builder_add_vertices(builder, a, block->bases[a], block->counts[a]))
            return false;
    }
    const uint32_t first = block->bases[R3D_COLORS] = block->bases[R3D_POSITIONS];
    return !block->counts[R3D_COLORS] ||
           r3d_obj_add_colors(builder, first, block->counts[R3D_COLORS]);
}

static r3d_indexing indexing_of(r3d_obj_summary summary) {
    return !summary.limit ? R3D_NOT_INDEXED : summary.differs ? R3D_OWN_INDICES : R3D_BY_POSITION;
}

bool r3d_obj_place_primitives(r3d_obj_block *block, r3d_builder *builder) {
    for (r3d_primitive kind = R3D_POINTS; kind <= R3D_TRIANGLES; kind++) {
        const r3d_obj_summary *summaries = block->summaries[kind - 1];
        block->list_bases[kind - 1] = r3d_builder_primitive_count(builder, kind);
        if (!r3d_builder_add_primitives(builder, kind, block->lists[kind - 1].count,
                                        indexing_of(summaries[R3D_UVS]),
                                        indexing_of(summaries[R3D_NORMALS])))
            return false;
    }
    return true;
}

static void copy(void *to, const void *from, size_t size) {
    if (to && size)
        memcpy(to, from, size);
}

void r3d_obj_block_copy(const r3d_obj_block *block, const r3d_builder *builder) {
    for (r3d_vertex_array a = R3D_POSITIONS; a <= R3D_COLORS; a++)
        if (block->counts[a])
            memcpy(r3d_builder_vertices(builder, a, block->bases[a]), block->vertices[a],
                   block->counts[a] * r3d_vertex_size(a));
    for (r3d_primitive kind = R3D_POINTS; kind <= R3D_TRIANGLES; kind++) {
        const r3d_obj_list *from = &block->lists[kind - 1];
        const r3d_primitives to =
            r3d_builder_primitives(builder, kind, block->list_bases[kind - 1]);
        for (uint32_t a = 0; a < R3D_INDEXED_ARRAYS; a++)
            copy(to.indices[a], from->indices[a], sizeof(uint32_t) * kind * from->count);
        copy(to.flags, from->flags, from->count);
    }
}

void r3d_obj_block_finish(r3d_obj_block *block, r3d_heap *heap) {
    r3d_heap_free(heap, block->statements);
    r3d_heap_free(heap, block->strings);
    for (uint32_t a = 0; a < R3D_OBJ_ARRAYS; a++)
        r3d_heap_free(heap, block->vertices[a]);
    for (uint32_t i = 0; i < 3; i++) {
        for (uint32_t a = 0; a < R3D_INDEXED_ARRAYS; a++)
            r3d_heap_free(heap, block->lists[i].indices[a]);
        r3d_heap_free(heap, block->lists[i].flags);
        r3d_heap_free(heap, block->lists[i].lines);
    }
}
