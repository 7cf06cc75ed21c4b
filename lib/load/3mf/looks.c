#include "load/3mf/looks.h"

#include "base/bytes.h"
#include "load/intern.h"

#include <stdio.h>

/* A group of so few colours is a palette, and each is a material. */
enum { MOST_IN_PALETTE = 64 };
/* Blends of layers, each of which is a texture. */
enum { MOST_BAKES = 4096 };

/* No plastic is darker than this, and a darker one would show no shape. */
#define DARKEST 0.2f

/* ---- Materials ---- */

typedef enum material_source {
    PLAIN,
    FILAMENT,
    BASE,
    FLAT,
    AT_CORNERS,
    TEXTURED,
    BAKED
} material_source;

/* `key` is its kind and two numbers. */
static uint32_t material_for(r3d_3mf_looks *looks, const uint32_t key[3], r3d_material *material,
                             uint32_t reference) {
    r3d_loader *loader = looks->images.loader;
    const uint32_t known = looks->keys.count;
    const uint32_t index = r3d_intern(&loader->task, &looks->keys, key, 3 * sizeof *key,
                                      &looks->references, &reference, sizeof reference);
    return index == known ? r3d_mesh_add_material(&loader->task, loader->mesh, material) : index;
}

/* `color` is from r3d_3mf_color; an alpha of 0 is one that was never set. With no name, it takes
 * its filament's number or its colour. */
static uint32_t plastic(r3d_3mf_looks *looks, material_source kind, uint32_t number, uint32_t color,
                        const char *name) {
    const uint32_t key[3] = {kind, number, color};
    const uint32_t known = r3d_names_find(&looks->keys, key, sizeof key);
    if (known != R3D_NONE)
        return known;
    char usual[24];
    (void)snprintf(usual, sizeof usual, kind == FILAMENT ? "filament %u" : "#%06X",
                   kind == FILAMENT ? number : color & 0xFFFFFF);
    const r3d_color own = r3d_color_hex(color);
    const float lift = fmaxf(DARKEST - fmaxf(own.r, fmaxf(own.g, own.b)), 0);
    r3d_material material = r3d_material_default();
    material.name = *name ? name : usual;
    material.diffuse = (r3d_color){own.r + lift, own.g + lift, own.b + lift};
    material.transparency = color >> 24 ? 1 - (float)(color >> 24) / 255 : 0;
    return material_for(looks, key, &material, R3D_NONE);
}

static uint32_t plain_color(void) { return r3d_pack_color(r3d_material_default().diffuse); }

/* A model that was saved with no project has paint, but no colours for it. */
static uint32_t filament_color(const r3d_3mf_document *document, uint32_t filament) {
    static const uint32_t stand_ins[] = {0xE8743B, 0x3B8FE8, 0x4CB85C,
                                         0xE8C63B, 0xB05CD6, 0xD64550};
    if (filament <= document->filament_count && document->filaments[filament - 1])
        return document->filaments[filament - 1];
    return filament == 1 ? plain_color()
                         : stand_ins[(filament - 2) % (sizeof stand_ins / sizeof *stand_ins)];
}

uint32_t r3d_3mf_filament_material(r3d_3mf_looks *looks, uint32_t filament) {
    return plastic(looks, FILAMENT, filament, filament_color(looks->document, filament), "");
}

/* ---- Layers ---- */

/* NULL unless it has all three indices. */
static const r3d_3mf_group *group_with(const r3d_3mf_document *document, uint32_t number,
                                       const uint32_t indices[3]) {
    const r3d_3mf_group *group = number == R3D_NONE ? NULL : &document->groups[number];
    for (uint32_t k = 0; group && k < 3; k++)
        group = indices[k] < group->count ? group : NULL;
    return group;
}

static const r3d_3mf_group *group_of(const r3d_3mf_document *document, r3d_3mf_properties p) {
    return group_with(document, r3d_names_find(&document->group_keys, &p.group, sizeof p.group),
                      p.indices);
}

static void set_color(float rgba[4], uint32_t color) {
    const r3d_color own = r3d_color_hex(color);
    memcpy(rgba, (float[4]){own.r, own.g, own.b, (float)(color >> 24) / 255}, 4 * sizeof *rgba);
}

static bool add_layer(r3d_3mf_layers *layers, const r3d_3mf_group *group, const uint32_t indices[3],
                      bool multiplies) {
    if (!group || group->kind == R3D_3MF_LAYERS)
        return false;
    const bool is_texture = group->kind == R3D_3MF_TEXCOORDS;
    const bool is_material = group->kind == R3D_3MF_MATERIALS;
    layers->has_material |= is_material && !layers->count;
    r3d_3mf_layer *layer = &layers->items[layers->count];
    *layer =
        (r3d_3mf_layer){is_texture ? group->texture : R3D_NONE, multiplies, !layers->count, {{0}}};
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t *words = group->words + (size_t)indices[is_material ? 0 : k] * group->width;
        for (uint32_t axis = 0; is_texture && axis < 2; axis++)
            layer->corners[k][axis] = r3d_float_of_bits(words[axis]);
        if (!is_texture)
            set_color(layer->corners[k], words[0]);
    }
    layers->count++;
    return true;
}

static bool find_layers(const r3d_3mf_document *document, const r3d_3mf_group *group,
                        const uint32_t indices[3], r3d_3mf_layers *layers) {
    layers->count = layers->has_material = 0;
    if (!group || group->kind != R3D_3MF_LAYERS)
        return add_layer(layers, group, indices, false);
    for (uint32_t i = 0; i < group->width; i++) {
        uint32_t own[3];
        for (uint32_t k = 0; k < 3; k++)
            own[k] = group->words[(size_t)indices[k] * group->width + i];
        if (!add_layer(layers, group_with(document, group->layers[i], own), own,
                       group->multiplies >> i & 1))
            return false;
    }
    return true;
}

static const r3d_3mf_layer *first_texture(const r3d_3mf_layers *layers) {
    for (uint32_t i = 0; i < layers->count; i++)
        if (layers->items[i].texture != R3D_NONE)
            return &layers->items[i];
    return NULL;
}

static uint32_t stock_color(const r3d_3mf_document *document, r3d_3mf_stock stock) {
    r3d_3mf_layers layers;
    if (find_layers(document, group_of(document, stock.properties), stock.properties.indices,
                    &layers) &&
        !first_texture(&layers))
        return r3d_pack_color(r3d_3mf_corner_color(&layers, 0));
    return filament_color(document, stock.filament ? stock.filament : 1);
}

/* ---- Textures ---- */

static void open_texture(r3d_3mf_looks *looks, r3d_3mf_texture *texture) {
    r3d_loader *loader = looks->images.loader;
    r3d_archive *archive = &looks->document->archive;
    if (texture->is_opened)
        return;
    texture->is_opened = true;
    texture->reference = R3D_NONE;
    texture->path = texture->path ? texture->path : "";
    const uint32_t entry = r3d_archive_find(archive, texture->path);
    r3d_path model;
    if (entry == R3D_NONE) {
        r3d_warn(loader, r3d_model_line(loader, 0), texture->path,
                 "the texture '%.100s' is not in the archive", texture->path);
    } else if (r3d_model_real_path(loader, &model)) {
        const char *name = r3d_archive_name(archive, entry);
        texture->reference = r3d_image_set_add(&looks->images, model.text, name, strlen(name));
        if (texture->reference != R3D_NONE &&
            !looks->images.references[texture->reference].embedded.data)
            looks->images.references[texture->reference].embedded =
                r3d_archive_load(archive, entry);
    }
}

static bool leaves_image(const r3d_3mf_layer *layer, uint32_t axis) {
    bool leaves = false;
    for (uint32_t k = 0; k < 3; k++)
        leaves |= layer->corners[k][axis] < 0 || layer->corners[k][axis] > 1;
    return leaves;
}

/* Whether one blend of the whole images serves, with the UVs of `base`. */
static bool lie_alike(const r3d_3mf_texture *textures, const r3d_3mf_layers *layers,
                      const r3d_3mf_layer *base) {
    bool alike = true;
    for (const r3d_3mf_layer *layer = layers->items; layer < layers->items + layers->count;
         layer++) {
        if (layer->texture == R3D_NONE) {
            alike &= memcmp(layer->corners[0], layer->corners[1], 2 * sizeof *layer->corners) == 0;
            continue;
        }
        const r3d_3mf_texture *own = &textures[layer->texture];
        alike &= memcmp(layer->corners, base->corners, sizeof base->corners) == 0;
        for (uint32_t k = 0; k < 2; k++)
            alike &= !leaves_image(layer, k) ||
                     (!own->ends[k] && own->wrap[k] == textures[base->texture].wrap[k]);
    }
    return alike;
}

static void span_whole_images(r3d_3mf_layers *layers) {
    static const float whole[3][4] = {{0, 0}, {1, 0}, {0, 1}};
    for (r3d_3mf_layer *layer = layers->items; layer < layers->items + layers->count; layer++)
        for (uint32_t k = 0; k < 3; k++)
            memmove(layer->corners[k], layer->texture == R3D_NONE ? layer->corners[0] : whole[k],
                    sizeof whole[k]);
}

static size_t size_of(const r3d_3mf_layers *layers) {
    return offsetof(r3d_3mf_layers, items) + layers->count * sizeof *layers->items;
}

static uint32_t baked_material(r3d_3mf_looks *looks, const r3d_3mf_layers *layers,
                               r3d_material *material) {
    const uint32_t none = R3D_NONE;
    const uint32_t bake = r3d_intern(&looks->images.loader->task, &looks->bakes, layers,
                                     size_of(layers), &looks->baked, &none, sizeof none);
    if (bake == R3D_NONE)
        return R3D_NONE;
    return looks->baked[bake] = material_for(looks, (uint32_t[]){BAKED, bake, 0}, material, none);
}

/* Past the limit, layers take a blend that there is already, or only their first texture. */
static void coarsen(const r3d_3mf_looks *looks, r3d_3mf_layers *layers) {
    r3d_loader *loader = looks->images.loader;
    span_whole_images(layers);
    if (r3d_names_find(&looks->bakes, layers, size_of(layers)) != R3D_NONE)
        return;
    r3d_warn(loader, r3d_model_line(loader, 0), NULL,
             "triangles blend their layers in more than %d ways, so the rest show one texture",
             MOST_BAKES);
    layers->items[0] = *first_texture(layers);
    layers->count = 1;
}

static r3d_3mf_look textured_look(r3d_3mf_looks *looks, r3d_3mf_layers *layers,
                                  r3d_3mf_stock stock) {
    r3d_3mf_texture *textures = looks->document->textures;
    for (uint32_t i = 0; i < layers->count; i++)
        if (layers->items[i].texture != R3D_NONE)
            open_texture(looks, &textures[layers->items[i].texture]);
    const r3d_3mf_layer base = *first_texture(layers);
    const r3d_3mf_texture *texture = &textures[base.texture];
    const bool is_full = looks->bakes.count >= MOST_BAKES;
    const bool is_shared = is_full || lie_alike(textures, layers, &base);
    r3d_3mf_look look = {.has_uvs = true, .uvs = {{0, 0}, {1, 0}, {0, 1}}};
    r3d_material material = r3d_material_default();
    material.name = r3d_path_name(texture->path);
    material.clamp = !is_shared;
    material.nearest = texture->nearest;
    memcpy(material.wrap, texture->wrap, sizeof material.wrap);
    for (uint32_t k = 0; is_shared && k < 3; k++)
        memcpy(look.uvs[k], base.corners[k], sizeof look.uvs[k]);
    if (is_full && layers->count > 1) {
        coarsen(looks, layers);
    } else if (is_shared) {
        span_whole_images(layers);
    } else if (layers->items[0].texture != R3D_NONE) {
        memmove(layers->items + 1, layers->items, layers->count++ * sizeof *layers->items);
        layers->items[0] = (r3d_3mf_layer){.texture = R3D_NONE};
        for (uint32_t k = 0; k < 3; k++)
            set_color(layers->items[0].corners[k], stock_color(looks->document, stock));
    }
    look.material = layers->count > 1 ? baked_material(looks, layers, &material)
                                      : material_for(looks, (uint32_t[]){TEXTURED, base.texture, 0},
                                                     &material, texture->reference);
    return look;
}

/* ---- Looks ---- */

static uint32_t base_material(r3d_3mf_looks *looks, const r3d_3mf_group *group, uint32_t index) {
    const uint32_t *words = group->words + 2 * (size_t)index;
    return plastic(looks, BASE, words[1], words[0], looks->document->strings.items[words[1]]);
}

r3d_3mf_look r3d_3mf_look_of(r3d_3mf_looks *looks, r3d_3mf_properties properties,
                             r3d_3mf_stock stock) {
    r3d_loader *loader = looks->images.loader;
    const r3d_3mf_group *group = group_of(looks->document, properties);
    r3d_3mf_layers layers;
    if (!find_layers(looks->document, group, properties.indices, &layers)) {
        r3d_warn(loader, r3d_model_line(loader, 0), NULL,
                 "a property of group %u is not defined, so its object's is used",
                 properties.group.id);
        return (r3d_3mf_look){.material = R3D_NONE};
    }
    if (group->kind == R3D_3MF_MATERIALS)
        return (r3d_3mf_look){.material = base_material(looks, group, properties.indices[0])};
    if (first_texture(&layers))
        return textured_look(looks, &layers, stock);
    r3d_3mf_look look = {.has_colors = true};
    for (uint32_t k = 0; k < 3; k++)
        look.colors[k] = r3d_pack_color(r3d_3mf_corner_color(&layers, k));
    if (group->count <= MOST_IN_PALETTE && look.colors[0] == look.colors[1] &&
        look.colors[0] == look.colors[2])
        return (r3d_3mf_look){.material = plastic(looks, FLAT, 0, look.colors[0], "")};
    look.material = plastic(looks, AT_CORNERS, 0, 0xFFFFFF, "colors");
    return look;
}

uint32_t r3d_3mf_stock_material(r3d_3mf_looks *looks, r3d_3mf_stock stock) {
    const r3d_3mf_group *group = group_of(looks->document, stock.properties);
    if (group && group->kind == R3D_3MF_MATERIALS)
        return base_material(looks, group, stock.properties.indices[0]);
    if (group)
        return plastic(looks, FLAT, 0, stock_color(looks->document, stock), "");
    if (stock.filament || looks->document->filament_count)
        return r3d_3mf_filament_material(looks, stock.filament ? stock.filament : 1);
    return plastic(looks, PLAIN, 0, plain_color(), "default");
}

void r3d_3mf_looks_finish(r3d_3mf_looks *looks) {
    r3d_heap *heap = looks->images.loader->task.heap;
    r3d_image_set_finish(&looks->images);
    r3d_names_finish(heap, &looks->keys);
    r3d_names_finish(heap, &looks->bakes);
    r3d_heap_free(heap, looks->references);
    r3d_heap_free(heap, looks->baked);
}
