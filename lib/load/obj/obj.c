/* Reads an OBJ file in waves: parse some blocks on all threads, follow their statements in order on
 * one, and copy their arrays into the mesh on all. So the mesh does not depend on the threads. */
#include "load/obj/obj.h"

#include "load/load.h"
#include "load/obj/indices.h"
#include "load/obj/list_files.h"
#include "load/obj/materials.h"
#include "load/obj/parse.h"

enum { BLOCKS_PER_WORKER = 8, MOST_BLOCKS = 128 };

/* Every bare "g" returns to the object's name, which must not take time without bound. */
enum { LONGEST_PART = 1024 };

typedef struct obj_reader {
    r3d_loader *loader;
    const r3d_input *input;
    r3d_text_block *texts; /* per worker */
    r3d_obj_block *blocks; /* of one wave */
    uint32_t first_block;  /* of the wave */
    uint64_t lines;        /* before the next block */
    r3d_obj_checks checks;
    uint64_t warning_lines[R3D_OBJ_WARNINGS];
    char unknown[32];
    uint32_t *mrgb;
    uint32_t mrgb_count;
    bool has_black_colors; /* there are vertex colours, and all are black */
    /* The state that statements change. A part or material is made only once something uses it. */
    char *object, *group, *material;
    uint64_t material_line;
    r3d_run run;
    r3d_obj_references references;
} obj_reader;

/* ---- Statements ---- */

static bool set_text(obj_reader *r, char **text, const char *value) {
    const size_t size = strlen(value) + 1;
    if (!r3d_task_reserve(&r->loader->task, text, size, 1))
        return false;
    memcpy(*text, value, size);
    return true;
}

static uint32_t smoothing_of(const char *text) {
    if (r3d_word_is((r3d_word){text, strlen(text)}, "on"))
        return 1;
    uint32_t group = 0;
    for (; r3d_is_digit(*text); text++)
        group = group * 10 + (uint32_t)(*text - '0');
    return group == R3D_SMOOTH_BY_ANGLE ? group - 1 : group;
}

static bool apply_statement(obj_reader *r, r3d_obj_keyword keyword, const char *text,
                            uint64_t line) {
    switch (keyword) {
    case R3D_OBJ_OBJECT:
        r->run.part = R3D_NONE;
        return set_text(r, &r->object, text) && set_text(r, &r->group, "");
    case R3D_OBJ_GROUP:
        r->run.part = R3D_NONE;
        return set_text(r, &r->group, text);
    case R3D_OBJ_SMOOTHING:
        r->run.smoothing = smoothing_of(text);
        return true;
    case R3D_OBJ_MATERIAL:
        r->run.material = R3D_NONE;
        r->material_line = line;
        return set_text(r, &r->material, text);
    case R3D_OBJ_OTHER_FILE:
        return r3d_obj_add_name(r->loader, &r->references.other_files, text, line) != R3D_NONE;
    default:
        return r3d_obj_add_name(r->loader, &r->references.libraries, text, line) != R3D_NONE;
    }
}

static bool add_run(obj_reader *r, uint32_t kind, uint32_t count) {
    r3d_loader *loader = r->loader;
    if (r->run.part == R3D_NONE) {
        const bool named =
            *r->group && strcmp(r->group, "default") != 0 && strcmp(r->group, "(null)") != 0;
        const char *name = named ? r->group : *r->object ? r->object : "default";
        size_t length = 0;
        while (name[length] && length < LONGEST_PART)
            length++;
        r->run.part = r3d_mesh_add_part(&loader->task, loader->mesh, name, length);
    }
    if (r->run.material == R3D_NONE)
        r->run.material =
            r3d_obj_add_name(loader, &r->references.materials, r->material, r->material_line);
    r->run.kind = (r3d_primitive)kind;
    r->run.count = count;
    return r3d_builder_add_run(&loader->builder, r->run);
}

static bool apply_statements(obj_reader *r, const r3d_obj_block *block) {
    uint32_t done[3] = {0};
    for (size_t i = 0; i <= block->statement_count; i++) {
        const r3d_obj_statement *next = i < block->statement_count ? &block->statements[i] : NULL;
        for (uint32_t k = 3; k-- > 0;) {
            const uint32_t reached = next ? next->after[k] : block->lists[k].count;
            if (reached > done[k] && !add_run(r, k + 1, reached - done[k]))
                return false;
            done[k] = reached;
        }
        if (next &&
            !apply_statement(r, next->keyword, block->strings + next->text, r->lines + next->line))
            return false;
    }
    return true;
}

/* ---- Arrays ---- */

/* Makes room for a colour at each position. Those that it adds before `first` have none. */
static bool add_colors(r3d_builder *builder, uint32_t first) {
    const uint32_t held = r3d_builder_vertex_count(builder, R3D_COLORS);
    float *colors = r3d_builder_add_vertices(
        builder, R3D_COLORS, held, r3d_builder_vertex_count(builder, R3D_POSITIONS) - held);
    for (size_t i = 0; colors && i < 3 * (size_t)(first - held); i++)
        colors[i] = NAN;
    return colors != NULL;
}

static bool add_vertices(r3d_builder *builder, r3d_obj_block *block) {
    for (r3d_vertex_array a = R3D_POSITIONS; a < R3D_INDEXED_ARRAYS; a++) {
        block->bases[a] = r3d_builder_vertex_count(builder, a);
        if (!r3d_builder_add_vertices(builder, a, block->bases[a], block->counts[a]))
            return false;
    }
    return (!block->color_count && !r3d_builder_vertex_count(builder, R3D_COLORS)) ||
           add_colors(builder, block->bases[R3D_POSITIONS]);
}

static r3d_indexing indexing_of(r3d_obj_summary summary) {
    return !summary.limit ? R3D_NOT_INDEXED : summary.differs ? R3D_OWN_INDICES : R3D_BY_POSITION;
}

static bool add_primitives(r3d_builder *builder, r3d_obj_block *block) {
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

static bool accept_block(obj_reader *r, r3d_obj_block *block) {
    r3d_loader *loader = r->loader;
    if (block->error.code == R3D_ERROR_MEMORY)
        return r3d_task_out_of_memory(&loader->task);
    if (block->error.code == R3D_ERROR_FILE)
        return r3d_check_model_read(loader, block->error.message);
    if (block->error.code)
        return r3d_fail_at(loader, block->error.code,
                           r3d_model_line(loader, r->lines + block->error_line), "%s",
                           block->error.message);
    if (!add_vertices(&loader->builder, block) ||
        !r3d_obj_check_block(loader, &r->checks, block, r->lines) ||
        !add_primitives(&loader->builder, block) || !apply_statements(r, block))
        return false;
    if (!r->warning_lines[R3D_OBJ_UNKNOWN])
        memcpy(r->unknown, block->unknown, sizeof r->unknown);
    for (uint32_t i = 0; i < R3D_OBJ_WARNINGS; i++)
        if (block->warning_lines[i] && !r->warning_lines[i])
            r->warning_lines[i] = r->lines + block->warning_lines[i];
    r->lines += block->line_count;
    uint32_t *mrgb =
        r3d_task_extend(&loader->task, &r->mrgb, &r->mrgb_count, block->mrgb_count, sizeof *mrgb);
    copy(mrgb, block->mrgb, block->mrgb_count * sizeof *mrgb);
    return mrgb != NULL;
}

static void copy_block(void *context, uint32_t index, uint32_t worker) {
    (void)worker;
    const obj_reader *r = context;
    const r3d_obj_block *block = &r->blocks[index];
    const r3d_builder *builder = &r->loader->builder;
    for (r3d_vertex_array a = R3D_POSITIONS; a < R3D_INDEXED_ARRAYS; a++)
        copy(r3d_builder_vertices(builder, a, block->bases[a]), block->vertices[a],
             block->counts[a] * r3d_vertex_size(a));
    float *colors = r3d_builder_vertices(builder, R3D_COLORS, block->bases[R3D_POSITIONS]);
    copy(colors, block->colors, block->color_count * r3d_vertex_size(R3D_COLORS));
    for (size_t i = 3 * (size_t)block->color_count;
         colors && i < 3 * (size_t)block->counts[R3D_POSITIONS]; i++)
        colors[i] = NAN;
    for (r3d_primitive kind = R3D_POINTS; kind <= R3D_TRIANGLES; kind++) {
        const r3d_obj_list *from = &block->lists[kind - 1];
        const r3d_primitives to =
            r3d_builder_primitives(builder, kind, block->list_bases[kind - 1]);
        for (uint32_t a = 0; a < R3D_INDEXED_ARRAYS; a++)
            copy(to.indices[a], from->indices[a], sizeof(uint32_t) * kind * from->count);
        copy(to.flags, from->flags, from->count);
    }
}

static void parse_block(void *context, uint32_t index, uint32_t worker) {
    const obj_reader *r = context;
    r3d_heap *heap = r->loader->task.heap;
    r3d_obj_block *block = &r->blocks[index];
    const char *failure =
        r3d_text_block_read(&r->texts[worker], heap, r->input, r->first_block + index);
    if (failure)
        r3d_error_set(&block->error, failure == r3d_no_memory ? R3D_ERROR_MEMORY : R3D_ERROR_FILE,
                      "%s", failure);
    else
        r3d_obj_parse(block, &r->texts[worker], heap);
}

static bool read_wave(obj_reader *r, uint32_t count) {
    r3d_task *task = &r->loader->task;
    r3d_jobs_run(task->jobs, count, parse_block, r);
    for (uint32_t i = 0; i < count; i++)
        if (!accept_block(r, &r->blocks[i]))
            return false;
    r3d_jobs_run(task->jobs, count, copy_block, r);
    r->first_block += count;
    return r3d_task_advance(task, R3D_READING_SHARE * (float)r->first_block /
                                      (float)r3d_text_block_count(r->input));
}

static bool read_waves(obj_reader *r) {
    r3d_task *task = &r->loader->task;
    const uint32_t workers = r3d_jobs_worker_count(task->jobs),
                   total = r3d_text_block_count(r->input);
    uint32_t size = workers > 1 ? workers * BLOCKS_PER_WORKER : 1;
    size = size < MOST_BLOCKS ? size : MOST_BLOCKS;
    r->texts = r3d_task_zeroed(task, workers, sizeof *r->texts);
    r->blocks = r->texts ? r3d_task_zeroed(task, size, sizeof *r->blocks) : NULL;
    bool done = r->blocks != NULL;
    while (done && r->first_block < total)
        done = read_wave(r, total - r->first_block < size ? total - r->first_block : size);
    for (uint32_t i = 0; r->blocks && i < size; i++)
        r3d_obj_block_finish(&r->blocks[i], task->heap);
    for (uint32_t i = 0; r->texts && i < workers; i++)
        r3d_heap_free(task->heap, r->texts[i].buffer);
    r3d_heap_free(task->heap, r->blocks);
    r3d_heap_free(task->heap, r->texts);
    return done;
}

/* ---- The end of the file ---- */

/* With no elements at all, every vertex is a point. */
static bool ensure_elements(obj_reader *r) {
    r3d_task *task = &r->loader->task;
    r3d_builder *builder = &r->loader->builder;
    const uint32_t count = r3d_builder_vertex_count(builder, R3D_POSITIONS);
    if (r->run.kind)
        return true;
    if (r->warning_lines[R3D_OBJ_FREE_FORM])
        return r3d_fail_at(
            r->loader, R3D_ERROR_UNSUPPORTED,
            r3d_model_line(r->loader, r->warning_lines[R3D_OBJ_FREE_FORM]),
            "the file has only free-form curves and surfaces; export it as polygons");
    if (!count)
        return r3d_task_fail(task, R3D_ERROR_FORMAT,
                             r->warning_lines[R3D_OBJ_UNKNOWN]
                                 ? "the file is no OBJ model: it has no vertices"
                                 : "the model is empty: it has no vertices");
    return r3d_builder_add_elements(builder, 1, count, NULL, 0) && add_run(r, R3D_POINTS, count);
}

/* Colours run to 255 if the file's go above 1 and are whole, or go far above it. */
static float color_scale(const float *colors, size_t count) {
    float largest = 0;
    bool whole = true;
    for (size_t i = 0; i < count; i++) {
        largest = colors[i] > largest ? colors[i] : largest;
        whole = whole && !(colors[i] > floorf(colors[i]));
    }
    return largest > (whole ? 1 : 16) ? 255 : 1;
}

static bool resolve_colors(obj_reader *r) {
    r3d_builder *builder = &r->loader->builder;
    const uint32_t positions = r3d_builder_vertex_count(builder, R3D_POSITIONS);
    const size_t count = 3 * (size_t)positions;
    if (r->warning_lines[R3D_OBJ_NOT_COLORS])
        r3d_builder_remove_vertices(builder, R3D_COLORS);
    if (r->mrgb_count && !add_colors(builder, positions))
        return false;
    float *colors = r3d_builder_vertices(builder, R3D_COLORS, 0);
    const float scale = colors ? color_scale(colors, count) : 1;
    bool is_black = colors != NULL;
    for (size_t i = 0; colors && i < count; i++) {
        const bool is_given = !isnan(colors[i]) || i / 3 < r->mrgb_count;
        if (!isnan(colors[i]))
            colors[i] = colors[i] < 0 ? 0 : colors[i] < scale ? colors[i] / scale : 1;
        else
            colors[i] = is_given ? (float)(r->mrgb[i / 3] >> (16 - 8 * (i % 3)) & 255) / 255 : 1;
        is_black = is_black && (!is_given || colors[i] == 0);
    }
    r->has_black_colors = is_black;
    return true;
}

static bool warn(obj_reader *r) {
    static const char *const messages[R3D_OBJ_WARNINGS] = {
        R3D_COMMA_WARNING,
        R3D_NAN_WARNING,
        "a texture coordinate or normal lacks a finite number, so a stand-in is used",
        "an element names a texture coordinate or normal that does not exist, and goes without",
        "an element has too few corners, and is left out",
        "free-form curves and surfaces are left out",
        "a line is left out, since OBJ has no keyword ",
        "the numbers after a position are negative, so they are not taken as colours"};
    r->warning_lines[R3D_OBJ_NO_ATTRIBUTE] = r->checks.first_missing;
    for (uint32_t i = 0; i < R3D_OBJ_WARNINGS; i++) {
        const char *quote = i == R3D_OBJ_UNKNOWN ? "'" : "";
        if (r->warning_lines[i] &&
            !r3d_warn(r->loader, r3d_model_line(r->loader, r->warning_lines[i]), messages[i],
                      "%s%s%s%s", messages[i], quote, *quote ? r->unknown : "", quote))
            return false;
    }
    return true;
}

static bool read_obj(r3d_loader *loader, const r3d_input *input) {
    obj_reader r = {
        .loader = loader,
        .input = input,
        .run = {.part = R3D_NONE, .material = R3D_NONE, .smoothing = R3D_SMOOTH_BY_ANGLE}};
    const bool done = set_text(&r, &r.object, "") && set_text(&r, &r.group, "") &&
                      set_text(&r, &r.material, "") && read_waves(&r) &&
                      r3d_obj_check_end(loader, &r.checks) && ensure_elements(&r) &&
                      resolve_colors(&r) && warn(&r) &&
                      r3d_obj_load_materials(loader, &r.references, r.has_black_colors);
    r3d_heap *heap = loader->task.heap;
    r3d_heap_free(heap, r.checks.forward);
    r3d_obj_references_finish(&r.references, heap);
    r3d_heap_free(heap, r.mrgb);
    r3d_heap_free(heap, r.object);
    r3d_heap_free(heap, r.group);
    r3d_heap_free(heap, r.material);
    return done;
}

/* OBJ has no signature. */
static r3d_match test_obj(const r3d_file_head *head, bool is_expected) {
    (void)head, (void)is_expected;
    return R3D_MATCH_POSSIBLE;
}

const r3d_format r3d_obj_format = {
    .id = R3D_FORMAT_OBJ,
    .extensions = R3D_OBJ_EXTENSIONS,
    .up = {0, 1, 0},
    .text = {.test = test_obj, .read = read_obj, .list_files = r3d_obj_list_files}};

r3d_mesh *r3d_load_obj(const char *path, const r3d_load_options *options, r3d_error *error) {
    const r3d_format *const formats[] = {&r3d_obj_format, NULL};
    r3d_load_options only_obj = options ? *options : (r3d_load_options){0};
    only_obj.format = R3D_FORMAT_OBJ;
    return r3d_load_model(formats, path, NULL, &only_obj, error);
}
