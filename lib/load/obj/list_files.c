#include "load/obj/list_files.h"

#include "load/obj/materials.h"
#include "load/obj/parse.h"

static bool read_line(r3d_loader *loader, r3d_obj_references *references, r3d_scanner *scanner) {
    const r3d_obj_keyword keyword = r3d_obj_keyword_of(r3d_scan_word(scanner));
    const r3d_word rest = r3d_scan_rest(scanner);
    r3d_obj_name_list *list = NULL;
    if (keyword == R3D_OBJ_LIBRARY)
        list = &references->libraries;
    else if (keyword == R3D_OBJ_OTHER_FILE)
        list = &references->other_files;
    else if (keyword == R3D_OBJ_MATERIAL && !references->materials.names.count)
        list = &references->materials; /* one is enough to tell that a library is wanted */
    else
        return true;
    char *name = r3d_copy_text(loader->task.heap, rest.text, rest.length);
    if (!name)
        return r3d_task_out_of_memory(&loader->task);
    for (char *at = name; (at = strchr(at, R3D_CONTINUATION)) != NULL;)
        *at = ' ';
    const bool added = r3d_obj_add_name(loader, list, name, 0) != R3D_NONE;
    r3d_heap_free(loader->task.heap, name);
    return added;
}

/* Each of those keywords has one of these letters and no number has, so memchr passes over nearly
 * all of a file. */
static bool scan_block(r3d_loader *loader, r3d_obj_references *references,
                       const r3d_text_block *text) {
    for (const char *letter = "mM_"; *letter; letter++) {
        r3d_scanner scanner = {.at = text->start};
        while ((scanner.at = memchr(scanner.at, *letter, (size_t)(text->end - scanner.at)))) {
            while (scanner.at > text->start && !r3d_is_break(scanner.at[-1]))
                scanner.at--;
            if (!read_line(loader, references, &scanner))
                return false;
        }
    }
    return true;
}

bool r3d_obj_list_files(r3d_loader *loader, const r3d_input *input) {
    r3d_task *task = &loader->task;
    r3d_obj_references references = {0};
    r3d_text_block text = {0};
    const uint32_t count = r3d_text_block_count(input);
    bool done = true;
    for (uint32_t i = 0; done && i < count; i++) {
        const char *failure = r3d_text_block_read(&text, task->heap, input, i);
        done = r3d_check_model_read(loader, failure) && scan_block(loader, &references, &text) &&
               r3d_task_advance(task, R3D_READING_SHARE * (float)i / (float)count);
    }
    r3d_heap_free(task->heap, text.buffer);
    done = done && r3d_obj_list_references(loader, &references);
    r3d_obj_references_finish(&references, task->heap);
    return done;
}
