/* A mask is folded into its texture, which draws faster, unless that would copy a large image. */
#include "load/obj/maps.h"

#include "load/image_set.h"
#include "image/pixels.h"

#include <string.h>

/* The texels that folding may add to a model by copying images that something else uses too. */
enum { SPARE_TEXELS = 1 << 20 };

/* What a texture is made of. One of the two images may be R3D_NONE. */
typedef struct recipe {
    uint32_t color, mask, channel;
} recipe;

typedef struct image_use {
    uint32_t recipes;     /* that materials ask for, and that have the image */
    bool is_plain;        /* some material draws it with no mask folded in */
    r3d_texture *texture; /* for that */
} image_use;

typedef struct mapping {
    r3d_image_set set;
    r3d_material *materials;
    uint32_t count; /* of materials */
    const uint32_t *chosen;
    recipe *wanted;   /* per material */
    image_use *uses;  /* per image */
    r3d_names blends; /* the recipes with a mask that have been made */
    r3d_texture **blended;
    size_t spare_texels;
} mapping;

static const r3d_definition *definition_of(const mapping *m, uint32_t material) {
    return m->chosen[material] == R3D_NONE ? NULL
                                           : &m->set.catalog->definitions[m->chosen[material]];
}

/* ---- Images ---- */

/* Emission maps go last, since only their colour is kept. */
static bool request_images(mapping *m) {
    r3d_task *task = &m->set.loader->task;
    const float start = task->fraction;
    bool done = true;
    for (uint32_t i = 0; done && i < m->count; i++) {
        const r3d_definition *d = definition_of(m, i);
        done = !d || (r3d_image_set_request(&m->set, d->library, r3d_color_map(d), true) &&
                      r3d_image_set_request(&m->set, d->library, &d->alpha_map, true) &&
                      r3d_task_advance(task, start + 0.1f * (float)i / (float)m->count));
    }
    for (uint32_t i = 0; done && i < m->count; i++) {
        const r3d_definition *d = definition_of(m, i);
        done = !d || r3d_is_black(d->material.emission) ||
               (r3d_image_set_request(&m->set, d->library, &d->emission_map, false) &&
                r3d_task_advance(task, task->fraction));
    }
    return done && r3d_image_set_complete(&m->set);
}

static void choose_images(mapping *m, uint32_t material, r3d_map_colors *colors) {
    const r3d_definition *d = definition_of(m, material);
    recipe *wanted = &m->wanted[material];
    *wanted = (recipe){R3D_NONE, R3D_NONE, 0};
    *colors = (r3d_map_colors){0};
    if (!d)
        return;
    wanted->color = r3d_image_set_find(&m->set, d->library, r3d_color_map(d));
    const uint32_t mask = r3d_image_set_find(&m->set, d->library, &d->alpha_map);
    const uint32_t glow = r3d_image_set_find(&m->set, d->library, &d->emission_map);
    /* Naming one image twice is how exporters say that its own alpha counts. */
    if (mask != wanted->color && mask != R3D_NONE) {
        wanted->mask = mask;
        wanted->channel = (uint8_t)d->alpha_map.channel;
    }
    colors->has_texture = wanted->color != R3D_NONE;
    if (colors->has_texture)
        colors->mean = m->set.images[wanted->color].mean;
    /* A flat glow would only wash out a texture that is its own emission map. Of another map, the
     * median suits most of the surface, where the mean would spread a few lamps over all of it. */
    if (glow != R3D_NONE && glow != wanted->color)
        colors->glow = m->set.images[glow].median;
}

static bool is_blank(const mapping *m, uint32_t image) {
    return image != R3D_NONE && m->set.images[image].is_blank;
}

/* Some programs write an alpha channel and leave it 0. But a blank image is how a part is hidden,
 * so that is taken at its word as long as some other part shows. */
static bool reveal_clear_images(mapping *m) {
    bool any_shows = false;
    for (uint32_t i = 0; i < m->count; i++)
        any_shows |= !is_blank(m, m->wanted[i].color) && !is_blank(m, m->wanted[i].mask);
    for (uint32_t i = 0; i < 2 * m->count; i++) {
        const uint32_t index = i % 2 ? m->wanted[i / 2].mask : m->wanted[i / 2].color;
        r3d_set_image *image = index == R3D_NONE ? NULL : &m->set.images[index];
        if (!image || !image->is_clear || (image->is_blank && any_shows))
            continue;
        image->is_clear = false;
        r3d_pixels_make_opaque(&image->pixels);
        const r3d_definition *d = definition_of(m, i / 2);
        if (!r3d_image_set_warn(&m->set, d->library, i % 2 ? &d->alpha_map : r3d_color_map(d),
                                "has alpha 0 in every texel, so its alpha is ignored"))
            return false;
    }
    return true;
}

/* ---- Textures ---- */

static bool count_uses(mapping *m) {
    r3d_task *task = &m->set.loader->task;
    r3d_names seen = {0};
    for (uint32_t i = 0; i < m->count && !task->error.code; i++) {
        const recipe wanted = m->wanted[i];
        const uint32_t known = seen.count;
        if (r3d_names_add(task->heap, &seen, &wanted, sizeof wanted) == R3D_NONE)
            r3d_task_out_of_memory(task);
        if (wanted.color != R3D_NONE)
            m->uses[wanted.color].recipes += seen.count - known;
        if (wanted.mask != R3D_NONE)
            m->uses[wanted.mask].recipes += seen.count - known;
    }
    r3d_names_finish(task->heap, &seen);
    return !task->error.code;
}

/* It costs nothing if the result takes the place of an image of its size. */
static bool affords_folding(mapping *m, recipe r) {
    const size_t color = r3d_pixels_count(&m->set.images[r.color].pixels);
    const size_t mask = r3d_pixels_count(&m->set.images[r.mask].pixels);
    if ((color >= mask && m->uses[r.color].recipes == 1) ||
        (mask >= color && m->uses[r.mask].recipes == 1))
        return true;
    const size_t cost = color > mask ? color : mask;
    if (cost > m->spare_texels)
        return false;
    m->spare_texels -= cost;
    return true;
}

static void free_pixels(mapping *m, uint32_t image) {
    r3d_heap_free(m->set.loader->task.heap, m->set.images[image].pixels.bytes);
    m->set.images[image].pixels.bytes = NULL;
}

/* The texture of a recipe with a mask, or NULL on failure. */
static const r3d_texture *blend(mapping *m, recipe r) {
    r3d_task *task = &m->set.loader->task;
    const uint32_t known = m->blends.count;
    if (!r3d_task_reserve(task, &m->blended, (size_t)known + 1, sizeof(void *)))
        return NULL;
    const uint32_t index = r3d_names_add(task->heap, &m->blends, &r, sizeof r);
    if (index < known)
        return m->blended[index];
    uint8_t white[4] = {255, 255, 255, 255};
    const r3d_pixels color =
        r.color == R3D_NONE ? (r3d_pixels){1, 1, 4, white} : m->set.images[r.color].pixels;
    r3d_pixels merged = {0};
    if (index == known)
        merged =
            r3d_pixels_masked(task->heap, &color, &m->set.images[r.mask].pixels, (char)r.channel);
    if (r.color != R3D_NONE && m->uses[r.color].recipes == 1)
        free_pixels(m, r.color);
    if (m->uses[r.mask].recipes == 1)
        free_pixels(m, r.mask);
    r3d_texture *texture = merged.bytes ? r3d_texture_adopt(task->heap, &merged) : NULL;
    r3d_heap_free(task->heap, merged.bytes);
    return r3d_mesh_own(task, m->set.loader->mesh, texture) ? m->blended[index] = texture : NULL;
}

/* Leaves `texture` NULL where it is to be the plain colour image. */
static bool apply_mask(mapping *m, uint32_t index) {
    r3d_material *material = &m->materials[index];
    const recipe wanted = m->wanted[index], alone = {R3D_NONE, wanted.mask, wanted.channel};
    if (wanted.mask != R3D_NONE) {
        if (wanted.color == R3D_NONE ||
            r3d_names_find(&m->blends, &wanted, sizeof wanted) != R3D_NONE ||
            affords_folding(m, wanted))
            return (material->texture = blend(m, wanted)) != NULL;
        if (!(material->mask_map.texture = blend(m, alone)))
            return false;
    }
    if (wanted.color != R3D_NONE)
        m->uses[wanted.color].is_plain = true;
    return true;
}

static void adopt_plain(void *context, uint32_t index, uint32_t worker) {
    (void)worker;
    mapping *m = context;
    if (m->uses[index].is_plain)
        m->uses[index].texture =
            r3d_texture_adopt(m->set.loader->task.heap, &m->set.images[index].pixels);
}

static void apply_plain(mapping *m, uint32_t index) {
    r3d_material *material = &m->materials[index];
    const uint32_t color = m->wanted[index].color;
    if (!material->texture && color != R3D_NONE)
        material->texture = m->uses[color].texture;
    const r3d_definition *d = definition_of(m, index);
    if (!d || !material->texture)
        return;
    const r3d_mtl_map *map = color == R3D_NONE ? &d->alpha_map : r3d_color_map(d);
    memcpy(material->uv_scale, map->scale, sizeof map->scale);
    memcpy(material->uv_offset, map->offset, sizeof map->offset);
    material->clamp = map->clamp;
    const r3d_texture *mask = material->mask_map.texture;
    material->mask_map = material->color_map;
    material->mask_map.texture = mask;
}

static bool make_textures(mapping *m) {
    r3d_task *task = &m->set.loader->task;
    const uint32_t images = m->set.contents.count;
    m->uses = r3d_task_zeroed(task, images, sizeof *m->uses);
    if (!m->uses || !reveal_clear_images(m) || !count_uses(m))
        return false;
    for (uint32_t i = 0; i < m->count; i++)
        if (!apply_mask(m, i) || !r3d_task_advance(task, task->fraction))
            return false;
    for (uint32_t i = 0; i < images; i++)
        if (!m->uses[i].is_plain)
            free_pixels(m, i);
    r3d_jobs_run(task->jobs, images, adopt_plain, m);
    for (uint32_t i = 0; i < images; i++)
        if (m->uses[i].is_plain)
            r3d_mesh_own(task, m->set.loader->mesh, m->uses[i].texture);
    for (uint32_t i = 0; i < m->count; i++)
        apply_plain(m, i);
    return !task->error.code;
}

bool r3d_load_maps(r3d_loader *loader, const r3d_catalog *catalog, const uint32_t *chosen,
                   r3d_map_colors *colors) {
    r3d_heap *heap = loader->task.heap;
    mapping m = {.set = {.loader = loader, .catalog = catalog},
                 .materials = loader->mesh->materials,
                 .count = loader->mesh->info.material_count,
                 .chosen = chosen,
                 .spare_texels = SPARE_TEXELS};
    m.wanted = r3d_task_alloc(&loader->task, m.count, sizeof *m.wanted);
    bool done = m.wanted && request_images(&m);
    for (uint32_t i = 0; done && i < m.count; i++)
        choose_images(&m, i, &colors[i]);
    if (done && loader->options.scope == R3D_LOAD_ALL && m.set.contents.count)
        done = make_textures(&m);
    r3d_image_set_finish(&m.set);
    r3d_names_finish(heap, &m.blends);
    r3d_heap_free(heap, m.blended);
    r3d_heap_free(heap, m.uses);
    r3d_heap_free(heap, m.wanted);
    return done;
}
