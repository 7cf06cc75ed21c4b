#include "load/3mf/textures.h"

#include "image/pixels.h"
#include "load/color_maps.h"

/* Texels: a side of one bake, and all of them beyond a few times their images' own. */
enum { SMALLEST_BAKE = 4, LARGEST_BAKE = 8192, FREE_TEXELS = 1 << 23, MOST_GROWTH = 4 };

#define IMAGES_SHARE 0.95f

static const r3d_3mf_layers *layers_of(const r3d_3mf_looks *looks, uint32_t bake) {
    return (const void *)looks->bakes.items[bake];
}

static uint32_t reference_of(const r3d_3mf_looks *looks, const r3d_3mf_layer *layer) {
    return layer->texture == R3D_NONE ? R3D_NONE
                                      : looks->document->textures[layer->texture].reference;
}

static bool request_layers(r3d_3mf_looks *looks) {
    for (uint32_t bake = 0; bake < looks->bakes.count; bake++)
        for (uint32_t i = 0; i < layers_of(looks, bake)->count; i++) {
            const uint32_t reference = reference_of(looks, &layers_of(looks, bake)->items[i]);
            if (reference == R3D_NONE)
                continue;
            r3d_image_set_demand(&looks->images, reference,
                                 (r3d_image_demand){.least_size = INFINITY});
            if (!r3d_image_set_request(&looks->images, reference, 0))
                return false;
        }
    return true;
}

/* Runs before the textures are made too, to ask for them. */
static r3d_3mf_bake bake_of(const r3d_3mf_looks *looks, uint32_t number) {
    r3d_3mf_bake bake = {.layers = layers_of(looks, number), .textures = looks->document->textures};
    for (uint32_t i = 0; i < bake.layers->count; i++) {
        const r3d_3mf_layer *layer = &bake.layers->items[i];
        r3d_decoded_image *image = r3d_image_set_image(&looks->images, reference_of(looks, layer));
        const r3d_image_use use = layer->is_opaque ? R3D_USE_OPAQUE : R3D_USE_AS_IT_IS;
        if (image) {
            image->needs[use] = true;
            bake.images[i] = r3d_texture_image(image->textures[use]);
        }
    }
    return bake;
}

static uint32_t side_of(const r3d_3mf_bake *bake, uint32_t axis, double scale) {
    const double length = fmin(r3d_3mf_bake_length(bake, axis), LARGEST_BAKE) * scale;
    return length > SMALLEST_BAKE ? (uint32_t)(length + 0.5) : SMALLEST_BAKE;
}

static bool bake_all(const r3d_3mf_looks *looks, double source_texels) {
    r3d_loader *loader = looks->images.loader;
    r3d_task *task = &loader->task;
    double wanted = 1;
    for (uint32_t i = 0; i < looks->bakes.count; i++) {
        const r3d_3mf_bake bake = bake_of(looks, i);
        wanted += (double)side_of(&bake, 0, 1) * side_of(&bake, 1, 1);
    }
    const double scale = sqrt(fmin((FREE_TEXELS + MOST_GROWTH * source_texels) / wanted, 1));
    for (uint32_t i = 0; i < looks->bakes.count; i++) {
        r3d_3mf_bake bake = bake_of(looks, i);
        bake.pixels = (r3d_pixels){
            .width = side_of(&bake, 0, scale), .height = side_of(&bake, 1, scale), .channels = 3};
        r3d_texture *texture =
            r3d_pixels_alloc(task->heap, &bake.pixels) && r3d_3mf_bake_pixels(task, &bake)
                ? r3d_texture_adopt(task->heap, &bake.pixels)
                : NULL;
        r3d_pixels_free(task->heap, &bake.pixels);
        if (task->error.code || !r3d_mesh_own(task, loader->mesh, texture))
            return false;
        r3d_material *material = &loader->mesh->materials[looks->baked[i]];
        material->texture = texture;
        material->diffuse = (r3d_color){1, 1, 1};
    }
    return true;
}

bool r3d_3mf_load_textures(r3d_3mf_looks *looks) {
    r3d_image_set *images = &looks->images;
    if (!r3d_request_color_maps(images, looks->references) || !request_layers(looks) ||
        !r3d_image_set_complete(images, images->request_count ? IMAGES_SHARE : 0))
        return false;
    double source_texels = 0;
    for (uint32_t i = 0; i < images->contents.count; i++)
        source_texels += (double)r3d_pixels_count(&images->images[i].pixels);
    for (uint32_t i = 0; i < looks->bakes.count; i++)
        bake_of(looks, i);
    return r3d_apply_color_maps(images, looks->references) &&
           (images->loader->options.scope != R3D_LOAD_ALL || bake_all(looks, source_texels));
}
