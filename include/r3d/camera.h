/* Placing and moving the camera, and going between the picture and the world. These calls keep no
 * state and are safe on any thread, and only a pick of a cut allocates. Positions in a picture are
 * in pixels from its top left corner: the middle of pixel (3, 7) is (3.5, 7.5). */
#ifndef R3D_CAMERA_H
#define R3D_CAMERA_H

#include "r3d/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Framing ---- */

/* The smallest box in the world that holds the parts that are shown. Returns false, and leaves
 * `bounds` alone, if there are none. Here and in a fit, section planes make no difference. */
bool r3d_scene_bounds(const r3d_scene *scene, r3d_box *bounds);

/* A camera that shows all of the scene, centred and filling 90% of the width or of the height of a
 * picture of this width / height. It keeps the projection, field of view, up and viewing direction
 * of `scene->camera`; where that has no direction, it chooses as r3d_scene_default_view does, about
 * the camera's up. A camera with no up gets the scene's. The near and far planes go back to their
 * defaults. Faults in the scene are left for r3d_render to report.
 *
 * Specks that lie far from the rest of their mesh are left out, unless only they are shown. */
r3d_camera r3d_camera_fit(const r3d_scene *scene, double aspect);

/* Likewise, but the scene stays in the picture however far r3d_orbit_rotate turns the camera about
 * its up axis. */
r3d_camera r3d_camera_fit_turntable(const r3d_scene *scene, double aspect);

/* The side from which a model is seen. Its front faces +z where up is x, -x, y or -y; it faces -y
 * where up is z, and +y where up is -z. */
typedef struct r3d_view_angles {
    double azimuth_degrees;   /* about the up axis: 0 is the front, and 90 the right */
    double elevation_degrees; /* from -90, straight below, to 90, straight above */
} r3d_view_angles;

/* As r3d_camera_fit, but from this side. The angles are about `scene->up`, or the camera's up if
 * that is zero, and the camera gets that axis as its up. From straight above or below it cannot,
 * and gets the level direction that the top of the picture has tilted to. */
r3d_camera r3d_camera_fit_from(const r3d_scene *scene, double aspect, r3d_view_angles view);

/* A three-quarter view, at an azimuth of 37 degrees and an elevation of 22, about the same axis.
 * If the scene is flat, and that would show it at a grazing angle or from its culled back, it is
 * the nearest view that shows its broad side at a slant. */
r3d_view_angles r3d_scene_default_view(const r3d_scene *scene);

/* The unit vector from a model towards an eye on this side of it. A zero `up` is +y. As the `eye`
 * of a camera whose target is zero, it gives r3d_camera_fit_turntable its direction. */
r3d_vec3 r3d_view_direction(r3d_vec3 up, r3d_view_angles view);

/* ---- Orbiting ----
 * A step that is not finite, or that would leave the camera unusable, is ignored. */

/* Moves the eye round the target by these angles, in radians: to its right, about the up axis, and
 * upwards. It stops at the poles, so the picture never turns over. */
void r3d_orbit_rotate(r3d_camera *camera, double right, double up);

/* Moves eye and target so that what is at the target's distance moves `dx` pixels right and `dy`
 * pixels down, in a picture `height` pixels high. */
void r3d_orbit_pan(r3d_camera *camera, uint32_t height, double dx, double dy);

/* Magnifies what is at the target's distance by `factor`. What is at (x, y) stays there. */
void r3d_orbit_zoom(r3d_camera *camera, uint32_t width, uint32_t height, double x, double y,
                    double factor);

/* Changes the projection. What is at the target's distance keeps its size. */
void r3d_orbit_set_projection(r3d_camera *camera, r3d_projection projection);

/* ---- Picking ---- */

typedef struct r3d_hit {
    bool found;         /* if false, the indices are R3D_NONE and the rest is zero */
    uint32_t object;    /* index into the scene's objects */
    uint32_t part;      /* index into the mesh's parts */
    uint32_t material;  /* index into the mesh's materials, whatever overrides it */
    r3d_primitive kind; /* lines and points are picked too, at the width that they are drawn */
    /* Its place among the mesh's triangles (or lines, or points), in the order of the file or the
     * arrays. A polygon of n corners takes n - 2 places. */
    uint32_t triangle;
    r3d_vec3 position; /* in the world */
    /* Of the face's plane, in the world: of length 1, and on the side that is seen. Zero for a line
     * or a point. */
    r3d_vec3 normal;
    bool is_cap; /* it lies on a section plane, and `triangle` is R3D_NONE */
} r3d_hit;

/* Finds what a picture of this size shows at (x, y). It needs no renderer and no earlier frame.
 * It sees through hidden parts, culled faces, invisible materials, the holes of textures and what
 * is cut away. A wireframe's faces count as solid. Finding nothing is no error. */
r3d_status r3d_pick(const r3d_scene *scene, uint32_t width, uint32_t height, double x, double y,
                    r3d_hit *hit, r3d_error *error);

/* Sets `screen` to the point's position in a picture of this size, which may lie outside it, with
 * z as the distance along the line of sight. Returns false, and leaves `screen` alone, if the point
 * is not ahead of the eye or the camera is unusable. */
bool r3d_world_to_screen(const r3d_camera *camera, uint32_t width, uint32_t height, r3d_vec3 point,
                         r3d_vec3 *screen);

#ifdef __cplusplus
}
#endif
#endif
