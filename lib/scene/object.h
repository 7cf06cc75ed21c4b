/* What an object asks for: which of its instances show, where, and in what style. */
#ifndef R3D_SCENE_OBJECT_H
#define R3D_SCENE_OBJECT_H

#include "mesh/mesh.h"

extern const r3d_style r3d_plain_style;

static inline const r3d_style *r3d_style_of(const r3d_object *object) {
    return object->style ? object->style : &r3d_plain_style;
}

static inline bool r3d_object_shows(const r3d_object *object, const r3d_instance *instance) {
    return !r3d_is_flagged(object->mesh, instance, object->hidden_parts) &&
           (!object->isolated_parts ||
            r3d_is_flagged(object->mesh, instance, object->isolated_parts)) &&
           (!object->style || object->style->transparency < 1);
}

static inline bool r3d_is_highlighted(const r3d_object *object, const r3d_instance *instance) {
    return r3d_is_flagged(object->mesh, instance, object->highlighted_parts);
}

static inline r3d_mode r3d_mode_of(const r3d_scene *scene, const r3d_style *style) {
    return style->mode ? *style->mode : scene->mode;
}

static inline bool r3d_shows_only_lines(r3d_mode mode) {
    return mode == R3D_MODE_WIRE || mode == R3D_MODE_HIDDEN_LINE || mode == R3D_MODE_DRAWING;
}

static inline bool r3d_has_feature_edges(r3d_mode mode) {
    return mode == R3D_MODE_SOLID_EDGES || mode == R3D_MODE_DRAWING;
}

static inline bool r3d_has_outline(const r3d_scene *scene, const r3d_object *object,
                                   const r3d_instance *instance) {
    return r3d_has_feature_edges(r3d_mode_of(scene, r3d_style_of(object))) ||
           r3d_is_highlighted(object, instance);
}

/* The scene with the style's mode, shading and lines. The style's width is multiplied by `scale`.
 */
r3d_scene r3d_styled_scene(const r3d_scene *scene, const r3d_style *style, float scale);

/* From the coordinates of an instance's meshlets to the world. */
void r3d_instance_matrix(r3d_mat4 *matrix, const r3d_object *object, const r3d_instance *instance);

/* Whether two instances of one node are both shown, and still meet. */
bool r3d_are_together(const r3d_object *object, const r3d_instance *a, const r3d_instance *b);

/* A box in the mesh's coordinates that holds its body, wherever its parts have moved. */
r3d_box r3d_posed_body(const r3d_object *object);

#endif
