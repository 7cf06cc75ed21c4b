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

/* An override from names, of which either may be NULL for any. If the mesh lacks one, r3d_render
 * refuses the override. */
r3d_override r3d_override_named(const r3d_mesh *mesh, const char *part, const char *replaces,
                                r3d_material material);

typedef enum r3d_shading {
    R3D_SHADING_PHONG = 0, /* per pixel where the backend can, else per vertex */
    R3D_SHADING_GOURAUD,   /* per vertex */
    R3D_SHADING_FLAT,      /* per face */
    R3D_SHADING_UNLIT      /* emission + base */
} r3d_shading;

typedef enum r3d_mode {
    R3D_MODE_SOLID = 0,
    /* These three draw every edge of the polygons. */
    R3D_MODE_WIRE,
    R3D_MODE_SOLID_WIRE,
    R3D_MODE_HIDDEN_LINE,
    /* These two draw only creases, open borders and silhouettes: over the faces, or alone. */
    R3D_MODE_SOLID_EDGES,
    R3D_MODE_DRAWING
} r3d_mode;

/* How an object differs from the rest of its scene. Any number of objects may share one. */
typedef struct r3d_style {
    const r3d_mode *mode;        /* Default: the scene's */
    const r3d_shading *shading;  /* Default: the scene's */
    float transparency;          /* of its faces and lines: 0 is as they are, 1 is invisible */
    const r3d_color *line_color; /* of its edges, and of its mesh's own lines */
    float line_width;            /* likewise. Default: the scene's */
    bool on_top;     /* only other such objects hide it. It casts and takes no shadows */
    bool unpickable; /* r3d_pick sees through it */
    bool unfitted;   /* the camera's fit, the scene's bounds and the ground leave it out */
    bool uncut;      /* section planes leave it whole */
} r3d_style;

typedef struct r3d_object {
    const r3d_mesh *mesh;
    r3d_mat4 world; /* from the mesh's coordinates to the world; affine. Default: the identity */
    const r3d_override *overrides;
    uint32_t override_count;
    const bool *hidden_parts; /* one flag for each of the mesh's parts. Default: all shown */
    /* One of r3d_mesh_info.variants. Overrides apply to the materials that it chooses. Default: the
     * mesh's own materials. */
    const char *variant;
    const r3d_style *style; /* Default: all zeros */
    /* One for each of the mesh's parts: an affine matrix that moves it within the mesh's
     * coordinates. A part that lies within another is moved by its own matrix, and then by that
     * one's. Default: none moves. */
    const r3d_mat4 *part_matrices;
    /* One flag for each of the mesh's parts. They are tinted, and outlined. Default: none is. */
    const bool *highlighted_parts;
    const bool *isolated_parts; /* likewise: only they are shown, less `hidden_parts` */
} r3d_object;

/* Removes what has dot(normal, p) > distance, in the world. Closed parts are capped. */
typedef struct r3d_section_plane {
    r3d_vec3 normal; /* of any length but 0 */
    double distance;
} r3d_section_plane;

#define R3D_MAX_SECTION_PLANES 6
#define R3D_DEFAULT_EDGE_DEGREES 30.0f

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

    /* Light that is off when it is zero, and with R3D_SHADING_UNLIT and the modes that show only
     * lines. docs/light.md describes it. */

    /* Borrowed. In one, a classic material is lit as the physical one that is most like it. */
    const r3d_environment *environment;
    float shadows;       /* 0 to 1: how much of a directional light its soft shadows take away */
    float occlusion;     /* 0 to 1: likewise, of the ambient light in holes and creases */
    float ground_shadow; /* 0 to 1: the opacity of the contact shadow on an invisible ground */
    float exposure;      /* multiplies all light. Default: 1 */
    r3d_vec3 up;         /* of the ground, a panorama and view angles. Default: the camera's */

    /* docs/engineering.md describes the rest. The first time that a mesh gets edges, a highlight or
     * a cut, it finds how its faces meet, and keeps that in memory from its own allocator. */

    const r3d_section_plane *section_planes;
    uint32_t section_plane_count; /* up to R3D_MAX_SECTION_PLANES */
    /* Faces that meet at more than this, up to 180, have a crease. Default:
     * R3D_DEFAULT_EDGE_DEGREES. */
    float edge_degrees;
    bool dashes_hidden_edges;         /* Default: they are left out */
    const r3d_color *highlight_color; /* Default: orange */
} r3d_scene;

/* Sets `environment`, `shadows`, `occlusion`, `ground_shadow` and `exposure` to the studio look. */
void r3d_scene_use_studio(r3d_scene *scene);

#define R3D_MAX_LINE_WIDTH 256

#ifdef __cplusplus
}
#endif
#endif
