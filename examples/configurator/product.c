#include "product.h"

#include "common/recolor.h"

#include <stdlib.h>

static r3d_scene scene_of(showpiece *shown) {
    return showpiece_in_studio(shown, &((product *)shown)->object, 1);
}

static void fit(showpiece *shown, double aspect) {
    const r3d_scene scene = scene_of(shown);
    shown->camera = r3d_camera_fit(&scene, aspect);
}

bool product_open(product *p, const char *path, r3d_error *error) {
    *p = (product){.shown = {.stem = "product", .scene = scene_of, .fit = fit}};
    p->object.mesh = p->mesh = r3d_load(path, NULL, error);
    if (!p->mesh)
        return false;
    const r3d_mesh_info *info = r3d_mesh_get_info(p->mesh);
    p->colors = malloc(((size_t)info->part_count + 1) * sizeof *p->colors);
    if (!p->colors)
        return !r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory");
    for (uint32_t i = 0; i < info->part_count; i++)
        p->colors[i] = UNPAINTED;
    p->shown.camera.up = info->up;
    fit(&p->shown, 1);
    return true;
}

void product_close(product *p) {
    r3d_mesh_destroy(p->mesh);
    free(p->colors);
    free(p->overrides);
}

/* A painted part has an override for every material, so that it keeps its finish in each variant.
 */
r3d_status product_paint(product *p, uint32_t part, uint32_t color, r3d_error *error) {
    const r3d_mesh_info *info = r3d_mesh_get_info(p->mesh);
    r3d_override *overrides =
        realloc(p->overrides,
                ((size_t)p->object.override_count + info->material_count) * sizeof *overrides);
    if (!overrides)
        return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory");
    uint32_t count = 0;
    for (uint32_t i = 0; i < p->object.override_count; i++)
        if (overrides[i].part != part)
            overrides[count++] = overrides[i];
    for (uint32_t i = 0; color != UNPAINTED && i < info->material_count; i++)
        overrides[count++] =
            (r3d_override){part, i, recolored(info->materials[i], r3d_color_hex(color))};
    p->object.overrides = p->overrides = overrides;
    p->object.override_count = count;
    p->colors[part] = color;
    return R3D_OK;
}
