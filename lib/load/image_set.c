#include "load/image_set.h"

#include "base/hash.h"
#include "image/decode.h"
#include "image/reduce.h"
#include "load/intern.h"

#include <stdio.h>

/* Decoding takes a few times an image's size, so only so many run at once. */
enum { MOST_AT_ONCE = 8 };

/* A limit and a lack of memory fail the load. */
static bool report(const r3d_image_set *set, const r3d_image_reference *reference,
                   r3d_status status, const char *is) {
    r3d_path shown;
    const r3d_location location = {r3d_display_path(set->loader, reference->file, &shown),
                                   reference->line};
    const char *name = r3d_path_tail(reference->name);
    if (status == R3D_ERROR_MEMORY)
        return r3d_task_out_of_memory(&set->loader->task);
    if (status == R3D_ERROR_LIMIT)
        return r3d_fail_at(set->loader, status, location, "the texture '%s' %s", name, is);
    return r3d_warn(set->loader, location, name, "the texture '%s' %s", name, is);
}

bool r3d_image_set_warn(const r3d_image_set *set, const r3d_image_reference *reference,
                        const char *is) {
    return report(set, reference, R3D_OK, is);
}

/* ---- Decoding ---- */

static void join(r3d_image_demand *demand, r3d_image_demand more) {
    demand->least_size = fmaxf(demand->least_size, more.least_size);
    demand->holds_light |= more.holds_light;
    demand->needs_every_texel |= more.needs_every_texel;
}

static void decode(void *context, uint32_t index, uint32_t worker) {
    (void)worker;
    const r3d_image_set *set = context;
    r3d_heap *heap = set->loader->task.heap;
    r3d_decoded_image *image = &set->images[set->decoded + index];
    const r3d_bytes file = {image->input.data, (size_t)image->input.end};
    const r3d_load_options *load = &set->loader->options;
    const r3d_image_demand demand = image->demand;
    const r3d_decode_options options = {load->decoders,
                                        load->decoder_count,
                                        load->limits.max_texture_size,
                                        load->scope != R3D_LOAD_ALL,
                                        demand.needs_every_texel ? 0 : demand.least_size,
                                        demand.holds_light};
    image->error.code = r3d_decode_image(heap, &options, file, &image->pixels, &image->error);
    if (!image->pixels.bytes)
        return;
    image->is_clear = r3d_pixels_are_clear(&image->pixels);
    image->is_blank = image->is_clear && r3d_pixels_are_blank(&image->pixels);
    r3d_pixels_average(&image->pixels, &image->mean);
    image->relief = r3d_pixels_relief(&image->pixels);
    /* What alpha means depends on the use, so an image that has some is reduced as a texture. */
    if (r3d_spare_levels(&image->pixels) && r3d_pixels_are_opaque(&image->pixels) &&
        !r3d_pixels_reduce(heap, &image->pixels))
        image->error.code = R3D_ERROR_MEMORY;
    image->pixels.least_size = demand.least_size;
    image->pixels.holds_light = false; /* until the loader says */
}

static bool decode_up_to(r3d_image_set *set, uint32_t end) {
    r3d_task *task = &set->loader->task;
    r3d_jobs_run(task->jobs, end - set->decoded, decode, set);
    for (; set->decoded < end; set->decoded++) {
        const r3d_error *error = &set->images[set->decoded].error;
        r3d_input_close(set->loader, &set->images[set->decoded].input);
        if (task->error.code || (error->code != R3D_ERROR_MEMORY && error->code != R3D_ERROR_LIMIT))
            continue;
        const r3d_image_reference *first = set->references;
        while (first->image != set->decoded)
            first++;
        report(set, first, error->code, error->message);
    }
    return !task->error.code;
}

/* More than there are threads, so that images of unlike sizes even out. */
static uint32_t batch_size(const r3d_image_set *set) {
    return r3d_jobs_worker_count(set->loader->task.jobs) > 1 ? MOST_AT_ONCE : 1;
}

static bool decode_waiting(r3d_image_set *set, float fraction) {
    r3d_task *task = &set->loader->task;
    for (uint32_t i = 0; r3d_image_set_decodes_last(set) && i < set->request_count; i++) {
        const r3d_image_reference *reference = &set->references[set->requests[i]];
        if (reference->image != R3D_NONE)
            join(&set->images[reference->image].demand, reference->demand);
    }
    const float start = task->fraction;
    const uint32_t count = set->contents.count, batch = batch_size(set);
    while (set->decoded < count && !task->error.code)
        if (decode_up_to(set, count - set->decoded > batch ? set->decoded + batch : count))
            r3d_task_advance(task, start + (fraction - start) * (float)set->decoded / (float)count);
    return !task->error.code;
}

/* The images before this may have been reduced too far for a new use. */
static uint32_t first_reusable(const r3d_image_set *set) {
    return r3d_image_set_decodes_last(set) ? set->decoded : 0;
}

/* Files with the same bytes are one image, so copies and links cost no memory. Takes over the
 * input, which is in memory, if the image is new. Returns R3D_NONE on failure. */
static uint32_t add_image(r3d_image_set *set, r3d_input *input) {
    r3d_task *task = &set->loader->task;
    const uint64_t key[] = {input->end, r3d_hash_bytes(input->data, (size_t)input->end),
                            first_reusable(set)};
    const uint32_t known = set->contents.count;
    const r3d_decoded_image image = {.input = *input};
    const uint32_t index =
        r3d_intern(task, &set->contents, key, sizeof key, &set->images, &image, sizeof image);
    if (index == known)
        *input = (r3d_input){0};
    return index;
}

static bool decode_if_enough_wait(r3d_image_set *set) {
    const r3d_task *task = &set->loader->task;
    const uint32_t waiting = set->contents.count - set->decoded;
    return !task->error.code && (r3d_image_set_decodes_last(set) || waiting < batch_size(set) ||
                                 decode_up_to(set, set->contents.count));
}

/* ---- Files ---- */

/* Tries the name as it is, and then without its quotes or a comment. */
static bool find(r3d_image_set *set, const r3d_image_reference *reference, r3d_found_file *found) {
    const char *name = reference->name;
    r3d_path folder, bare;
    (void)r3d_path_join(&folder, reference->file, "..");
    if (set->has_uris)
        return r3d_find_uri(set->loader, folder.text, name, found);
    const bool quoted = *name == '"';
    const char *end = quoted ? strchr(name + 1, '"') : strstr(name, " #");
    while (end && end > name && end[-1] == ' ')
        end--;
    (void)snprintf(bare.text, sizeof bare.text, "%.*s", end ? (int)(end - name - quoted) : 0,
                   name + quoted);
    /* What follows an extension is a comment, which must not pass for a part of the extension. */
    const bool bare_first = end && *bare.text && (quoted || !strchr(end, '.'));
    const char *first = bare_first ? bare.text : name, *second = bare_first ? name : bare.text;
    return r3d_find(set->loader, folder.text, first, found) ||
           (*second && r3d_find(set->loader, folder.text, second, found));
}

/* Gives the reference the image of the file that was found. */
static void read_found(r3d_image_set *set, r3d_image_reference *reference, r3d_found_file *found) {
    const char *path = found->path.text;
    const uint32_t known = r3d_names_find(&set->paths, path, strlen(path));
    const bool is_read = known != R3D_NONE && set->path_images[known] >= first_reusable(set);
    const char *failure = is_read ? NULL : r3d_input_load(set->loader, &found->input);
    if (failure) {
        (void)snprintf(found->failure, sizeof found->failure, "cannot be read: %s", failure);
        r3d_image_set_warn(set, reference, found->failure);
    } else if (is_read) {
        reference->image = set->path_images[known];
    } else {
        reference->image = add_image(set, &found->input);
        r3d_intern(&set->loader->task, &set->paths, path, strlen(path), &set->path_images,
                   &reference->image, sizeof reference->image);
        if (known != R3D_NONE)
            set->path_images[known] = reference->image;
    }
}

/* `reason` is why another file stands in, if one does. */
static bool read_file(r3d_image_set *set, r3d_image_reference *reference, r3d_find_kind kind,
                      const char *reason) {
    r3d_found_file found = {.kind = kind};
    if (!find(set, reference, &found))
        return kind == R3D_FIND_CONVERTED || r3d_image_set_warn(set, reference, found.failure);
    if (found.is_guess) {
        r3d_path shown;
        r3d_error is;
        r3d_error_set(&is, R3D_OK, "%s, so '%s' is used", reason,
                      r3d_path_tail(r3d_display_path(set->loader, found.path.text, &shown)));
        r3d_image_set_warn(set, reference, is.message);
    }
    read_found(set, reference, &found);
    r3d_input_close(set->loader, &found.input);
    return decode_if_enough_wait(set);
}

/* People convert an image that a program cannot read, and leave the original beside the copy. */
static bool take_converted_copies(r3d_image_set *set) {
    for (uint32_t i = 0; i < set->request_count && !set->loader->task.error.code; i++) {
        r3d_image_reference *reference = &set->references[set->requests[i]];
        if (reference->image != R3D_NONE && !reference->embedded.data &&
            set->images[reference->image].error.code == R3D_ERROR_UNSUPPORTED)
            read_file(set, reference, R3D_FIND_CONVERTED,
                      set->images[reference->image].error.message);
    }
    return decode_waiting(set, set->loader->task.fraction);
}

static bool list_unrequested(r3d_image_set *set) {
    r3d_task *task = &set->loader->task;
    for (uint32_t i = 0; i < set->reference_keys.count && !task->error.code &&
                         r3d_task_advance(task, task->fraction);
         i++) {
        const r3d_image_reference *reference = &set->references[i];
        r3d_found_file named = {.kind = R3D_FIND_IMAGE, .only_lists = true};
        /* Without reading it, there is no telling whether a full load would take a copy. */
        if (!reference->is_requested && !reference->embedded.data && find(set, reference, &named) &&
            set->loader->options.scope == R3D_LOAD_FILES)
            find(set, reference, &(r3d_found_file){.kind = R3D_FIND_CONVERTED, .only_lists = true});
    }
    return !task->error.code;
}

/* ---- The set ---- */

uint32_t r3d_image_set_add(r3d_image_set *set, const char *file, const char *name, size_t length) {
    r3d_task *task = &set->loader->task;
    uint32_t key[2] = {r3d_intern_text(task, &set->strings, file)};
    key[1] = r3d_intern(task, &set->strings, name, length, NULL, NULL, 0);
    if (task->error.code)
        return R3D_NONE;
    const r3d_image_reference reference = {
        .file = set->strings.items[key[0]], .name = set->strings.items[key[1]], .image = R3D_NONE};
    return r3d_intern(task, &set->reference_keys, key, sizeof key, &set->references, &reference,
                      sizeof reference);
}

void r3d_image_set_demand(r3d_image_set *set, uint32_t reference, r3d_image_demand demand) {
    join(&set->references[reference].demand, demand);
}

bool r3d_image_set_request(r3d_image_set *set, uint32_t reference, uint64_t line) {
    r3d_image_reference *r = &set->references[reference];
    if (r->is_requested)
        return true;
    uint32_t *request = r3d_task_extend(&set->loader->task, &set->requests, &set->request_count, 1,
                                        sizeof *request);
    if (!request)
        return false;
    *request = reference;
    r->is_requested = true;
    r->line = line;
    if (!r->embedded.data)
        return read_file(set, r, R3D_FIND_IMAGE, "was not found");
    r3d_input input = {.data = r->embedded.data, .end = r->embedded.size};
    r->image = add_image(set, &input);
    return decode_if_enough_wait(set);
}

bool r3d_image_set_complete(r3d_image_set *set, float fraction) {
    bool done = decode_waiting(set, fraction) && take_converted_copies(set);
    for (uint32_t i = 0; done && i < set->request_count; i++) {
        r3d_image_reference *reference = &set->references[set->requests[i]];
        if (reference->image != R3D_NONE && set->images[reference->image].error.code) {
            done = r3d_image_set_warn(set, reference, set->images[reference->image].error.message);
            reference->image = R3D_NONE;
        }
    }
    return done && list_unrequested(set);
}

/* The last use takes the image's own pixels, and the others a copy. NULL if memory ran out. */
static r3d_texture *make_texture(r3d_heap *heap, r3d_pixels *own, r3d_image_use use, bool is_last) {
    r3d_pixels pixels = use == R3D_USE_SLOPES ? r3d_pixels_slopes(heap, own) : *own;
    if (use != R3D_USE_SLOPES && is_last)
        own->bytes = NULL;
    else if (use != R3D_USE_SLOPES && r3d_pixels_alloc(heap, &pixels))
        memcpy(pixels.bytes, own->bytes, r3d_pixels_count(own) * own->channels);
    if (pixels.bytes && use == R3D_USE_OPAQUE)
        r3d_pixels_make_opaque(&pixels);
    r3d_texture *texture = pixels.bytes ? r3d_texture_adopt(heap, &pixels) : NULL;
    r3d_pixels_free(heap, &pixels);
    return texture;
}

static void make_textures_of(void *context, uint32_t index, uint32_t worker) {
    (void)worker;
    const r3d_image_set *set = context;
    r3d_task *task = &set->loader->task;
    r3d_decoded_image *image = &set->images[index];
    const bool keeps_alpha = image->needs[R3D_USE_AS_IT_IS];
    const bool is_shared =
        keeps_alpha && image->needs[R3D_USE_OPAQUE] && r3d_pixels_are_opaque(&image->pixels);
    for (r3d_image_use use = 0; use < R3D_IMAGE_USES; use++)
        if (image->needs[use] && !(is_shared && use == R3D_USE_OPAQUE)) {
            image->textures[use] = make_texture(task->heap, &image->pixels, use,
                                                use == R3D_USE_AS_IT_IS || !keeps_alpha);
            r3d_mesh_own(task, set->loader->mesh, image->textures[use]);
        }
    if (is_shared)
        image->textures[R3D_USE_OPAQUE] = image->textures[R3D_USE_AS_IT_IS];
    r3d_pixels_free(task->heap, &image->pixels);
}

bool r3d_image_set_make_textures(r3d_image_set *set) {
    r3d_task *task = &set->loader->task;
    r3d_jobs_run(task->jobs, set->contents.count, make_textures_of, set);
    return !task->error.code;
}

void r3d_image_set_finish(r3d_image_set *set) {
    r3d_heap *heap = set->loader->task.heap;
    for (uint32_t i = 0; i < set->contents.count; i++) {
        r3d_input_close(set->loader, &set->images[i].input);
        r3d_pixels_free(heap, &set->images[i].pixels);
    }
    r3d_names_finish(heap, &set->strings);
    r3d_names_finish(heap, &set->reference_keys);
    r3d_names_finish(heap, &set->paths);
    r3d_names_finish(heap, &set->contents);
    r3d_heap_free(heap, set->references);
    r3d_heap_free(heap, set->requests);
    r3d_heap_free(heap, set->path_images);
    r3d_heap_free(heap, set->images);
}
