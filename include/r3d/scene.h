/* Scenes: plain data that the caller owns, and may change between any two frames. */
#ifndef R3D_SCENE_H
#define R3D_SCENE_H

#include "r3d/environment.h"
#include "r3d/mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Replaces a material on one object. Where several match, the last wins. */
typedef struct r3d_override {
    uint32_t part;     /* the part that it applies to, or R3D_ANY */
    uint32_t replaces; /* the mesh's material that it applies to, or R3D_ANY */
    r3d_material material;
} r3d_override;

/* Differs from R3D_NONE, so that a name that was not found is an error and repaints nothing. */
#define R3D_ANY (UINT32_MAX - 1)

typedef struct r3d_object {
    const r3d_mesh *mesh;
    r3d_mat4 world; /* from the mesh's coordinates to the world; affine. Default: the identity */
    const r3d_override *overrides;
    uint32_t override_count;
    const bool *hidden_parts; /* one flag for each of the mesh's parts. Default: all shown */
    /* One of r3d_mesh_info.variants. Overrides apply to the materials that it chooses. Default: the
     * mesh's own materials. */
    const char *variant;
} r3d_object;

typedef enum r3d_projection { R3D_PERSPECTIVE = 0, R3D_ORTHOGRAPHIC } r3d_projection;

#define R3D_DEFAULT_FOV 35.0

/* The aspect ratio is the target's. */
typedef struct r3d_camera {
    r3d_vec3 eye, target;
    r3d_vec3 up; /* Default: +y */
    r3d_projection projection;
    double fov_degrees; /* vertical, below 180. Default: R3D_DEFAULT_FOV */
    /* Orthographic only: the world units that the picture spans from top to bottom. Default: what
     * `fov_degrees` spans at the target. */
    double height;
    /* Distances along the line of sight. Default: all of the scene that is ahead of the eye; an
     * orthographic view of a large ground starts far enough back not to cut it. */
    double near_plane, far_plane;
} r3d_camera;

typedef enum r3d_light_kind {
    R3D_LIGHT_DIRECTIONAL = 0,
    R3D_LIGHT_POINT, /* does not fade with distance */
    R3D_LIGHT_AMBIENT
} r3d_light_kind;

typedef struct r3d_light {
    r3d_light_kind kind;
    r3d_vec3 vector;     /* the direction towards a directional light; a point light's position */
    r3d_color color;     /* may exceed 1 */
    bool follows_camera; /* `vector` is in the camera's frame: +x right, +y up, +z backwards */
} r3d_light;

/* Directional and point lights in one scene. Ambient ones do not count. */
#define R3D_MAX_LIGHTS 16

/* The rig of a scene with no lights: ambient, key and fill, in that order. */
#define R3D_DEFAULT_LIGHT_COUNT 3
const r3d_light *r3d_default_lights(void);
/* The one light of a scene that has none of its own and is in r3d_studio_environment(). */
const r3d_light *r3d_studio_light(void);

typedef enum r3d_shading {
    R3D_SHADING_PHONG = 0, /* per pixel where the backend can, else per vertex */
    R3D_SHADING_GOURAUD,   /* per vertex */
    R3D_SHADING_FLAT,      /* per face */
    R3D_SHADING_UNLIT      /* emission + base */
} r3d_shading;

typedef enum r3d_mode {
    R3D_MODE_SOLID = 0,
    R3D_MODE_WIRE,
    R3D_MODE_SOLID_WIRE,
    R3D_MODE_HIDDEN_LINE
} r3d_mode;

typedef enum r3d_cull {
    /* Faces are two-sided unless their material is not. Backs that cannot be seen are skipped. */
    R3D_CULL_AUTO = 0,
    R3D_CULL_BACK,
    R3D_CULL_NONE /* single-sided materials show their backs too */
} r3d_cull;

typedef enum r3d_order {
    R3D_ORDER_AUTO = 0, /* the backend's depth buffer if it has one, else exact */
    R3D_ORDER_DEPTH,    /* an error on a backend that has no depth buffer */
    R3D_ORDER_EXACT,    /* back to front, splitting triangles where it must */
    R3D_ORDER_FAST      /* back to front by one depth per triangle: wrong where they cross */
} r3d_order;

typedef struct r3d_scene {
    const r3d_object *objects;
    uint32_t object_count;
    r3d_camera camera;
    /* Default: r3d_default_lights(); in the studio r3d_studio_light(); in another environment none.
     */
    const r3d_light *lights;
    uint32_t light_count;
    r3d_color background;
    /* At 1 a buffer or SVG is left transparent, and a window or DC keeps what it showed. */
    float background_transparency;
    r3d_shading shading;
    r3d_mode mode;
    r3d_cull cull;
    r3d_order order;
    /* Of the edges that `mode` draws. Default: one that stands out against what is behind. */
    const r3d_color *wire_color;
    float line_width; /* pixels, up to R3D_MAX_LINE_WIDTH. Default: 1 */
    /* Likewise. Default: 3; for a PLY file's cloud, the size at which its points close up. */
    float point_size;

    /* Light that is off when it is zero, and with R3D_SHADING_UNLIT, R3D_MODE_WIRE and
     * R3D_MODE_HIDDEN_LINE. docs/light.md describes it. */

    /* Borrowed. In one, a classic material is lit as the physical one that is most like it. */
    const r3d_environment *environment;
    float shadows;       /* 0 to 1: how much of a directional light its soft shadows take away */
    float occlusion;     /* 0 to 1: likewise, of the ambient light in holes and creases */
    float ground_shadow; /* 0 to 1: the opacity of the contact shadow on an invisible ground */
    float exposure;      /* multiplies all light. Default: 1 */
    r3d_vec3 up;         /* of the ground, a panorama and view angles. Default: the camera's */
} r3d_scene;

/* Sets `environment`, `shadows`, `occlusion`, `ground_shadow` and `exposure` to the studio look. */
void r3d_scene_use_studio(r3d_scene *scene);

#define R3D_MAX_LINE_WIDTH 256

#ifdef __cplusplus
}
#endif
#endif
