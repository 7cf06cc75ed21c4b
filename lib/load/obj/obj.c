/* Reads an OBJ file in waves: parse some blocks on all threads, follow their statements in order on
 * one, and copy their arrays into the mesh on all. So the mesh does not depend on the threads. */
#include "load/obj/obj.h"

#include "load/load.h"
#include "load/obj/indices.h"
#include "load/obj/materials.h"
#include "load/obj/parse.h"
#include "load/obj/vertex_colors.h"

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
    char *mrgb; /* eight digits for each */
    uint32_t mrgb_count;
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

static bool add_mrgb(obj_reader *r, const char *digits) {
    const size_t count = strlen(digits) / 8;
    char *room = r3d_task_extend(&r->loader->task, &r->mrgb, &r->mrgb_count, count, 8);
    return room && memcpy(room, digits, 8 * count);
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
    case R3D_OBJ_MRGB:
        return add_mrgb(r, text);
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
        const bool ends_runs = !next || next->keyword != R3D_OBJ_MRGB;
        for (uint32_t k = 3; ends_runs && k-- > 0;) {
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

/* ---- Blocks ---- */

static void parse_block(void *context, uint32_t index, uint32_t worker) {
    const obj_reader *r = context;
    r3d_heap *heap = r->loader->task.heap;
    r3d_obj_block *block = &r->blocks[index];
    r3d_obj_block_clear(block);
    block->failure = r3d_text_block_read(&r->texts[worker], heap, r->input, r->first_block + index);
    if (!block->failure)
        r3d_obj_parse(block, &r->texts[worker], heap, r->loader->options.scope == R3D_LOAD_FILES);
}

static bool accept_block(obj_reader *r, r3d_obj_block *block) {
    r3d_loader *loader = r->loader;
    block->line_base = r->lines;
    if (block->error_line)
        return r3d_fail_at(loader, R3D_ERROR_FORMAT,
                           r3d_model_line(loader, r->lines + block->error_line), "%s",
                           block->error);
    if (!r3d_check_model_read(loader, block->failure) ||
        !r3d_obj_place_vertices(block, &loader->builder) ||
        !r3d_obj_check_block(loader, &r->checks, block) ||
        !r3d_obj_place_primitives(block, &loader->builder) || !apply_statements(r, block))
        return false;
    if (!r->warning_lines[R3D_OBJ_UNKNOWN])
        memcpy(r->unknown, block->unknown, sizeof r->unknown);
    for (uint32_t i = 0; i < R3D_OBJ_WARNINGS; i++)
        if (block->warning_lines[i] && !r->warning_lines[i])
            r->warning_lines[i] = r->lines + block->warning_lines[i];
    r->lines += block->line_count;
    return true;
}

static void copy_block(void *context, uint32_t index, uint32_t worker) {
    (void)worker;
    const obj_reader *r = context;
    r3d_obj_block_copy(&r->blocks[index], &r->loader->builder);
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
    for (uint32_t i = 0; i < R3D_OBJ_WARNINGS; i++) {
        const char *quote = i == R3D_OBJ_UNKNOWN ? "'" : "";
        if (r->warning_lines[i] &&
            !r3d_warn(r->loader, r3d_model_line(r->loader, r->warning_lines[i]), messages[i],
                      "%s%s%s%s", messages[i], quote, *quote ? r->unknown : "", quote))
            return false;
    }
    return true;
}

static bool read_model(obj_reader *r) {
    r3d_loader *loader = r->loader;
    if (!set_text(r, &r->object, "") || !set_text(r, &r->group, "") ||
        !set_text(r, &r->material, "") || !read_waves(r) ||
        !r3d_obj_check_end(loader, &r->checks, &r->warning_lines[R3D_OBJ_NO_ATTRIBUTE]))
        return false;
    if (r->warning_lines[R3D_OBJ_NOT_COLORS])
        r3d_builder_remove_vertices(&loader->builder, R3D_COLORS);
    bool are_black = false;
    return ensure_elements(r) &&
           r3d_obj_resolve_colors(&loader->builder, r->mrgb, r->mrgb_count, &are_black) &&
           warn(r) && r3d_obj_load_materials(loader, &r->references, are_black);
}

static bool read_obj(r3d_loader *loader, const r3d_input *input) {
    obj_reader r = {
        .loader = loader,
        .input = input,
        .run = {.part = R3D_NONE, .material = R3D_NONE, .smoothing = R3D_SMOOTH_BY_ANGLE}};
    const bool done =
        loader->options.scope == R3D_LOAD_FILES
            ? read_waves(&r) && r3d_obj_list_references(loader, &r.references, r.material != NULL)
            : read_model(&r);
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
    .text = {.test = test_obj, .read = read_obj, .lists_files = true}};

r3d_mesh *r3d_load_obj(const char *path, const r3d_load_options *options, r3d_error *error) {
    return r3d_load_only(&r3d_obj_format, path, options, error);
}
