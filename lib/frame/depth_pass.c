#include "frame/depth_pass.h"

#include "frame/transform.h"

bool r3d_depth_pass(const r3d_pass *pass, r3d_rasterizer *rasterizer, const r3d_scene *scene,
                    const r3d_camera *camera, r3d_depth_map *map) {
    static r3d_tile_output *const outputs[R3D_SIMD_COUNT] =
        R3D_NARROW_KERNEL_TABLE(r3d_keep_depths);
    const r3d_scene seen = {.objects = scene->objects,
                            .object_count = scene->object_count,
                            .camera = *camera,
                            .shading = R3D_SHADING_UNLIT,
                            .cull = scene->cull};
    r3d_pass own = *pass;
    const r3d_band band = {map->top, map->top + map->height};
    own.target = (r3d_target){.width = map->whole_width ? map->whole_width : map->width,
                              .height = map->whole_height ? map->whole_height : map->height,
                              .can = R3D_CAN_DEPTH,
                              .samples = 1};
    const r3d_plan plan =
        r3d_prepare(&own, &seen, map->least_opacity > 0 ? map->least_opacity : INFINITY);
    if (pass->arena->failed)
        return false;
    r3d_layers layers = r3d_transform(&own, &plan, band);
    for (uint32_t i = 1; i < R3D_LAYER_COUNT; i++)
        r3d_list_join(layers.lists, &layers.lists[i]);
    const r3d_batches batches = r3d_list_flatten(layers.lists, pass->arena);
    const r3d_draw_list list = {batches.items, batches.count, true,
                                band.top,      band.bottom,   plan.view};
    const r3d_raster_pass raster = {&list, own.target.width, own.target.height, 1,    0,
                                    true,  pass->jobs,       pass->simd,        NULL, false};
    map->to_view = plan.lens.view;
    map->view = plan.view;
    map->pitch = map->pitch ? map->pitch : map->width;
    return !pass->arena->failed && r3d_rasterize(rasterizer, &raster, outputs[pass->simd], map);
}
