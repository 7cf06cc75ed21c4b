#include "load/color_maps.h"

#include "load/texture_sizes.h"

/* The progress at which the geometry is done, if it must be before the images. */
#define GEOMETRY_SHARE 0.9f

bool r3d_request_color_maps(r3d_image_set *set, const uint32_t *references) {
    r3d_loader *loader = set->loader;
    for (uint32_t i = 0; i < loader->mesh->info.material_count; i++) {
        if (references[i] == R3D_NONE)
            continue;
        if (r3d_fits_textures(loader) && !loader->texture_sizes &&
            !r3d_measure_texture_sizes(loader, GEOMETRY_SHARE))
            return false;
        const float size = r3d_least_texture_size(loader, i, &loader->mesh->materials[i].color_map);
        r3d_image_set_demand(set, references[i], (r3d_image_demand){.least_size = size});
        if (!r3d_image_set_request(set, references[i], 0))
            return false;
    }
    return true;
}

bool r3d_apply_color_maps(r3d_image_set *set, const uint32_t *references) {
    r3d_mesh *mesh = set->loader->mesh;
    for (uint32_t i = 0; i < mesh->info.material_count; i++) {
        r3d_decoded_image *image = r3d_image_set_image(set, references[i]);
        if (image) {
            image->needs[R3D_USE_OPAQUE] = true;
            mesh->materials[i].diffuse = (r3d_color){1, 1, 1};
        }
    }
    if (set->loader->options.scope == R3D_LOAD_ALL && !r3d_image_set_make_textures(set))
        return false;
    for (uint32_t i = 0; i < mesh->info.material_count; i++) {
        const r3d_decoded_image *image = r3d_image_set_image(set, references[i]);
        if (image)
            mesh->materials[i].texture = image->textures[R3D_USE_OPAQUE];
    }
    return true;
}
