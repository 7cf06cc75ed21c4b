/* Turns the maps that materials name into textures. Each image is decoded once, several at a time,
 * and an alpha map is merged into its colour map. */
#include "load/image.h"
#include "load/materials.h"

#include <stdio.h>
#include <string.h>

/* Decoding takes a few times an image's size, so only so many run at once. */
enum { MOST_AT_ONCE = 8 };

typedef struct image {
    r3d_input input; /* open until it is decoded */
    const r3d_definition *first_user;
    const r3d_map *first_map;
    bool is_blended; /* so its pixels are kept, and no texture is made of it yet */
    r3d_pixels pixels;
    r3d_texture *texture;
    r3d_status status;
} image;

typedef struct mapping {
    r3d_loader *loader;
    const r3d_catalog *catalog;
    r3d_names requests; /* a library and a map's name */
    uint32_t *answers;  /* the image for each request, or R3D_NONE */
    r3d_names paths;    /* of the images */
    image *images;
    uint32_t decoded; /* the images before this have had their turn */
    r3d_error errors[MOST_AT_ONCE];
    r3d_names blends; /* a colour image, an alpha image and its channel */
    const r3d_texture **blended;
    r3d_found found;
} mapping;

static const char *name_of(const mapping *m, const r3d_map *map) {
    return m->catalog->map_names.items[map->name - 1];
}

static bool report(mapping *m, const r3d_definition *user, const r3d_map *map, r3d_status status,
                   const char *failure) {
    r3d_path shown;
    r3d_show_path(m->loader, m->catalog->libraries.items[user->library], &shown);
    const r3d_place place = {shown.text, map->line};
    const char *name = r3d_shorten(name_of(m, map));
    if (status == R3D_ERROR_MEMORY)
        return r3d_task_out_of_memory(&m->loader->task);
    if (status == R3D_ERROR_LIMIT)
        return r3d_refuse(m->loader, status, place, "the texture '%s' %s", name, failure);
    return r3d_forgive(m->loader, place, name, "the texture '%s' %s", name, failure);
}

/* ---- Decoding ---- */

static void decode(void *context, uint32_t index, uint32_t worker) {
    (void)worker;
    mapping *m = context;
    image *next = &m->images[m->decoded + index];
    const r3d_bytes file = {next->input.data, (size_t)next->input.end};
    if (!next->status)
        next->status = r3d_decode_image(m->loader->task.heap, &m->loader->options, file,
                                        &next->pixels, &m->errors[index]);
    if (next->status || next->is_blended || !next->pixels.bytes)
        return;
    next->texture = r3d_texture_adopt(m->loader->task.heap, &next->pixels);
    next->status = next->texture ? R3D_OK : R3D_ERROR_MEMORY;
}

static bool decode_waiting(mapping *m) {
    r3d_task *task = &m->loader->task;
    const uint32_t count = m->paths.count - m->decoded;
    r3d_jobs_run(task->jobs, count, decode, m);
    for (uint32_t i = 0; i < count; i++) {
        image *next = &m->images[m->decoded++];
        r3d_input_close(m->loader, &next->input);
        if (next->texture)
            r3d_mesh_own(task, m->loader->mesh, next->texture);
        if (next->status && !task->error.code)
            report(m, next->first_user, next->first_map, next->status, m->errors[i].message);
    }
    return !task->error.code;
}

/* ---- Finding ---- */

/* Tries the name as it is, and then without its quotes or a comment. */
static bool find(mapping *m, uint32_t library, const char *name) {
    r3d_path folder, bare;
    const bool quoted = *name == '"';
    const char *end = quoted ? strchr(name + 1, '"') : strstr(name, " #");
    while (end && end > name && end[-1] == ' ')
        end--;
    (void)snprintf(bare.text, sizeof bare.text, "%.*s", end ? (int)(end - name - quoted) : 0,
                   name + quoted);
    (void)r3d_path_join(&folder, m->catalog->libraries.items[library], "..");
    return r3d_find(m->loader, folder.text, name, &m->found) ||
           (*bare.text && r3d_find(m->loader, folder.text, bare.text, &m->found));
}

/* Takes over the input that was found. Returns its image, or R3D_NONE on failure. */
static uint32_t add_image(mapping *m, const r3d_definition *user, const r3d_map *map,
                          bool blended) {
    r3d_task *task = &m->loader->task;
    const char *path = m->found.path.text;
    const uint32_t known = m->paths.count;
    const uint32_t index = r3d_task_reserve(task, &m->images, (size_t)known + 1, sizeof *m->images)
                               ? r3d_names_add(task->heap, &m->paths, path, strlen(path))
                               : R3D_NONE;
    if (index == R3D_NONE)
        r3d_task_out_of_memory(task);
    if (index != known) {
        r3d_input_close(m->loader, &m->found.input);
        return index;
    }
    image *added = &m->images[index];
    *added = (image){m->found.input, user, map, .is_blended = blended};
    const char *failure = r3d_input_load(m->loader, &added->input);
    if (failure)
        added->status = r3d_error_set(&m->errors[index - m->decoded], R3D_ERROR_FILE,
                                      "cannot be read: %s", failure);
    return index;
}

/* The image of a map that has been requested, or R3D_NONE. */
static uint32_t answer(const mapping *m, const r3d_definition *user, const r3d_map *map) {
    const uint32_t key[] = {user->library, map->name};
    const uint32_t index =
        map->name ? m->answers[r3d_names_find(&m->requests, key, sizeof key)] : R3D_NONE;
    return index == R3D_NONE || m->images[index].status ? R3D_NONE : index;
}

static bool request(mapping *m, const r3d_definition *user, const r3d_map *map, bool blended) {
    r3d_task *task = &m->loader->task;
    const uint32_t key[] = {user->library, map->name}, known = m->requests.count;
    if (!map->name || r3d_names_find(&m->requests, key, sizeof key) != R3D_NONE)
        return true;
    if (!r3d_task_reserve(task, &m->answers, (size_t)known + 1, sizeof *m->answers) ||
        r3d_names_add(task->heap, &m->requests, key, sizeof key) == R3D_NONE)
        return r3d_task_out_of_memory(task);
    m->answers[known] = R3D_NONE;
    if (!find(m, user->library, name_of(m, map)))
        return !task->error.code && report(m, user, map, R3D_ERROR_FILE, m->found.failure);
    m->answers[known] = add_image(m, user, map, blended);
    const uint32_t waiting = m->paths.count - m->decoded;
    return !task->error.code &&
           ((waiting < MOST_AT_ONCE && waiting < r3d_jobs_worker_count(task->jobs)) ||
            decode_waiting(m));
}

/* ---- Blending ---- */

static void fetch(uint8_t texel[4], const r3d_pixels *from, const r3d_pixels *size, uint64_t x,
                  uint64_t y) {
    const uint64_t column = from->width == size->width ? x : x * from->width / size->width;
    const uint64_t row = from->height == size->height ? y : y * from->height / size->height;
    const uint8_t *bytes = from->bytes + from->channels * (size_t)(row * from->width + column);
    memcpy(texel, bytes, 3);
    texel[3] = from->channels == 4 ? bytes[3] : 255;
}

/* With no channel named, an image's alpha is the mask if it has one, and else its brightness. */
static char channel_of(const r3d_pixels *mask, char named) {
    if (named && strchr("rgbml", named))
        return named;
    for (size_t i = 0; mask->channels == 4 && i < (size_t)mask->width * mask->height; i++)
        if (mask->bytes[4 * i + 3] != 255)
            return 'm';
    return 'l';
}

static uint32_t mask_value(const uint8_t *texel, char channel) {
    if (channel == 'l')
        return (77u * texel[0] + 150u * texel[1] + 29u * texel[2] + 128) >> 8;
    return texel[channel == 'r' ? 0 : channel == 'g' ? 1 : channel == 'b' ? 2 : 3];
}

/* The result is as large as the larger of the two. */
static r3d_texture *merge(r3d_heap *heap, const r3d_pixels *color, const r3d_pixels *mask,
                          char named) {
    r3d_pixels merged =
        (uint64_t)color->width * color->height >= (uint64_t)mask->width * mask->height ? *color
                                                                                       : *mask;
    const char channel = channel_of(mask, named);
    merged.channels = 4;
    merged.bytes = r3d_heap_alloc(heap, merged.height, 4 * (size_t)merged.width);
    if (!merged.bytes)
        return NULL;
    uint8_t *next = merged.bytes, masking[4];
    for (size_t y = 0; y < merged.height; y++)
        for (size_t x = 0; x < merged.width; x++, next += 4) {
            fetch(next, color, &merged, x, y);
            fetch(masking, mask, &merged, x, y);
            next[3] = (uint8_t)((next[3] * mask_value(masking, channel) + 127) / 255);
        }
    r3d_texture *texture = r3d_texture_adopt(heap, &merged);
    r3d_heap_free(heap, merged.bytes);
    return texture;
}

/* One of `color` and `alpha` may be R3D_NONE. Returns NULL on failure. */
static const r3d_texture *blend(mapping *m, uint32_t color, uint32_t alpha, char channel) {
    r3d_task *task = &m->loader->task;
    const uint32_t key[] = {color, alpha, alpha == R3D_NONE ? 0 : (uint8_t)channel};
    const uint32_t known = m->blends.count,
                   index = r3d_names_add(task->heap, &m->blends, key, sizeof key);
    if (index < known)
        return m->blended[index];
    uint8_t white[4] = {255, 255, 255, 255};
    const r3d_pixels pixels =
        color == R3D_NONE ? (r3d_pixels){1, 1, 4, white} : m->images[color].pixels;

    r3d_texture *texture = NULL;
    if (index == known && r3d_task_reserve(task, &m->blended, (size_t)known + 1, sizeof(void *)))
        texture = alpha == R3D_NONE ? r3d_texture_copy(task->heap, &pixels)
                                    : merge(task->heap, &pixels, &m->images[alpha].pixels, channel);
    return r3d_mesh_own(task, m->loader->mesh, texture) ? m->blended[index] = texture : NULL;
}

static bool apply(mapping *m, const r3d_definition *definition, r3d_material *material) {
    const uint32_t color = answer(m, definition, &definition->color_map);
    uint32_t alpha = answer(m, definition, &definition->alpha_map);
    /* Naming one image twice is how exporters say that its own alpha counts. */
    if (alpha == color)
        alpha = R3D_NONE;
    if (color == R3D_NONE && alpha == R3D_NONE)
        return true;
    const r3d_map *map = color == R3D_NONE ? &definition->alpha_map : &definition->color_map;
    memcpy(material->uv_scale, map->scale, sizeof map->scale);
    memcpy(material->uv_offset, map->offset, sizeof map->offset);
    material->clamp = map->clamp;
    material->texture = alpha == R3D_NONE && m->images[color].texture
                            ? m->images[color].texture
                            : blend(m, color, alpha, definition->alpha_map.channel);
    return material->texture && r3d_task_advance(&m->loader->task, m->loader->task.fraction);
}

/* Materials with an alpha map go first, so that an image's first user knows if a blend needs it. */
static bool request_all(mapping *m, const uint32_t *chosen) {
    r3d_task *task = &m->loader->task;
    const uint32_t count = m->loader->mesh->info.material_count;
    const float start = task->fraction;
    for (uint32_t pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < count; i++) {
            if (chosen[i] == R3D_NONE)
                continue;
            const r3d_definition *user = &m->catalog->definitions[chosen[i]];
            const bool blended =
                user->alpha_map.name && user->alpha_map.name != user->color_map.name;
            if (blended != (pass == 0))
                continue;
            if (!request(m, user, &user->color_map, blended) ||
                !request(m, user, &user->alpha_map, blended) ||
                !r3d_task_advance(task, start + 0.1f * (float)i / (float)count))
                return false;
        }
    return decode_waiting(m);
}

/* Bump maps and the like are not drawn, but a program must know not to write over them. */
static bool list_unread(mapping *m) {
    const r3d_names *mentions = &m->catalog->mentions;
    r3d_task *task = &m->loader->task;
    m->found.only_lists = true;
    for (uint32_t i = 0;
         m->loader->uses_disk && i < mentions->count && r3d_task_advance(task, task->fraction);
         i++) {
        uint32_t key[2];
        memcpy(key, mentions->items[i], sizeof key);
        if (r3d_names_find(&m->requests, key, sizeof key) == R3D_NONE)
            find(m, key[0], m->catalog->map_names.items[key[1] - 1]);
    }
    return !task->error.code;
}

bool r3d_load_maps(r3d_loader *loader, const r3d_catalog *catalog, const uint32_t *chosen) {
    r3d_heap *heap = loader->task.heap;
    mapping m = {.loader = loader, .catalog = catalog};
    const bool has_pixels = loader->options.scope == R3D_LOAD_ALL;
    bool done = request_all(&m, chosen) && list_unread(&m);
    for (uint32_t i = 0; done && has_pixels && i < loader->mesh->info.material_count; i++)
        done = chosen[i] == R3D_NONE ||
               apply(&m, &catalog->definitions[chosen[i]], &loader->mesh->materials[i]);
    for (uint32_t i = 0; i < m.paths.count; i++) {
        r3d_input_close(loader, &m.images[i].input);
        r3d_heap_free(heap, m.images[i].pixels.bytes);
    }
    r3d_names_finish(heap, &m.requests);
    r3d_names_finish(heap, &m.paths);
    r3d_names_finish(heap, &m.blends);
    r3d_heap_free(heap, m.answers);
    r3d_heap_free(heap, m.images);
    r3d_heap_free(heap, m.blended);
    return done;
}
