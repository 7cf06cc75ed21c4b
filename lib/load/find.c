/* A path is judged as text before the disk sees it, and again once its links are resolved. No file
 * out of bounds is opened: it is only asked whether one is there. */
#include "load/find.h"

#include "base/error.h"
#include "base/text.h"
#include "load/intern.h"
#include "load/scanner.h"

#include <stdio.h>

/* A path from another machine is tried by this many of its last names, and then by fewer. */
enum { LAST_NAMES = 4 };
/* How far above a model its project's folder may be. */
enum { LEVELS_UP = 3 };
/* A folder with more subfolders than this holds a collection, and no one project. */
enum { MOST_SUBFOLDERS = 32 };

typedef struct file_search {
    r3d_loader *loader;
    r3d_found_file *found;
    const char *folder, *name;
    const char *suffixes[LAST_NAMES]; /* of the name, the shortest first; or just the name */
    uint32_t suffix_count;
    bool is_guessing;         /* at folders that the name says nothing of */
    bool leads_outside;       /* the name, as it is written */
    bool exists_outside;      /* a file that a wider root would let be read */
    const char *open_failure; /* why a file that exists was not opened */
} file_search;

static bool resolve(const r3d_loader *loader, const char *folder, r3d_path *resolved) {
    return loader->uses_disk ? r3d_file_real_path(*folder ? folder : ".", resolved)
                             : r3d_path_join(resolved, "", folder);
}

bool r3d_find_begin(r3d_loader *loader) {
    const char *root = loader->options.root;
    const int length = (int)(r3d_path_name(loader->path) - loader->path);
    r3d_path folder;
    (void)snprintf(folder.text, sizeof folder.text, "%.*s", length, loader->path);
    if (root && !resolve(loader, root, &loader->root))
        return r3d_task_fail(&loader->task, R3D_ERROR_FILE,
                             "the root folder '%.200s' does not exist", root);
    /* A model in memory has no folder of its own on the disk, unless it is within the root. */
    const bool resolved = resolve(loader, folder.text, &loader->folder);
    if (root && (!resolved || (loader->in_memory && loader->uses_disk &&
                               !r3d_path_below(loader->folder.text, loader->root.text))))
        loader->folder = loader->root;
    else if (!resolved)
        return r3d_task_fail(&loader->task, R3D_ERROR_FILE, "its folder cannot be found");
    if (!root)
        loader->root = loader->folder;
    return true;
}

/* ---- One path ---- */

/* The part of the path that the model chose, or NULL if it is out of bounds. */
static const char *within_bounds(const r3d_loader *loader, const r3d_path *path) {
    const char *rest = r3d_path_below(path->text, loader->folder.text);
    return rest ? rest : r3d_path_below(path->text, loader->root.text);
}

/* Turns `path` into the real one. Out of bounds, no folder is looked through unless `any_case`. */
static bool is_on_disk(r3d_loader *loader, r3d_path *path, bool any_case) {
    const char *rest = within_bounds(loader, path);
    const size_t trusted = rest ? (size_t)(rest - path->text)
                                : r3d_file_trusted_length(path->text, loader->folder.text);
    r3d_path spelt = *path;
    return trusted &&
           r3d_folders_find(&loader->folders, &loader->task, &spelt, trusted, rest || any_case) &&
           r3d_file_real_path(spelt.text, path);
}

static bool try_path(file_search *s, const char *folder, const char *name) {
    r3d_loader *loader = s->loader;
    r3d_path *path = &s->found->path;
    if (loader->task.error.code || !r3d_path_join(path, folder, name))
        return false;
    const bool as_written = name == s->name && !s->is_guessing,
               starts_within = within_bounds(loader, path) != NULL;
    s->leads_outside |= as_written && !starts_within;
    if (loader->uses_disk && !is_on_disk(loader, path, as_written && !r3d_path_is_absolute(name)))
        return false;
    if (!starts_within || !within_bounds(loader, path)) {
        s->leads_outside |= as_written;
        if (loader->uses_disk && r3d_file_is_regular(path->text))
            s->exists_outside = r3d_list_file(loader, path->text);
        return false;
    }
    if (s->found->only_lists)
        return r3d_file_is_regular(path->text) && r3d_list_file(loader, path->text);
    const char *failure = r3d_input_open(loader, &s->found->input, path->text);
    if (!failure)
        return true;
    r3d_input_close(loader, &s->found->input);
    if (loader->uses_disk && r3d_file_is_regular(path->text))
        r3d_list_file(loader, path->text);
    if (loader->uses_disk && !s->open_failure)
        s->open_failure = failure;
    return false;
}

/* ---- Likely places ---- */

static bool try_folders(file_search *s, const char *name) {
    const char *own = s->loader->folder.text;
    return try_path(s, s->folder, name) || (strcmp(s->folder, own) != 0 && try_path(s, own, name));
}

static void split_suffixes(file_search *s) {
    s->suffixes[0] = s->name;
    s->suffix_count = 0;
    for (const char *at = s->name + strlen(s->name); at > s->name && s->suffix_count < LAST_NAMES;
         at--)
        if (at[-1] == '/' || at[-1] == '\\') {
            if (*at == '/' || *at == '\\' || !*at || strncmp(at, "..", 2) == 0)
                break;
            s->suffixes[s->suffix_count++] = at;
        }
}

static bool try_nearby(file_search *s) {
    if (try_folders(s, s->name))
        return true;
    for (uint32_t i = s->suffix_count; i-- > 0;)
        if (try_folders(s, s->suffixes[i]))
            return true;
    r3d_path usual;
    return r3d_path_join(&usual, "textures", s->suffixes[0]) && try_folders(s, usual.text);
}

/* Projects keep models in one folder and images in another, and name them from the top. */
static bool try_project(file_search *s) {
    static const char usual[][9] = {"textures", "texture", "tex", "maps", "images", "img"};
    r3d_path folder = s->loader->folder, path;
    const bool is_from_top =
        s->suffix_count && !r3d_path_is_absolute(s->name) && !strstr(s->name, "..");
    s->is_guessing = true;
    for (uint32_t level = 0; level <= LEVELS_UP; level++) {
        /* Of the ancestors out of bounds, only the model's parent is worth a hint. */
        if (level > 1 && !r3d_path_below(folder.text, s->loader->root.text))
            return false;
        path = folder;
        if (level && !r3d_path_join(&folder, path.text, ".."))
            return false;
        if (level && is_from_top && try_path(s, folder.text, s->name))
            return true;
        for (uint32_t i = s->suffix_count; level && i-- > 1;)
            if (try_path(s, folder.text, s->suffixes[i]))
                return true;
        for (size_t i = 0; i < sizeof usual / sizeof *usual; i++)
            if (r3d_path_join(&path, usual[i], s->suffixes[0]) &&
                try_path(s, folder.text, path.text))
                return true;
    }
    return false;
}

/* ---- Neighbouring folders, whatever their names ---- */

bool r3d_has_extension(const char *name, const char *extensions) {
    const char *dot = strrchr(name, '.');
    return dot && r3d_word_is_any((r3d_word){dot, strlen(dot)}, extensions);
}

/* The images in a folder with models of its own are theirs. */
static void add_neighbor(r3d_loader *loader, const char *path) {
    const r3d_listing listing = r3d_folders_list(&loader->folders, &loader->task, path);
    for (uint32_t i = 0; i < listing.count; i++)
        if (r3d_has_extension(loader->folders.entries[listing.first + i].name, loader->extensions))
            return;
    r3d_intern_text(&loader->task, &loader->neighbors, path);
}

static void add_subfolders(r3d_loader *loader, const char *folder) {
    const r3d_listing listing = r3d_folders_list(&loader->folders, &loader->task, folder);
    uint32_t count = 0;
    for (uint32_t i = 0; i < listing.count; i++)
        count += loader->folders.entries[listing.first + i].is_folder;
    for (uint32_t i = 0; count <= MOST_SUBFOLDERS && i < listing.count; i++) {
        const r3d_folder_entry entry = loader->folders.entries[listing.first + i];
        r3d_path path;
        if (entry.is_folder && *entry.name != '.' && !strchr(entry.name, '\\') &&
            r3d_path_join(&path, folder, entry.name) && strcmp(path.text, loader->folder.text) != 0)
            add_neighbor(loader, path.text);
    }
}

static void list_neighbors(r3d_loader *loader) {
    r3d_path parent;
    loader->knows_neighbors = true;
    add_subfolders(loader, loader->folder.text);
    if (r3d_path_below(loader->folder.text, loader->root.text) &&
        r3d_path_join(&parent, loader->folder.text, "..")) {
        add_neighbor(loader, parent.text);
        add_subfolders(loader, parent.text);
    }
}

/* Takes a file of the name only if there is just one. */
static bool try_neighbors(file_search *s) {
    r3d_loader *loader = s->loader;
    if (!loader->knows_neighbors)
        list_neighbors(loader);
    uint32_t count = 0, last = 0;
    for (uint32_t i = 0; i < loader->neighbors.count; i++) {
        r3d_path path;
        if (r3d_path_join(&path, loader->neighbors.items[i], s->suffixes[0]) &&
            within_bounds(loader, &path) && is_on_disk(loader, &path, true)) {
            count++;
            last = i;
        }
    }
    s->found->is_guess = count == 1 && try_path(s, loader->neighbors.items[last], s->suffixes[0]);
    return s->found->is_guess;
}

/* ---- The whole search ---- */

/* A file that is where the model says, but is not read, has no stand-in. */
static bool is_missing(const file_search *s) { return !s->open_failure && !s->exists_outside; }

static bool try_everywhere(file_search *s, const char *name, bool widely) {
    s->name = name;
    s->is_guessing = false;
    split_suffixes(s);
    return try_nearby(s) || (widely && is_missing(s) &&
                             (try_project(s) || (s->loader->uses_disk && try_neighbors(s))));
}

static const char EXTENSIONS[][6] = {".png", ".jpg",  ".jpeg", ".tga", ".bmp",
                                     ".gif", ".webp", ".tif",  ".tiff"};
enum { COMMON_EXTENSIONS = 6 }; /* the first, which every build reads */

static bool try_extensions(file_search *s, const char *name, size_t count) {
    const char *dot = strrchr(name, '.');
    const size_t stem = dot && !strpbrk(dot, "/\\") ? (size_t)(dot - name) : strlen(name);
    r3d_path other;
    for (size_t i = 0; i < count && stem < sizeof other.text - 8; i++) {
        (void)snprintf(other.text, sizeof other.text, "%.*s%s", (int)stem, name, EXTENSIONS[i]);
        /* Each question to a host may be costly. */
        file_search next = *s;
        if (!r3d_has_extension(name, EXTENSIONS[i]) &&
            try_everywhere(&next, other.text, s->loader->uses_disk))
            return s->found->is_guess = true;
    }
    return false;
}

static bool is_utf8(const char *text) {
    for (uint32_t length; *text; text += length)
        if (!(length = r3d_utf8_length(text)))
            return false;
    return true;
}

static const char *failure_reason(const file_search *s, const char *name) {
    const bool has_root = s->loader->options.root != NULL;
    if (s->open_failure)
        return "cannot be read: ";
    if (s->exists_outside)
        return has_root ? "is outside the root folder " R3D_ROOT_HINT
                        : "is outside the model's folder " R3D_ROOT_HINT;
    if (s->leads_outside)
        return has_root ? "was not found, and its path leads outside the root folder"
                        : "was not found, and its path leads outside the model's folder";
    return is_utf8(name) ? "was not found" : "was not found, and its name is not UTF-8";
}

static bool search(file_search *s, const char *name) {
    const bool is_image = s->found->kind == R3D_FIND_IMAGE;
    if (s->found->kind != R3D_FIND_CONVERTED)
        return try_everywhere(s, name, is_image) ||
               (is_image && is_missing(s) &&
                try_extensions(s, name, sizeof EXTENSIONS / sizeof *EXTENSIONS));
    for (size_t i = 0; i < COMMON_EXTENSIONS; i++)
        if (r3d_has_extension(name, EXTENSIONS[i]))
            return false;
    return try_extensions(s, name, COMMON_EXTENSIONS);
}

bool r3d_find(r3d_loader *loader, const char *folder, const char *name, r3d_found_file *found) {
    file_search s = {.loader = loader, .found = found, .folder = folder};
    const bool looks = loader->uses_disk || (loader->options.files.open && !found->only_lists);
    if (looks && search(&s, name))
        return true;
    if (!*found->failure)
        (void)snprintf(found->failure, sizeof found->failure, "%s%s",
                       looks ? failure_reason(&s, name)
                             : "was not looked for: a model in memory needs a file hook or a root",
                       s.open_failure ? s.open_failure : "");
    return false;
}

bool r3d_find_uri(r3d_loader *loader, const char *folder, const char *uri, r3d_found_file *found) {
    const size_t scheme = strcspn(uri, ":/");
    const bool is_url =
        (scheme > 1 && strncmp(uri + scheme, "://", 3) == 0) || strncmp(uri, "//", 2) == 0;
    const size_t end = is_url ? strcspn(uri, "?#") : strlen(uri);
    size_t start = is_url ? end : 0;
    while (start && uri[start - 1] != '/')
        start--;
    r3d_path written, decoded;
    (void)snprintf(written.text, sizeof written.text, "%.*s", (int)((end - start) & INT32_MAX),
                   uri + start);
    decoded.text[r3d_unescape_uri(written.text, strlen(written.text), decoded.text)] = 0;
    if (is_url)
        (void)snprintf(found->failure, sizeof found->failure, "is a URL, and r3d fetches nothing");
    return r3d_find(loader, folder, decoded.text, found) ||
           (strcmp(decoded.text, written.text) != 0 &&
            r3d_find(loader, folder, written.text, found));
}
