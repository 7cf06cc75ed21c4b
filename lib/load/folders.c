#include "load/folders.h"

#include "base/file.h"
#include "base/text.h"

#include <string.h>

typedef struct entry_key {
    uint32_t listing;
    char name[1024]; /* longer than any system's names */
} entry_key;

/* Returns the key's size. */
static size_t make_key(entry_key *key, r3d_listing listing, const char *name) {
    size_t length = 0;
    key->listing = listing.first;
    for (; name[length] && length < sizeof key->name; length++)
        key->name[length] = r3d_text_lower(name[length]);
    return sizeof key->listing + length;
}

typedef struct lister {
    r3d_folders *folders;
    r3d_task *task;
    r3d_listing listing;
} lister;

static bool add_entry(void *user, const char *name, bool is_folder) {
    lister *l = user;
    r3d_folders *folders = l->folders;
    r3d_heap *heap = l->task->heap;
    entry_key key;
    const size_t size = make_key(&key, l->listing, name), length = strlen(name);
    const uint32_t known = r3d_names_find(&folders->keys, &key, size);
    if (known != R3D_NONE) {
        r3d_folder_entry *entry = &folders->entries[known];
        if (strlen(entry->name) == length && strcmp(name, entry->name) < 0)
            *entry = (r3d_folder_entry){memcpy(entry->name, name, length + 1), is_folder};
        return true;
    }
    const uint32_t index = folders->keys.count;
    char *copy = r3d_copy_text(heap, name, length);
    if (!copy ||
        !r3d_array_reserve(heap, &folders->entries, (size_t)index + 1, sizeof *folders->entries) ||
        r3d_names_add(heap, &folders->keys, &key, size) == R3D_NONE) {
        r3d_heap_free(heap, copy);
        return r3d_task_out_of_memory(l->task);
    }
    folders->entries[index] = (r3d_folder_entry){copy, is_folder};
    l->listing.count++;
    return true;
}

static const r3d_listing *recall(const r3d_folders *folders, const char *path) {
    const uint32_t index = r3d_names_find(&folders->paths, path, strlen(path));
    return index == R3D_NONE ? NULL : &folders->listings[index];
}

static void remember(r3d_folders *folders, r3d_task *task, const char *path, r3d_listing listing) {
    if (!r3d_task_reserve(task, &folders->listings, (size_t)folders->paths.count + 1,
                          sizeof listing))
        return;
    const uint32_t index = r3d_names_add(task->heap, &folders->paths, path, strlen(path));
    if (index == R3D_NONE)
        r3d_task_out_of_memory(task);
    else
        folders->listings[index] = listing;
}

r3d_listing r3d_folders_list(r3d_folders *folders, r3d_task *task, const char *path) {
    const r3d_listing *known = recall(folders, path);
    if (known)
        return *known;
    /* Links can give one folder any number of paths. */
    r3d_path real;
    lister l = {folders, task, {folders->keys.count, 0}};
    if (r3d_file_real_path(path, &real)) {
        known = recall(folders, real.text);
        if (known)
            l.listing = *known;
        else
            r3d_file_list(real.text, add_entry, &l);
        remember(folders, task, real.text, l.listing);
    }
    remember(folders, task, path, l.listing);
    return task->error.code ? (r3d_listing){0} : l.listing;
}

static const r3d_folder_entry *look_up(const r3d_folders *folders, r3d_listing listing,
                                       const char *name) {
    entry_key key;
    const size_t size = make_key(&key, listing, name);
    const uint32_t index = listing.count ? r3d_names_find(&folders->keys, &key, size) : R3D_NONE;
    return index == R3D_NONE ? NULL : &folders->entries[index];
}

/* A system may know other names by several spellings, and on Windows by a short one with a '~'. */
static bool has_one_spelling(const char *name) {
    for (; *name; name++)
        if ((uint8_t)*name >= '~')
            return false;
    return true;
}

/* `name` is the last of `path`. */
static bool find_name(r3d_folders *folders, r3d_task *task, const char *path, char *name,
                      bool any_case) {
    const char first = *name;
    *name = 0;
    const r3d_listing *known = recall(folders, path);
    *name = first;
    /* A missing file is asked for by many names, which a listing answers without the disk. */
    if (known && known->count && has_one_spelling(name) && !look_up(folders, *known, name))
        return false;
    if (r3d_file_exists(path))
        return true;
    if (!any_case)
        return false;
    *name = 0;
    const r3d_listing listing = r3d_folders_list(folders, task, path);
    *name = first;
    const r3d_folder_entry *entry = look_up(folders, listing, name);
    if (!entry || strlen(entry->name) != strlen(name))
        return false;
    memcpy(name, entry->name, strlen(name) + 1);
    return r3d_file_exists(path);
}

bool r3d_folders_find(r3d_folders *folders, r3d_task *task, r3d_path *path, size_t trusted,
                      bool any_case) {
    bool exists = true;
    for (char *name = path->text + trusted; exists && *name;) {
        char *end = name + strcspn(name, "/");
        const char separator = *end;
        *end = 0;
        exists = find_name(folders, task, path->text, name, any_case);
        *end = separator;
        name = end + (separator != 0);
    }
    return exists;
}

void r3d_folders_finish(r3d_folders *folders, r3d_heap *heap) {
    for (uint32_t i = 0; i < folders->keys.count; i++)
        r3d_heap_free(heap, folders->entries[i].name);
    r3d_heap_free(heap, folders->entries);
    r3d_heap_free(heap, folders->listings);
    r3d_names_finish(heap, &folders->keys);
    r3d_names_finish(heap, &folders->paths);
}
