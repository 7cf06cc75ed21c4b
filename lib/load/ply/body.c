/* In waves: cut some blocks, decode them on all threads, make room for their primitives in order,
 * and copy those on all threads. */
#include "load/ply/body.h"

#include "load/ply/records.h"
#include "mesh/cloud.h"

enum { BLOCKS_PER_WORKER = 4, MOST_BLOCKS = 64 };

/* A larger cloud is built in pieces of about this many points, since a point takes twice as much
 * memory on its way as it does in the end. */
enum { PIECE = 1 << 21 };

typedef struct body_reader {
    r3d_loader *loader;
    r3d_ply_looks *looks;
    const r3d_ply_element *vertices;
    r3d_ply_cutter cutter;
    r3d_ply_decoder decoder;
    bool is_cloud;
    r3d_ply_block blocks[MOST_BLOCKS];
    r3d_ply_batch batches[MOST_BLOCKS];
    uint32_t bases[MOST_BLOCKS][3]; /* where each batch's lists go */
} body_reader;

static void decode_block(void *context, uint32_t index, uint32_t worker) {
    (void)worker;
    body_reader *r = context;
    r3d_ply_decode(&r->decoder, &r->blocks[index], &r->batches[index]);
}

/* For all of a mesh's at once, and for those of a cloud that the blocks so far hold. */
static bool make_room_for_vertices(body_reader *r) {
    const uint64_t first = r->vertices->first, records = r->cutter.records;
    const uint64_t passed = !r->is_cloud ? UINT64_MAX : records > first ? records - first : 0;
    const uint64_t count =
        (passed < r->vertices->count ? passed : r->vertices->count) - r->decoder.first_vertex;
    for (r3d_vertex_array a = R3D_POSITIONS; count && a <= R3D_COLORS; a++)
        if (r->decoder.has_array[a] && !r3d_builder_add_vertices(&r->loader->builder, a, 0, count))
            return false;
    return true;
}

static bool note_textures(body_reader *r, const r3d_ply_list *list) {
    r3d_ply_looks *looks = r->looks;
    const uint32_t step = list->textures ? 1 : list->count;
    for (uint32_t i = 0; i < list->count; i += step) {
        const uint32_t texture = list->textures ? list->textures[i] : 0;
        if (!looks->stretch_count ||
            looks->stretches[looks->stretch_count - 1].texture != texture) {
            r3d_ply_stretch *added = r3d_task_extend(&r->loader->task, &looks->stretches,
                                                     &looks->stretch_count, 1, sizeof *added);
            if (!added)
                return false;
            *added = (r3d_ply_stretch){0, texture};
        }
        looks->stretches[looks->stretch_count - 1].count += step;
    }
    return true;
}

static bool accept_batch(body_reader *r, const r3d_ply_batch *batch, uint32_t bases[3]) {
    r3d_loader *loader = r->loader;
    r3d_builder *builder = &loader->builder;
    const r3d_location file = r3d_model_line(loader, 0);
    if (*batch->error)
        r3d_fail_at(loader, R3D_ERROR_FORMAT, r3d_model_line(loader, batch->error_line), "%s",
                    batch->error);
    if (loader->task.error.code ||
        (batch->saw_nan && !r3d_warn(loader, file, NULL, R3D_NAN_WARNING)) ||
        (batch->saw_comma && !r3d_warn(loader, file, NULL, R3D_COMMA_WARNING)))
        return false;
    for (r3d_primitive kind = R3D_POINTS; kind <= R3D_TRIANGLES; kind++) {
        const uint32_t count = batch->lists[kind - 1].count;
        const uint32_t base = bases[kind - 1] = r3d_builder_primitive_count(builder, kind);
        if (!r3d_builder_add_primitives(builder, kind, count,
                                        r->decoder.has_uvs ? R3D_OWN_INDICES : R3D_BY_POSITION,
                                        R3D_BY_POSITION) ||
            (count && r->decoder.has_colors &&
             !r3d_task_reserve(&loader->task, &r->looks->colors[kind - 1], (size_t)base + count,
                               sizeof(r3d_color))))
            return false;
    }
    const r3d_ply_list *triangles = &batch->lists[2];
    return note_textures(r, triangles) &&
           (!r->decoder.has_uvs || !triangles->count ||
            r3d_builder_add_vertices(builder, R3D_UVS, 3 * bases[2], 3 * triangles->count));
}

static void copy_batch(void *context, uint32_t index, uint32_t worker) {
    (void)worker;
    const body_reader *r = context;
    const r3d_builder *builder = &r->loader->builder;
    for (r3d_primitive kind = R3D_POINTS; kind <= R3D_TRIANGLES; kind++) {
        const r3d_ply_list *from = &r->batches[index].lists[kind - 1];
        const uint32_t base = r->bases[index][kind - 1];
        const size_t count = from->count;
        if (!count)
            continue;
        const r3d_primitives to = r3d_builder_primitives(builder, kind, base);
        memcpy(to.positions, from->corners, count * kind * sizeof *to.positions);
        memcpy(to.flags, from->flags, count);
        if (from->colors)
            memcpy(r->looks->colors[kind - 1] + base, from->colors, count * sizeof *from->colors);
        if (!to.uvs)
            continue;
        memcpy(r3d_builder_vertices(builder, R3D_UVS, 3 * base), from->uvs,
               6 * count * sizeof *from->uvs);
        for (uint32_t i = 0; i < 3 * count; i++)
            to.uvs[i] = isnan(from->uvs[2 * (size_t)i]) ? R3D_NONE : 3 * base + i;
    }
}

/* Many programs write zeros for normals that they do not have. */
static bool has_normals(const r3d_builder *builder) {
    const float *normals = r3d_builder_vertices(builder, R3D_NORMALS, 0);
    for (size_t i = 0; i < 3 * (size_t)r3d_builder_vertex_count(builder, R3D_NORMALS); i++)
        if (fabsf(normals[i]) > 0)
            return true;
    return false;
}

static bool end_cloud(body_reader *r, float fraction) {
    r3d_builder *builder = &r->loader->builder;
    const uint32_t count = r3d_builder_vertex_count(builder, R3D_POSITIONS);
    if (!has_normals(builder))
        r3d_builder_remove_vertices(builder, R3D_NORMALS);
    r->decoder.first_vertex += count;
    builder->options.cloud = &r3d_cloud;
    return r3d_builder_add_elements(builder, 1, count, NULL, 0) && r3d_ply_add_runs(r->looks) &&
           r3d_builder_add_node(builder, r3d_builder_end_geometry(builder, fraction), R3D_OWN_PARTS,
                                NULL);
}

static bool read_wave(body_reader *r, uint32_t count) {
    r3d_task *task = &r->loader->task;
    if (!make_room_for_vertices(r))
        return false;
    r3d_jobs_run(task->jobs, count, decode_block, r);
    for (uint32_t i = 0; i < count; i++)
        if (!accept_batch(r, &r->batches[i], r->bases[i]))
            return false;
    if (!r->is_cloud)
        r3d_jobs_run(task->jobs, count, copy_batch, r);
    const r3d_input *input = &r->cutter.input;
    const float share = r->decoder.first_vertex ? 0.9f : R3D_READING_SHARE;
    const float fraction = share * (float)r->cutter.offset / (float)(input->end - input->start);
    const uint32_t held = r3d_builder_vertex_count(&r->loader->builder, R3D_POSITIONS);
    if (r->is_cloud && held >= PIECE &&
        r->vertices->count - r->decoder.first_vertex - held >= PIECE / 8)
        return end_cloud(r, fraction);
    return r3d_task_advance(task, fraction);
}

static void plan(body_reader *r, const r3d_ply_header *header) {
    r3d_ply_decoder *decoder = &r->decoder;
    const r3d_ply_element *vertices = r->vertices = header->of_kind[R3D_PLY_VERTICES];
    r->is_cloud = true;
    for (r3d_ply_kind kind = R3D_PLY_FACES; kind <= R3D_PLY_EDGES; kind++) {
        const r3d_ply_element *element = header->of_kind[kind];
        if (!element)
            continue;
        r->is_cloud = false;
        decoder->has_colors |= r3d_ply_has(element, R3D_PLY_COLOR, 3);
        decoder->has_uvs |= r3d_ply_has(element, R3D_PLY_CORNER_UVS, 1);
        decoder->has_textures |= r3d_ply_has(element, R3D_PLY_TEXTURE, 1);
    }
    const bool is_splat = r3d_ply_is_splat(vertices);
    decoder->has_array[R3D_POSITIONS] = true;
    decoder->has_array[R3D_UVS] =
        r3d_ply_has(vertices, R3D_PLY_UV, 2) && !decoder->has_uvs && !r->is_cloud;
    decoder->has_array[R3D_NORMALS] = r3d_ply_has(vertices, R3D_PLY_NORMAL, 3) && !is_splat;
    decoder->has_array[R3D_COLORS] = r3d_ply_has(vertices, R3D_PLY_COLOR, 3) || is_splat;
}

static bool read_waves(body_reader *r) {
    r3d_task *task = &r->loader->task;
    const r3d_builder *builder = &r->loader->builder;
    const uint32_t workers = r3d_jobs_worker_count(task->jobs);
    const uint32_t most =
        workers < MOST_BLOCKS / BLOCKS_PER_WORKER ? workers * BLOCKS_PER_WORKER : MOST_BLOCKS;
    if (r->is_cloud &&
        !r3d_builder_check_primitives(&r->loader->builder, R3D_POINTS, r->vertices->count))
        return false;
    uint32_t count;
    do
        count = r3d_ply_next_blocks(&r->cutter, r->blocks, most);
    while (count && read_wave(r, count));
    if (task->error.code)
        return false;
    uint32_t primitives = 0;
    for (r3d_primitive kind = R3D_POINTS; kind <= R3D_TRIANGLES; kind++)
        primitives |= r3d_builder_primitive_count(builder, kind);
    return primitives ? r3d_ply_add_runs(r->looks) : end_cloud(r, 0.95f);
}

bool r3d_ply_read_body(r3d_ply_looks *looks, const r3d_input *input) {
    r3d_loader *loader = looks->images->loader;
    r3d_heap *heap = loader->task.heap;
    body_reader *r = r3d_task_zeroed(&loader->task, 1, sizeof *r);
    if (!r)
        return false;
    r->loader = loader;
    r->looks = looks;
    r->cutter = (r3d_ply_cutter){.loader = loader, .header = looks->header, .input = *input};
    r->cutter.input.start = looks->header->body;
    r->decoder = (r3d_ply_decoder){
        .task = &loader->task, .header = looks->header, .builder = &loader->builder};
    plan(r, looks->header);
    const bool done = read_waves(r);
    for (uint32_t i = 0; i < MOST_BLOCKS; i++) {
        r3d_heap_free(heap, r->blocks[i].bytes.buffer);
        r3d_ply_batch_finish(&r->batches[i], heap);
    }
    r3d_heap_free(heap, r);
    return done;
}
