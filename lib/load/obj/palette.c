/* An MTL file on its own. */
#include "load/load.h"
#include "load/obj/materials.h"

/* A mesh with no geometry holds everything, this included. */
typedef struct palette_body {
    r3d_palette palette;
    r3d_mesh *holder;
} palette_body;

r3d_palette *r3d_load_mtl(const char *path, const r3d_load_options *options, r3d_error *error) {
    r3d_loader loader;
    r3d_input input;
    palette_body *body = NULL;
    const bool is_open = r3d_load_begin(&loader, &input, path, NULL, options);
    loader.extensions = R3D_OBJ_EXTENSIONS;
    if (is_open && r3d_obj_load_palette(&loader, &input) && r3d_task_advance(&loader.task, 1)) {
        body = r3d_heap_alloc(loader.task.heap, 1, sizeof *body);
        if (!r3d_mesh_own(&loader.task, loader.mesh, body))
            body = NULL;
    }
    r3d_mesh *holder = r3d_load_end(&loader, &input, error);
    if (!holder || !body)
        return NULL;
    const r3d_mesh_info *info = &holder->info;
    *body = (palette_body){
        {info->material_count, info->materials, info->warning_count, info->warnings}, holder};
    return &body->palette;
}

void r3d_palette_destroy(r3d_palette *palette) {
    if (palette)
        r3d_mesh_destroy(((palette_body *)palette)->holder);
}

const r3d_material *r3d_palette_find(const r3d_palette *palette, const char *name) {
    const uint32_t index =
        palette ? r3d_mesh_find_material(((const palette_body *)palette)->holder, name) : R3D_NONE;
    return index == R3D_NONE ? NULL : &palette->materials[index];
}

uint32_t r3d_palette_overrides(const r3d_palette *palette, const r3d_mesh *mesh,
                               r3d_override *overrides, uint32_t capacity) {
    uint32_t count = 0;
    for (uint32_t i = 0; mesh && i < mesh->info.material_count; i++) {
        const r3d_material *material = r3d_palette_find(palette, mesh->materials[i].name);
        if (material && overrides && count < capacity)
            overrides[count] = (r3d_override){R3D_ANY, i, *material};
        count += material != NULL;
    }
    return count;
}
