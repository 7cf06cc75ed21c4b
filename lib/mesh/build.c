/* From a source to a mesh. */
#include "mesh/build.h"

bool r3d_source_add_run(r3d_task *task, r3d_source *source, r3d_run run) {
    if (run.part == R3D_NONE || run.material == R3D_NONE)
        return false;
    r3d_run *last = source->run_count ? &source->runs[source->run_count - 1] : NULL;
    if (last && last->kind == run.kind && last->part == run.part &&
        last->material == run.material && last->smoothing == run.smoothing) {
        last->count += run.count;
        return true;
    }
    if (!r3d_task_reserve(task, &source->runs, (size_t)source->run_count + 1, sizeof run))
        return false;
    source->runs[source->run_count++] = run;
    return true;
}

void r3d_source_finish(r3d_heap *heap, r3d_source *source) {
    for (uint32_t i = 0; i < 3; i++) {
        r3d_heap_free(heap, source->lists[i].positions);
        r3d_heap_free(heap, source->lists[i].uvs);
        r3d_heap_free(heap, source->lists[i].normals);
        r3d_heap_free(heap, source->lists[i].flags);
    }
    r3d_heap_free(heap, source->positions);
    r3d_heap_free(heap, source->colors);
    r3d_heap_free(heap, source->normals);
    r3d_heap_free(heap, source->uvs);
    r3d_heap_free(heap, source->runs);
    *source = (r3d_source){0};
}

/* Meshlets need only floats. Giving back the other half of the block lowers the peak of memory. */
static bool narrow_positions(r3d_build *build) {
    r3d_source *source = build->source;
    const r3d_vec3 origin = build->mesh->origin;
    for (size_t i = 0; i < source->position_count; i++) {
        r3d_vec3 p;
        memcpy(&p, &source->positions[i], sizeof p);
        p = r3d_position_is_usable(p) ? r3d_vec3_sub(p, origin) : r3d_vec3_make(0, 0, 0);
        /* Adding 0 turns -0 into 0, so that equal vertices have equal bytes. */
        const float narrow[3] = {(float)p.x + 0.0f, (float)p.y + 0.0f, (float)p.z + 0.0f};
        memcpy((char *)source->positions + i * sizeof narrow, narrow, sizeof narrow);
    }
    build->positions = r3d_heap_resize(build->task->heap, source->positions, source->position_count,
                                       3 * sizeof(float));
    if (build->positions)
        source->positions = NULL;
    return build->positions || r3d_task_out_of_memory(build->task);
}

bool r3d_mesh_build(r3d_task *task, r3d_mesh *mesh, r3d_source *source) {
    r3d_build build = {.task = task, .mesh = mesh, .source = source};
    const bool skips_culling = source->skips_culling;
    const bool done =
        r3d_build_polygons(&build) && r3d_build_two_sided(&build) && r3d_build_survey(&build) &&
        (r3d_mesh_is_empty(mesh) ||
         (r3d_build_normals(&build) && narrow_positions(&build) && r3d_build_groups(&build) &&
          r3d_build_blocks(&build) && r3d_build_meshlets(&build)));
    r3d_heap_free(task->heap, build.positions);
    r3d_heap_free(task->heap, build.order);
    r3d_heap_free(task->heap, build.blocks);
    r3d_heap_free(task->heap, build.packed_normals);
    r3d_source_finish(task->heap, source);
    if (!done || !(skips_culling || r3d_build_closed(&build)))
        return false;
    const r3d_box box = mesh->info.bounds;
    const r3d_vec3 half = r3d_vec3_scale(r3d_vec3_sub(box.high, box.low), 0.5);
    mesh->nodes = r3d_task_alloc(task, 1, sizeof *mesh->nodes);
    if (!mesh->nodes)
        return false;
    mesh->nodes[0] =
        (r3d_node){r3d_mat4_translation(mesh->origin),
                   r3d_vec3_add(r3d_vec3_sub(box.low, mesh->origin), half), half, mesh->closed};
    return r3d_task_advance(task, 1);
}
