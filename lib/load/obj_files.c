/* Finds the files that an OBJ file names, at little more than the cost of reading it. */
#include "load/lines.h"
#include "load/materials.h"

/* Numbers and faces have no 'm', so nearly all of a file is passed over by memchr. */
static bool read_chunk(r3d_loader *loader, r3d_wishes *wishes, const r3d_chunk *chunk, char m) {
    for (const char *at = chunk->start; (at = memchr(at, m, (size_t)(chunk->end - at))) != NULL;) {
        while (at > chunk->start && !r3d_is_break(at[-1]))
            at--;
        r3d_scanner scanner = {.at = at};
        const bool names_library = r3d_word_is(r3d_scan_word(&scanner), "mtllib");
        const r3d_word rest = r3d_scan_rest(&scanner);
        at = scanner.at;
        if (!names_library)
            continue;
        char *list = r3d_copy_text(loader->task.heap, rest.text, rest.length);
        if (!list)
            return r3d_task_out_of_memory(&loader->task);
        for (char *joint = list; (joint = strchr(joint, R3D_JOINT)) != NULL;)
            *joint = ' ';
        const bool added = r3d_wish(loader, &wishes->libraries, list, 0) != R3D_NONE;
        r3d_heap_free(loader->task.heap, list);
        if (!added)
            return false;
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
               r3d_model_was_read(loader, failure) && read_chunk(loader, &wishes, &chunk, 'm') &&
               read_chunk(loader, &wishes, &chunk, 'M') &&
               r3d_task_advance(task, R3D_READING_SHARE * (float)i / (float)count);
    }
    r3d_heap_free(task->heap, chunk.buffer);
    done = done && r3d_grant_wishes(loader, &wishes);
    r3d_wishes_finish(&wishes, task->heap);
    return done;
}
