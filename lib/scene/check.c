#include "scene/check.h"

#include "base/cpu.h"
#include "base/matrix.h"

#define REFUSE(...) r3d_error_set(error, R3D_ERROR_ARGUMENT, __VA_ARGS__)

static bool finite_vec3(r3d_vec3 v) { return isfinite(v.x) && isfinite(v.y) && isfinite(v.z); }
static bool finite_color(r3d_color c) { return isfinite(c.r) && isfinite(c.g) && isfinite(c.b); }
static bool in_range(double value, double low, double high) {
    return value >= low && value <= high;
}

static bool has_same_overrides(const r3d_object *a, const r3d_object *b) {
    return a->mesh == b->mesh && a->overrides == b->overrides &&
           a->override_count == b->override_count;
}

/* Overrides are too far apart for the processor to see the next one coming. */
enum { LOOK_AHEAD = 8 };
static void prefetch_override(const r3d_override *change) {
    r3d_prefetch_bytes(change, offsetof(r3d_override, material) + R3D_CLASSIC_SIZE + 63);
}

static bool is_known(r3d_mode mode, r3d_shading shading) {
    return (uint32_t)mode <= R3D_MODE_DRAWING && (uint32_t)shading <= R3D_SHADING_UNLIT;
}

/* NULL, or the end of a sentence about it. */
static const char *style_fault(const r3d_style *style) {
    if (!is_known(style->mode ? *style->mode : R3D_MODE_SOLID,
                  style->shading ? *style->shading : R3D_SHADING_PHONG))
        return "has an unknown mode or shading";
    if (!in_range(style->transparency, 0, 1))
        return "has a transparency outside 0 to 1";
    if (style->line_color && !finite_color(*style->line_color))
        return "has a line colour that holds a NaN or an infinity";
    return in_range(style->line_width, 0, R3D_MAX_LINE_WIDTH)
               ? NULL
               : "has a line width outside 0 to R3D_MAX_LINE_WIDTH";
}

/* The objects before it have passed. */
static r3d_status check_object(const r3d_object *object, unsigned index, r3d_error *error) {
    if (!object->mesh)
        return REFUSE("the mesh of object %u is NULL", index);
    const char *fault = r3d_matrix_fault(&object->world);
    if (fault)
        return REFUSE("the world matrix of object %u %s", index, fault);
    fault = object->style ? style_fault(object->style) : NULL;
    if (fault)
        return REFUSE("the style of object %u %s", index, fault);
    for (unsigned i = 0; object->part_matrices && i < object->mesh->info.part_count; i++)
        if (r3d_matrix_fault(&object->part_matrices[i]))
            return REFUSE("the matrix of part %u of object %u %s", i, index,
                          r3d_matrix_fault(&object->part_matrices[i]));
    if (object->variant && r3d_mesh_find_variant(object->mesh, object->variant) == R3D_NONE)
        return REFUSE("the mesh of object %u has no variant \"%.100s\"", index, object->variant);
    if (object->override_count && !object->overrides)
        return REFUSE("object %u has an override_count, but its overrides are NULL", index);
    if (index && has_same_overrides(object, object - 1))
        return R3D_OK;
    for (unsigned i = 0; i < object->override_count; i++) {
        const r3d_override *change = &object->overrides[i];
        if (i + LOOK_AHEAD < object->override_count)
            prefetch_override(change + LOOK_AHEAD);
        if (change->part != R3D_ANY && change->part >= object->mesh->info.part_count)
            return REFUSE("override %u of object %u names a part that its mesh lacks", i, index);
        if (change->replaces != R3D_ANY && change->replaces >= object->mesh->info.material_count)
            return REFUSE("override %u of object %u names a material that its mesh lacks", i,
                          index);
        if (r3d_material_fault(&change->material))
            return REFUSE("override %u of object %u %s", i, index,
                          r3d_material_fault(&change->material));
    }
    return R3D_OK;
}

static r3d_status check_lights(const r3d_scene *scene, r3d_error *error) {
    if (scene->light_count && !scene->lights)
        return REFUSE("the scene has a light_count, but its lights are NULL");
    uint32_t count = 0;
    for (unsigned i = 0; i < scene->light_count; i++) {
        const r3d_light *light = &scene->lights[i];
        if ((uint32_t)light->kind > R3D_LIGHT_AMBIENT)
            return REFUSE("light %u is of an unknown kind", i);
        if (!finite_vec3(light->vector) || !finite_color(light->color))
            return REFUSE("light %u holds a NaN or an infinity", i);
        if (light->kind == R3D_LIGHT_DIRECTIONAL && r3d_vec3_length(light->vector) == 0)
            return REFUSE("directional light %u has no direction", i);
        count += light->kind != R3D_LIGHT_AMBIENT;
    }
    if (count > R3D_MAX_LIGHTS)
        return r3d_error_set(error, R3D_ERROR_LIMIT, "%u lights are more than the limit of %d",
                             (unsigned)count, R3D_MAX_LIGHTS);
    return R3D_OK;
}

static r3d_status check_style(const r3d_scene *scene, r3d_error *error) {
    if (!is_known(scene->mode, scene->shading) || (uint32_t)scene->cull > R3D_CULL_NONE ||
        (uint32_t)scene->order > R3D_ORDER_FAST)
        return REFUSE("the scene's shading, mode, cull or order has an unknown value");
    if (!finite_color(scene->background) || !in_range(scene->background_transparency, 0, 1))
        return REFUSE("the background holds a NaN, or its transparency is outside 0 to 1");
    if (scene->wire_color && !finite_color(*scene->wire_color))
        return REFUSE("the wire colour holds a NaN or an infinity");
    if (scene->highlight_color && !finite_color(*scene->highlight_color))
        return REFUSE("the highlight colour holds a NaN or an infinity");
    if (!in_range(scene->edge_degrees, 0, 180))
        return REFUSE("the scene's edge_degrees must be from 0 to 180");
    if (!in_range(scene->shadows, 0, 1) || !in_range(scene->occlusion, 0, 1) ||
        !in_range(scene->ground_shadow, 0, 1))
        return REFUSE("the scene's shadows, occlusion and ground_shadow must be from 0 to 1");
    if (!in_range(scene->exposure, 0, 1e6))
        return REFUSE("the exposure must be from 0 to a million");
    if (!finite_vec3(scene->up))
        return REFUSE("the scene's up holds a NaN or an infinity");
    if (!in_range(scene->line_width, 0, R3D_MAX_LINE_WIDTH) ||
        !in_range(scene->point_size, 0, R3D_MAX_LINE_WIDTH))
        return REFUSE("the line width and point size must be from 0 to %d pixels",
                      R3D_MAX_LINE_WIDTH);
    return R3D_OK;
}

static r3d_status check_sections(const r3d_scene *scene, r3d_error *error) {
    if (scene->section_plane_count > R3D_MAX_SECTION_PLANES)
        return r3d_error_set(error, R3D_ERROR_LIMIT,
                             "%u section planes are more than the limit of %d",
                             (unsigned)scene->section_plane_count, R3D_MAX_SECTION_PLANES);
    if (scene->section_plane_count && !scene->section_planes)
        return REFUSE("the scene has a section_plane_count, but its section_planes are NULL");
    for (unsigned i = 0; i < scene->section_plane_count; i++) {
        const double length = r3d_vec3_length(scene->section_planes[i].normal);
        if (!isfinite(length) || !isfinite(scene->section_planes[i].distance / length))
            return REFUSE("section plane %u has no normal, or holds a NaN or an infinity", i);
    }
    return R3D_OK;
}

static r3d_status check_camera(const r3d_camera *camera, r3d_error *error) {
    const double distance = r3d_vec3_length(r3d_vec3_sub(camera->eye, camera->target));
    if (!isfinite(distance) || !finite_vec3(camera->up))
        return REFUSE("the camera's eye, target or up holds a NaN or an infinity");
    if (distance == 0)
        return REFUSE("the camera's eye is on its target, so it looks in no direction");
    if ((uint32_t)camera->projection > R3D_ORTHOGRAPHIC)
        return REFUSE("the camera's projection has an unknown value");
    if (!(camera->fov_degrees >= 0 && camera->fov_degrees < 180))
        return REFUSE("the camera's field of view is %g degrees; it must be between 0 and 180",
                      camera->fov_degrees);
    if (!isfinite(camera->height) || camera->height < 0)
        return REFUSE("the camera's height is negative, a NaN or an infinity");
    if (!isfinite(camera->near_plane) || isnan(camera->far_plane))
        return REFUSE("the camera's near or far plane is a NaN or an infinity");
    if (camera->near_plane < 0 && camera->projection == R3D_PERSPECTIVE)
        return REFUSE("the near plane of a perspective camera must not be negative");
    if (camera->far_plane != 0 && camera->far_plane <= camera->near_plane)
        return REFUSE("the camera's far plane must be beyond its near plane");
    return R3D_OK;
}

r3d_status r3d_check_objects(const r3d_scene *scene, r3d_error *error) {
    if (!scene)
        return REFUSE("the scene is NULL");
    if (scene->object_count && !scene->objects)
        return REFUSE("the scene has an object_count, but its objects are NULL");
    r3d_status status = check_style(scene, error);
    status = status ? status : check_lights(scene, error);
    status = status ? status : check_sections(scene, error);
    for (uint32_t i = 0; !status && i < scene->object_count; i++) {
        if (i + LOOK_AHEAD < scene->object_count && scene->objects[i + LOOK_AHEAD].overrides)
            prefetch_override(scene->objects[i + LOOK_AHEAD].overrides);
        status = check_object(&scene->objects[i], i, error);
    }
    return status;
}

r3d_status r3d_check_scene(const r3d_scene *scene, r3d_error *error) {
    const r3d_status status = r3d_check_objects(scene, error);
    if (status)
        return status;
    /* A scene that is all zeros is just its background. */
    const r3d_camera *camera = &scene->camera;
    const bool unset = r3d_vec3_length(camera->eye) == 0 && r3d_vec3_length(camera->target) == 0;
    return unset && !scene->object_count ? R3D_OK : check_camera(camera, error);
}
