#include "load/folders.h"

#include "base/file.h"
#include "base/text.h"
#include "load/intern.h"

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

typedef struct listing_builder {
    r3d_folders *folders;
    r3d_task *task;
    r3d_listing listing;
} listing_builder;

static bool add_entry(void *user, const char *name, bool is_folder) {
    listing_builder *l = user;
    r3d_folders *folders = l->folders;
    const uint32_t spelling = r3d_intern_text(l->task, &folders->spellings, name);
    if (spelling == R3D_NONE)
        return false;
    const r3d_folder_entry entry = {folders->spellings.items[spelling], is_folder};
    entry_key key;
    const uint32_t index =
        r3d_intern(l->task, &folders->keys, &key, make_key(&key, l->listing, name),
                   &folders->entries, &entry, sizeof entry);
    if (index != R3D_NONE && strcmp(name, folders->entries[index].name) < 0)
        folders->entries[index] = entry;
    l->listing.count = folders->keys.count - l->listing.first;
    return index != R3D_NONE;
}

static const r3d_listing *find_listing(const r3d_folders *folders, const char *path) {
    const uint32_t index = r3d_names_find(&folders->paths, path, strlen(path));
    return index == R3D_NONE ? NULL : &folders->listings[index];
}

static void store_listing(listing_builder *l, const char *path) {
    r3d_intern(l->task, &l->folders->paths, path, strlen(path), &l->folders->listings, &l->listing,
               sizeof l->listing);
}

r3d_listing r3d_folders_list(r3d_folders *folders, r3d_task *task, const char *path) {
    const r3d_listing *known = find_listing(folders, path);
    if (known)
        return *known;
    /* Links can give one folder any number of paths. */
    r3d_path real;
    listing_builder l = {folders, task, {folders->keys.count, 0}};
    if (r3d_file_real_path(path, &real)) {
        known = find_listing(folders, real.text);
        if (known)
            l.listing = *known;
        else
            r3d_file_list(real.text, add_entry, &l);
        store_listing(&l, real.text);
    }
    store_listing(&l, path);
    return task->error.code ? (r3d_listing){0} : l.listing;
}

static const r3d_folder_entry *find_entry(const r3d_folders *folders, r3d_listing listing,
                                          const char *name) {
    entry_key key;
    const size_t size = make_key(&key, listing, name);
    const uint32_t index = listing.count ? r3d_names_find(&folders->keys, &key, size) : R3D_NONE;
    return index < listing.first + listing.count ? &folders->entries[index] : NULL;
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
    const r3d_listing *known = find_listing(folders, path);
    *name = first;
    /* A missing file is asked for by many names, which a listing answers without the disk. */
    if (known && known->count && has_one_spelling(name) && !find_entry(folders, *known, name))
        return false;
    if (r3d_file_exists(path))
        return true;
    if (!any_case)
        return false;
    *name = 0;
    const r3d_listing listing = r3d_folders_list(folders, task, path);
    *name = first;
    const r3d_folder_entry *entry = find_entry(folders, listing, name);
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
    r3d_names_finish(heap, &folders->spellings);
    r3d_heap_free(heap, folders->entries);
    r3d_heap_free(heap, folders->listings);
    r3d_names_finish(heap, &folders->keys);
    r3d_names_finish(heap, &folders->paths);
}
