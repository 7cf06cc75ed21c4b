/* A mask is folded into its texture, which draws faster, unless that would copy a large image. */
#include "load/obj/maps.h"

#include "load/intern.h"
#include "load/obj/colors.h"
#include "load/texture_sizes.h"

/* The texels that folding may add to a model by copying images that something else uses too. */
enum { SPARE_TEXELS = 1 << 20 };

/* Of the progress. */
#define IMAGES_SHARE 0.1f

/* The images that a texture is made of. Either may be R3D_NONE. */
typedef struct image_pair {
    uint32_t color, mask, channel;
} image_pair;

typedef struct map_loader {
    r3d_image_set *set;
    r3d_task *task;
    r3d_material *materials;
    const r3d_mtl_material *const *definitions;
    uint32_t count;        /* of materials */
    uint32_t *pair_counts; /* per image: the different pairs that have it */
    r3d_names pairs;
    r3d_texture **folded; /* per pair, once it is made */
    size_t spare_texels;
} map_loader;

static const r3d_mtl_map *map_of(const map_loader *m, uint32_t material, uint32_t kind) {
    const r3d_mtl_material *definition = m->definitions[material];
    return kind == R3D_MAP_KD ? r3d_mtl_color_map(definition) : &definition->maps[kind];
}

static uint32_t image_number(const map_loader *m, uint32_t material, uint32_t kind) {
    const r3d_mtl_map *map = map_of(m, material, kind);
    const uint32_t image = map->line ? m->set->references[map->reference].image : R3D_NONE;
    /* Naming one image twice is how exporters say that its own alpha counts. */
    const r3d_mtl_map *color = map_of(m, material, R3D_MAP_KD);
    return kind == R3D_MAP_D && color->line && m->set->references[color->reference].image == image
               ? R3D_NONE
               : image;
}

static r3d_decoded_image *image_of(const map_loader *m, uint32_t material, uint32_t kind) {
    const uint32_t image = image_number(m, material, kind);
    return image == R3D_NONE ? NULL : &m->set->images[image];
}

/* ---- Images ---- */

static bool is_wanted(const map_loader *m, uint32_t material, uint32_t kind) {
    const r3d_mtl_material *definition = m->definitions[material];
    const r3d_mtl_map *map = map_of(m, material, kind);
    if (kind == R3D_MAP_KE && definition->has_emission &&
        r3d_is_black(definition->material.emission))
        return false;
    if (kind == R3D_MAP_BUMP && definition->maps[R3D_MAP_NORM].line)
        return false;
    return map->line && r3d_mtl_statements[kind].slot != R3D_SLOT_COUNT &&
           (r3d_mtl_statements[kind].slot != R3D_SLOT_NORMAL || map->bump_scale != 0);
}

static bool wants_images(const map_loader *m) {
    bool any = false;
    for (uint32_t i = 0; i < m->count; i++)
        for (uint32_t kind = 0; kind < R3D_MTL_MAPS; kind++)
            any |= is_wanted(m, i, kind);
    return any;
}

static r3d_image_demand demand_of(const map_loader *m, uint32_t material, uint32_t kind) {
    const r3d_loader *loader = m->set->loader;
    const r3d_slot slot = r3d_mtl_statements[kind].slot;
    const bool is_physical = r3d_is_physical(&m->materials[material]) ||
                             is_wanted(m, material, R3D_MAP_PR) ||
                             is_wanted(m, material, R3D_MAP_PM);
    const bool is_masked = kind <= R3D_MAP_D && is_wanted(m, material, R3D_MAP_D);
    float size = r3d_least_texture_size(loader, material, &map_of(m, material, kind)->options);
    /* A mask is sampled where the colour map is. */
    if (kind == R3D_MAP_D && is_wanted(m, material, R3D_MAP_KD))
        size = fmaxf(size, r3d_least_texture_size(loader, material,
                                                  &map_of(m, material, R3D_MAP_KD)->options));
    return (r3d_image_demand){size, is_physical && r3d_holds_light(slot),
                              is_masked || slot == R3D_SLOT_NORMAL};
}

static bool request_images(map_loader *m) {
    r3d_loader *loader = m->set->loader;
    if (r3d_fits_textures(loader) && wants_images(m) &&
        !r3d_measure_texture_sizes(loader, 1 - 2 * IMAGES_SHARE))
        return false;
    const float start = m->task->fraction;
    const float share = r3d_image_set_decodes_last(m->set) ? 0 : IMAGES_SHARE;
    for (uint32_t i = 0; i < m->count; i++)
        for (uint32_t kind = 0; kind < R3D_MTL_MAPS; kind++) {
            const r3d_mtl_map *map = map_of(m, i, kind);
            if (!is_wanted(m, i, kind))
                continue;
            r3d_image_set_demand(m->set, map->reference, demand_of(m, i, kind));
            if (!r3d_image_set_request(m->set, map->reference, map->line) ||
                !r3d_task_advance(m->task, start + share * (float)i / (float)m->count))
                return false;
        }
    return r3d_image_set_complete(m->set, start + IMAGES_SHARE);
}

static bool is_blank(const r3d_decoded_image *image) { return image && image->is_blank; }

/* Some programs write an alpha channel and leave it 0. But a blank image is how a part is hidden,
 * so that is taken at its word as long as some other part shows. */
static bool ignore_unset_alpha(map_loader *m) {
    bool any_shows = false;
    for (uint32_t i = 0; i < m->count; i++)
        any_shows |= !is_blank(image_of(m, i, R3D_MAP_KD)) && !is_blank(image_of(m, i, R3D_MAP_D));
    for (uint32_t i = 0; i < m->count; i++)
        for (uint32_t kind = R3D_MAP_KD; kind <= R3D_MAP_D; kind++) {
            r3d_decoded_image *image = image_of(m, i, kind);
            if (!image || !image->is_clear || (image->is_blank && any_shows))
                continue;
            image->is_clear = false;
            r3d_pixels_make_opaque(&image->pixels);
            r3d_image_set_warn(m->set, &m->set->references[map_of(m, i, kind)->reference],
                               "has alpha 0 in every texel, so its alpha is ignored");
        }
    return !m->task->error.code;
}

/* Which texture of its image a statement gives its slot, or R3D_IMAGE_USES for none. */
static r3d_image_use use_of(const map_loader *m, uint32_t material, uint32_t kind) {
    const r3d_decoded_image *image =
        is_wanted(m, material, kind) ? image_of(m, material, kind) : NULL;
    if (!image || kind == R3D_MAP_D ||
        (kind == R3D_MAP_KE && r3d_is_black(m->materials[material].emission)))
        return R3D_IMAGE_USES;
    if (r3d_mtl_statements[kind].slot != R3D_SLOT_NORMAL)
        return kind == R3D_MAP_KD || kind == R3D_MAP_KE ? R3D_USE_AS_IT_IS : R3D_USE_OPAQUE;
    if (image->relief == R3D_RELIEF_HEIGHTS)
        return R3D_USE_SLOPES;
    return image->relief == R3D_RELIEF_NORMALS || kind == R3D_MAP_NORM ? R3D_USE_OPAQUE
                                                                       : R3D_IMAGE_USES;
}

/* ---- Masks ---- */

/* The count of pairs of an image that another slot needs too. */
enum { KEEPS_PIXELS = 2 };

static image_pair pair_of(const map_loader *m, uint32_t material) {
    const uint32_t mask = image_number(m, material, R3D_MAP_D);
    return (image_pair){image_number(m, material, R3D_MAP_KD), mask,
                        mask == R3D_NONE ? 0u : (uint8_t)map_of(m, material, R3D_MAP_D)->channel};
}

static uint32_t add_pair(map_loader *m, image_pair pair) {
    const r3d_texture *none = NULL;
    return r3d_intern(m->task, &m->pairs, &pair, sizeof pair, &m->folded, &none, sizeof(void *));
}

static bool count_pairs(map_loader *m) {
    m->pair_counts = r3d_task_zeroed(m->task, m->set->contents.count, sizeof *m->pair_counts);
    for (uint32_t i = 0; m->pair_counts && i < m->count; i++) {
        const image_pair pair = pair_of(m, i);
        const uint32_t known = m->pairs.count;
        const bool is_new = add_pair(m, pair) == known;
        if (pair.color != R3D_NONE)
            m->pair_counts[pair.color] += is_new;
        if (pair.mask != R3D_NONE)
            m->pair_counts[pair.mask] += is_new;
        for (uint32_t kind = R3D_MAP_KE; kind < R3D_MTL_MAPS; kind++)
            if (use_of(m, i, kind) != R3D_IMAGE_USES)
                m->pair_counts[image_number(m, i, kind)] = KEEPS_PIXELS;
    }
    return m->pair_counts && !m->task->error.code;
}

/* It is free if it has been done, or if the result replaces an image of its size. */
static bool affords_folding(map_loader *m, image_pair pair) {
    const size_t color = r3d_pixels_count(&m->set->images[pair.color].pixels);
    const size_t mask = r3d_pixels_count(&m->set->images[pair.mask].pixels);
    if (m->folded[r3d_names_find(&m->pairs, &pair, sizeof pair)] ||
        (color >= mask && m->pair_counts[pair.color] == 1) ||
        (mask >= color && m->pair_counts[pair.mask] == 1))
        return true;
    const size_t cost = color > mask ? color : mask;
    if (cost > m->spare_texels)
        return false;
    m->spare_texels -= cost;
    return true;
}

/* The texture of a pair with a mask, or NULL on failure. */
static const r3d_texture *fold(map_loader *m, image_pair pair) {
    r3d_heap *heap = m->task->heap;
    r3d_decoded_image *images = m->set->images;
    const uint32_t index = add_pair(m, pair);
    if (index == R3D_NONE || m->folded[index])
        return index == R3D_NONE ? NULL : m->folded[index];
    uint8_t white[4] = {255, 255, 255, 255};
    const r3d_pixels color =
        pair.color == R3D_NONE ? (r3d_pixels){1, 1, 4, white, false, 0} : images[pair.color].pixels;
    r3d_pixels merged =
        r3d_pixels_masked(heap, &color, &images[pair.mask].pixels, (char)pair.channel);
    if (pair.color != R3D_NONE && m->pair_counts[pair.color] == 1)
        r3d_pixels_free(heap, &images[pair.color].pixels);
    if (m->pair_counts[pair.mask] == 1)
        r3d_pixels_free(heap, &images[pair.mask].pixels);
    r3d_texture *texture = merged.bytes ? r3d_texture_adopt(heap, &merged) : NULL;
    r3d_pixels_free(heap, &merged);
    return r3d_mesh_own(m->task, m->set->loader->mesh, texture) ? m->folded[index] = texture : NULL;
}

/* Either way, a mask is sampled where the colour map is. */
static bool apply_mask(map_loader *m, uint32_t material) {
    image_pair pair = pair_of(m, material);
    if (pair.mask == R3D_NONE)
        return true;
    r3d_map *slot = &m->materials[material].color_map;
    const r3d_mtl_map *map = map_of(m, material, pair.color == R3D_NONE ? R3D_MAP_D : R3D_MAP_KD);
    if (pair.color != R3D_NONE && !affords_folding(m, pair)) {
        slot = &m->materials[material].mask_map;
        pair.color = R3D_NONE;
    }
    *slot = map->options;
    slot->texture = fold(m, pair);
    return slot->texture && r3d_task_advance(m->task, m->task->fraction);
}

/* ---- Slots ---- */

/* Runs twice: to ask for the textures of the slots that are still empty, and to put them in. */
static void fill_slots(map_loader *m) {
    for (uint32_t i = 0; i < m->count; i++)
        for (uint32_t kind = 0; kind < R3D_MTL_MAPS; kind++) {
            const r3d_image_use use = use_of(m, i, kind);
            const r3d_slot slot = r3d_mtl_statements[kind].slot;
            if (use == R3D_IMAGE_USES || r3d_map_in(&m->materials[i], slot)->texture)
                continue;
            r3d_decoded_image *image = image_of(m, i, kind);
            r3d_map *map = r3d_map_to_edit(&m->materials[i], slot);
            image->needs[use] = true;
            image->pixels.holds_light |= r3d_is_physical(&m->materials[i]) && r3d_holds_light(slot);
            *map = map_of(m, i, kind)->options;
            map->texture = image->textures[use];
            if (slot == R3D_SLOT_NORMAL)
                m->materials[i].normal_scale = map_of(m, i, kind)->bump_scale;
        }
}

static bool make_textures(map_loader *m) {
    if (!ignore_unset_alpha(m) || !count_pairs(m))
        return false;
    for (uint32_t i = 0; i < m->count; i++)
        if (!apply_mask(m, i))
            return false;
    fill_slots(m);
    if (!r3d_image_set_make_textures(m->set))
        return false;
    fill_slots(m);
    return true;
}

bool r3d_mtl_load_maps(r3d_image_set *images, const r3d_mtl_material *const *definitions) {
    r3d_loader *loader = images->loader;
    map_loader m = {.set = images,
                    .task = &loader->task,
                    .materials = loader->mesh->materials,
                    .definitions = definitions,
                    .count = loader->mesh->info.material_count,
                    .spare_texels = SPARE_TEXELS};
    const bool has_vertex_colors = r3d_builder_vertex_count(&loader->builder, R3D_COLORS) > 0;
    bool done = request_images(&m);
    for (uint32_t i = 0; done && i < m.count; i++) {
        r3d_mtl_resolve_finish(&m.materials[i], definitions[i], image_of(&m, i, R3D_MAP_PR),
                               image_of(&m, i, R3D_MAP_PM));
        r3d_mtl_resolve_colors(&m.materials[i], definitions[i], image_of(&m, i, R3D_MAP_KD),
                               image_of(&m, i, R3D_MAP_KE), has_vertex_colors);
    }
    if (done && loader->options.scope == R3D_LOAD_ALL && images->contents.count)
        done = make_textures(&m);
    r3d_names_finish(m.task->heap, &m.pairs);
    r3d_heap_free(m.task->heap, m.folded);
    r3d_heap_free(m.task->heap, m.pair_counts);
    return done;
}
