/* A camera with its defaults filled in. */
#ifndef R3D_SCENE_LENS_H
#define R3D_SCENE_LENS_H

#include "scene/object.h"

typedef struct r3d_lens {
    r3d_mat4 view; /* from the world to the camera's frame, which looks down -z */
    bool perspective;
    /* From the middle of the picture to its top: world units, at distance 1 if in perspective. */
    double half_height;
    double near_plane, far_plane; /* what is drawn; far_plane may be INFINITY */
    double unit;                  /* a distance typical of what is looked at; above 0 */
} r3d_lens;

/* For a scene that has passed r3d_check_scene. */
r3d_lens r3d_lens_of(const r3d_scene *scene);

/* `v` at a length of 1; or `fallback`, if it has no direction. */
r3d_vec3 r3d_unit_or(r3d_vec3 v, r3d_vec3 fallback);

/* The scene's unit up axis. `scene` may be NULL. */
r3d_vec3 r3d_up_of(const r3d_scene *scene);

/* The unit direction that a model's front faces, for a unit up axis. */
r3d_vec3 r3d_front_of(r3d_vec3 up);

typedef struct r3d_distances {
    double nearest, farthest;
} r3d_distances;

/* Between these lies all that an orthographic lens shows within so many units of its axis. */
r3d_distances r3d_lens_span(const r3d_lens *lens, const r3d_scene *scene, double half_width,
                            double half_height);

/* From the coordinates of an instance's meshlets to the camera's frame. */
void r3d_lens_place(r3d_mat4 *place, const r3d_lens *lens, const r3d_object *object,
                    const r3d_instance *instance);

#endif
