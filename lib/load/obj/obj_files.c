/* Finds the files that an OBJ file names, at little more than the cost of reading it. */
#include "load/obj/materials.h"
#include "load/obj/obj.h"

static bool read_line(r3d_loader *loader, r3d_wishes *wishes, r3d_scanner *scanner) {
    const r3d_word keyword = r3d_scan_word(scanner);
    const r3d_word rest = r3d_scan_rest(scanner);
    r3d_wish_list *list = NULL;
    if (r3d_word_is(keyword, "mtllib"))
        list = &wishes->libraries;
    else if (r3d_word_is_among(keyword, R3D_OBJ_FILE_KEYWORDS))
        list = &wishes->others;
    else if (r3d_word_is(keyword, "usemtl") && !wishes->materials.names.count)
        list = &wishes->materials; /* one is enough to tell that a library is wanted */
    else
        return true;
    char *name = r3d_copy_text(loader->task.heap, rest.text, rest.length);
    if (!name)
        return r3d_task_out_of_memory(&loader->task);
    for (char *joint = name; (joint = strchr(joint, R3D_JOINT)) != NULL;)
        *joint = ' ';
    const bool added = r3d_wish(loader, list, name, 0) != R3D_NONE;
    r3d_heap_free(loader->task.heap, name);
    return added;
}

/* Each of those keywords has one of these letters and no number has, so memchr passes over nearly
 * all of a file. */
static bool read_chunk(r3d_loader *loader, r3d_wishes *wishes, const r3d_chunk *chunk) {
    for (const char *letter = "mM_"; *letter; letter++) {
        r3d_scanner scanner = {.at = chunk->start};
        while ((scanner.at = memchr(scanner.at, *letter, (size_t)(chunk->end - scanner.at)))) {
            while (scanner.at > chunk->start && !r3d_is_break(scanner.at[-1]))
                scanner.at--;
            if (!read_line(loader, wishes, &scanner))
                return false;
        }
    }
    return true;
}

bool r3d_list_obj_files(r3d_loader *loader, const r3d_input *input) {
    r3d_task *task = &loader->task;
    r3d_wishes wishes = {0};
    r3d_chunk chunk = {0};
    const uint32_t count = r3d_chunk_count(input);
    bool done = true;
    for (uint32_t i = 0; done && i < count; i++) {
        const char *failure = r3d_chunk_read(&chunk, task->heap, input, i);
        done = (failure != r3d_no_memory || r3d_task_out_of_memory(task)) &&
               r3d_model_was_read(loader, failure) && read_chunk(loader, &wishes, &chunk) &&
               r3d_task_advance(task, R3D_READING_SHARE * (float)i / (float)count);
    }
    r3d_heap_free(task->heap, chunk.buffer);
    done = done && r3d_list_wished_files(loader, &wishes);
    r3d_wishes_finish(&wishes, task->heap);
    return done;
}
