#include "load/image_set.h"

#include "image/decode.h"
#include "image/pixels.h"
#include "base/hash.h"

#include <stdio.h>

/* Decoding takes a few times an image's size, so only so many run at once. */
enum { MOST_AT_ONCE = 8 };

static const char *name_of(const r3d_image_set *set, uint32_t name) {
    return set->catalog->map_names.items[name - 1];
}

/* A limit and a lack of memory fail the load. */
static bool report(const r3d_image_set *set, uint32_t library, const r3d_mtl_map *map,
                   r3d_status status, const char *is) {
    r3d_path shown;
    r3d_show_path(set->loader, set->catalog->libraries.items[library], &shown);
    const r3d_place place = {shown.text, map->line};
    const char *name = r3d_shorten(name_of(set, map->name));
    if (status == R3D_ERROR_MEMORY)
        return r3d_task_out_of_memory(&set->loader->task);
    if (status == R3D_ERROR_LIMIT)
        return r3d_refuse(set->loader, status, place, "the texture '%s' %s", name, is);
    return r3d_forgive(set->loader, place, name, "the texture '%s' %s", name, is);
}

bool r3d_image_set_warn(const r3d_image_set *set, uint32_t library, const r3d_mtl_map *map,
                        const char *is) {
    return report(set, library, map, R3D_OK, is);
}

/* ---- Decoding ---- */

static void decode(void *context, uint32_t index, uint32_t worker) {
    (void)worker;
    const r3d_image_set *set = context;
    r3d_heap *heap = set->loader->task.heap;
    r3d_set_image *image = &set->images[set->decoded + index];
    const r3d_bytes file = {image->input.data, (size_t)image->input.end};
    const r3d_load_options *load = &set->loader->options;
    const r3d_decode_options options = {load->decoders, load->decoder_count,
                                        load->limits.max_texture_size, load->scope != R3D_LOAD_ALL};
    image->status = r3d_decode_image(heap, &options, file, &image->pixels, &image->error);
    if (!image->pixels.bytes)
        return;
    image->is_clear = r3d_pixels_are_clear(&image->pixels);
    image->is_blank = image->is_clear && r3d_pixels_are_blank(&image->pixels);
    r3d_pixels_average(&image->pixels, &image->mean, &image->median);
    if (!image->keeps_pixels) {
        r3d_heap_free(heap, image->pixels.bytes);
        image->pixels.bytes = NULL;
    }
}

static bool decode_waiting(r3d_image_set *set) {
    r3d_task *task = &set->loader->task;
    r3d_jobs_run(task->jobs, set->contents.count - set->decoded, decode, set);
    for (; set->decoded < set->contents.count; set->decoded++) {
        r3d_set_image *image = &set->images[set->decoded];
        r3d_input_close(set->loader, &image->input);
        if (task->error.code ||
            (image->status != R3D_ERROR_MEMORY && image->status != R3D_ERROR_LIMIT))
            continue;
        const r3d_image_request *first = set->requests;
        while (first->image != set->decoded)
            first++;
        report(set, first->library, &first->map, image->status, image->error.message);
    }
    return !task->error.code;
}

/* ---- Finding ---- */

typedef bool finder(r3d_loader *loader, const char *folder, const char *name, r3d_found *found);

/* Tries the name as it is, and then without its quotes or a comment. */
static bool find(r3d_image_set *set, finder *find_with, uint32_t library, uint32_t number) {
    const char *name = name_of(set, number);
    r3d_path folder, bare;
    const bool quoted = *name == '"';
    const char *end = quoted ? strchr(name + 1, '"') : strstr(name, " #");
    while (end && end > name && end[-1] == ' ')
        end--;
    (void)snprintf(bare.text, sizeof bare.text, "%.*s", end ? (int)(end - name - quoted) : 0,
                   name + quoted);
    (void)r3d_path_join(&folder, set->catalog->libraries.items[library], "..");
    set->found.is_image = true;
    /* What follows an extension is a comment, which must not pass for a part of the extension. */
    const bool bare_first = end && *bare.text && (quoted || !strchr(end, '.'));
    const char *first = bare_first ? bare.text : name, *second = bare_first ? name : bare.text;
    char failure[sizeof set->found.failure];
    if (find_with(set->loader, folder.text, first, &set->found))
        return true;
    memcpy(failure, set->found.failure, sizeof failure);
    if (*second && find_with(set->loader, folder.text, second, &set->found))
        return true;
    memcpy(set->found.failure, failure, sizeof failure);
    return false;
}

/* Files with the same bytes are one image, so copies and links cost no memory. Takes over the
 * input if the image is new. Returns R3D_NONE on failure. */
static uint32_t add_image(r3d_image_set *set, bool keeps_pixels) {
    r3d_task *task = &set->loader->task;
    r3d_input *input = &set->found.input;
    const uint64_t key[] = {input->end, r3d_hash_bytes(input->data, (size_t)input->end)};
    const uint32_t known = set->contents.count;
    if (!r3d_task_reserve(task, &set->images, (size_t)known + 1, sizeof *set->images))
        return R3D_NONE;
    const uint32_t index = r3d_names_add(task->heap, &set->contents, key, sizeof key);
    if (index == R3D_NONE)
        r3d_task_out_of_memory(task);
    if (index == known) {
        set->images[index] = (r3d_set_image){.input = *input, .keeps_pixels = keeps_pixels};
        *input = (r3d_input){0};
    }
    return index;
}

/* Gives the request the image of the file that was found. */
static void read_found(r3d_image_set *set, r3d_image_request *request, bool keeps_pixels) {
    r3d_task *task = &set->loader->task;
    const char *path = set->found.path.text;
    const uint32_t known = r3d_names_find(&set->paths, path, strlen(path));
    if (known != R3D_NONE) {
        request->image = set->path_images[known];
        return;
    }
    const char *failure = r3d_input_load(set->loader, &set->found.input);
    if (failure) {
        char is[sizeof set->found.failure];
        (void)snprintf(is, sizeof is, "cannot be read: %s", failure);
        r3d_image_set_warn(set, request->library, &request->map, is);
        return;
    }
    request->image = add_image(set, keeps_pixels);
    if (!r3d_task_reserve(task, &set->path_images, (size_t)set->paths.count + 1, sizeof known))
        return;
    set->path_images[set->paths.count] = request->image;
    if (r3d_names_add(task->heap, &set->paths, path, strlen(path)) == R3D_NONE)
        r3d_task_out_of_memory(task);
}

/* `lack` is why the file that was found stands in, if it does. */
static bool accept_found(r3d_image_set *set, r3d_image_request *request, bool keeps_pixels,
                         const char *lack) {
    r3d_task *task = &set->loader->task;
    if (set->found.is_guess) {
        r3d_path shown;
        r3d_error is;
        r3d_show_path(set->loader, set->found.path.text, &shown);
        r3d_error_set(&is, R3D_OK, "%s, so '%s' is used", lack, r3d_shorten(shown.text));
        r3d_image_set_warn(set, request->library, &request->map, is.message);
    }
    read_found(set, request, keeps_pixels);
    r3d_input_close(set->loader, &set->found.input);
    const uint32_t waiting = set->contents.count - set->decoded;
    return !task->error.code &&
           ((waiting < MOST_AT_ONCE && waiting < r3d_jobs_worker_count(task->jobs)) ||
            decode_waiting(set));
}

static uint32_t request_number(const r3d_image_set *set, uint32_t library, uint32_t name) {
    const uint32_t key[] = {library, name};
    return r3d_names_find(&set->request_keys, key, sizeof key);
}

bool r3d_image_set_request(r3d_image_set *set, uint32_t library, const r3d_mtl_map *map,
                           bool keeps_pixels) {
    r3d_task *task = &set->loader->task;
    const uint32_t key[] = {library, map->name}, index = set->request_keys.count;
    if (!map->name || request_number(set, library, map->name) != R3D_NONE)
        return true;
    if (!r3d_task_reserve(task, &set->requests, (size_t)index + 1, sizeof *set->requests) ||
        r3d_names_add(task->heap, &set->request_keys, key, sizeof key) == R3D_NONE)
        return r3d_task_out_of_memory(task);
    set->requests[index] = (r3d_image_request){library, *map, R3D_NONE};
    if (find(set, r3d_find, library, map->name))
        return accept_found(set, &set->requests[index], keeps_pixels, "was not found");
    return !task->error.code && r3d_image_set_warn(set, library, map, set->found.failure);
}

/* People convert an image that a program cannot read, and leave the original beside the copy. */
static bool take_converted_copies(r3d_image_set *set) {
    for (uint32_t i = 0; i < set->request_keys.count && !set->loader->task.error.code; i++) {
        r3d_image_request *request = &set->requests[i];
        if (request->image != R3D_NONE &&
            set->images[request->image].status == R3D_ERROR_UNSUPPORTED &&
            find(set, r3d_find_converted, request->library, request->map.name)) {
            const r3d_set_image original = set->images[request->image];
            accept_found(set, request, original.keeps_pixels, original.error.message);
        }
    }
    return decode_waiting(set);
}

static bool list_unread(r3d_image_set *set) {
    const r3d_names *mentions = &set->catalog->mentions;
    r3d_task *task = &set->loader->task;
    set->found.only_lists = true;
    for (uint32_t i = 0;
         i < mentions->count && !task->error.code && r3d_task_advance(task, task->fraction); i++) {
        uint32_t key[2];
        memcpy(key, mentions->items[i], sizeof key);
        /* Without reading it, there is no telling whether a full load would take a copy. */
        if (request_number(set, key[0], key[1]) == R3D_NONE &&
            find(set, r3d_find, key[0], key[1]) && set->loader->options.scope == R3D_LOAD_FILES)
            find(set, r3d_find_converted, key[0], key[1]);
    }
    return !task->error.code;
}

bool r3d_image_set_complete(r3d_image_set *set) {
    bool done = decode_waiting(set) && take_converted_copies(set);
    for (uint32_t i = 0; done && i < set->request_keys.count; i++) {
        const r3d_image_request *request = &set->requests[i];
        if (request->image != R3D_NONE && set->images[request->image].status)
            done = r3d_image_set_warn(set, request->library, &request->map,
                                      set->images[request->image].error.message);
    }
    return done && list_unread(set);
}

uint32_t r3d_image_set_find(const r3d_image_set *set, uint32_t library, const r3d_mtl_map *map) {
    const uint32_t request = request_number(set, library, map->name);
    const uint32_t index = request == R3D_NONE ? R3D_NONE : set->requests[request].image;
    return index == R3D_NONE || set->images[index].status ? R3D_NONE : index;
}

void r3d_image_set_finish(r3d_image_set *set) {
    r3d_heap *heap = set->loader->task.heap;
    for (uint32_t i = 0; i < set->contents.count; i++) {
        r3d_input_close(set->loader, &set->images[i].input);
        r3d_heap_free(heap, set->images[i].pixels.bytes);
    }
    r3d_names_finish(heap, &set->request_keys);
    r3d_names_finish(heap, &set->paths);
    r3d_names_finish(heap, &set->contents);
    r3d_heap_free(heap, set->requests);
    r3d_heap_free(heap, set->path_images);
    r3d_heap_free(heap, set->images);
}
