/* Meshes: triangles, lines and points, in named parts, with materials. */
#ifndef R3D_MESH_H
#define R3D_MESH_H

#include "r3d/material.h"
#include "r3d/math.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Objects, renderers and threads can share one. Only r3d_mesh_update changes it. */
typedef struct r3d_mesh r3d_mesh;

/* The value is the number of corners. */
typedef enum r3d_primitive { R3D_POINTS = 1, R3D_LINES = 2, R3D_TRIANGLES = 3 } r3d_primitive;

/* A run of a mesh's indices that shares a shape, a part and a material. */
typedef struct r3d_mesh_section {
    uint32_t index_count;
    /* Indices per element: 1 for points, 2 for lines, 3 or more for polygons, which may be
     * concave and whose diagonals no wireframe shows. Default: 3. */
    uint32_t corners;
    uint32_t material; /* index into `materials` */
    const char *part;  /* sections with one name are one part. Default: "default" */
} r3d_mesh_section;

/* Instancing: draws some sections under a matrix. However many nodes draw them, they are stored
 * once. Two nodes draw either the same sections or none in common. */
typedef struct r3d_mesh_node {
    uint32_t first_section;
    uint32_t section_count; /* Default: 1 */
    const char *part;       /* of all that the node draws. Default: each section's own */
    /* Affine. One that mirrors leaves the fronts of faces in front. Default: the identity. */
    r3d_mat4 matrix;
} r3d_mesh_node;

/* Everything is copied but the materials' textures, which must outlive the mesh. */
typedef struct r3d_mesh_desc {
    uint32_t vertex_count;
    const float *positions; /* x, y, z per vertex */
    const float *normals;   /* x, y, z per vertex. Default: computed, see `crease_degrees` */
    const float *uvs;       /* u, v per vertex, v pointing up; optional */
    const float *colors;    /* r, g, b per vertex; optional */
    uint32_t index_count;
    const uint32_t *indices; /* counter-clockwise is the front. Default: the vertices in order */
    uint32_t section_count;
    const r3d_mesh_section *sections; /* one after another. Default: all triangles, material 0 */
    uint32_t material_count;
    const r3d_material *materials; /* Default: one default material, white under vertex colours */
    /* Faces whose normals differ by more get a hard edge. Default: R3D_DEFAULT_CREASE. */
    float crease_degrees;
    r3d_allocator allocator;
    r3d_threads threads;
    /* Optional, per vertex. Lines and points take only the opacity. */
    const float *opacities; /* from 0 to 1, which multiplies the material's; NaN counts as 1 */
    const float *uvs2;      /* u, v: the second UV set */
    /* x, y, z towards rising u, of any length; and w, 1 or -1. cross(normal, tangent) times w
     * points towards rising v. */
    const float *tangents;
    /* Sections that no node draws are drawn once, where they are, before the nodes. A mesh has at
     * most 4,194,304 nodes, and draws at most 1,000,000,000 each of triangles, lines and points. */
    uint32_t node_count;
    const r3d_mesh_node *nodes;
    bool updatable; /* for r3d_mesh_update. Not with nodes */
} r3d_mesh_desc;

#define R3D_DEFAULT_CREASE 50.0f

/* Returns NULL on failure. What uses a position that is NaN, infinite or beyond 1e37 is left out,
 * with a warning. A mesh with no elements is valid, and draws nothing. */
r3d_mesh *r3d_mesh_create(const r3d_mesh_desc *desc, r3d_error *error);
void r3d_mesh_destroy(r3d_mesh *mesh);

/* Each array has the vertices that the mesh was made with, in that order. NULL leaves one as it is.
 */
typedef struct r3d_mesh_changes {
    const float *positions; /* each finite, and within 1e37 */
    /* Only if it was made with normals. Otherwise new positions bring new normals, with hard edges
     * where it first had them. */
    const float *normals;
    const float *colors; /* only if it was made with colours */
} r3d_mesh_changes;

/* Moves or recolours the vertices of an updatable mesh, and brings its info up to date. It works on
 * the caller's thread, and allocates nothing. No other call may use the mesh meanwhile; to update
 * while another thread draws, keep two meshes. On failure the mesh stays as it was. */
r3d_status r3d_mesh_update(r3d_mesh *mesh, const r3d_mesh_changes *changes, r3d_error *error);

/* Owned by the mesh. Names and warnings are printable UTF-8. The counts, area and bounds are of
 * what is drawn: every node counts, after its matrix. */
typedef struct r3d_mesh_info {
    uint32_t triangle_count; /* n - 2 per polygon */
    uint32_t line_count, point_count;
    double area;    /* of the triangles */
    r3d_box bounds; /* in the file's coordinates; zero if nothing is drawn. Tight, but see
                       docs/gltf.md */
    uint32_t material_count;
    const r3d_material *materials;
    uint32_t part_count;
    /* Those of glTF and 3MF models nest: to hide or repaint one does so to all within. */
    const char *const *parts;
    uint32_t warning_count;
    const char *const *warnings; /* of defects that did not stop the mesh being made */
    uint32_t file_count;
    /* Paths: what loading read, and the other files on the disk that the model names, even outside
     * the folders that it may read. */
    const char *const *files;
    size_t bytes; /* memory that the mesh holds, its own textures included */
    /* The format's up axis, for r3d_camera.up: +z for STL and 3MF, and otherwise +y. */
    r3d_vec3 up;
    uint32_t variant_count;
    const char *const *variants; /* choices of materials, for r3d_object.variant */
} r3d_mesh_info;

/* NULL for a NULL mesh. */
const r3d_mesh_info *r3d_mesh_get_info(const r3d_mesh *mesh);

/* The index of the first part, material or variant with this name, or R3D_NONE. */
uint32_t r3d_mesh_find_part(const r3d_mesh *mesh, const char *name);
uint32_t r3d_mesh_find_material(const r3d_mesh *mesh, const char *name);
uint32_t r3d_mesh_find_variant(const r3d_mesh *mesh, const char *name);

/* ---- Reading a mesh back ----
 * All is in the mesh's coordinates, after its nodes' matrices. A part includes those within it. */

typedef struct r3d_mesh_triangle {
    r3d_vec3 corners[3]; /* counter-clockwise is the front */
    r3d_vec3 normals[3]; /* of length 1 */
    uint32_t part;       /* the innermost */
    uint32_t material;
    uint32_t index; /* as in r3d_hit. Triangles come in no useful order */
} r3d_mesh_triangle;

/* Returns how many triangles a part has, or with R3D_ANY the whole mesh. They go to `triangles` as
 * far as `capacity` allows. */
uint32_t r3d_mesh_read_triangles(const r3d_mesh *mesh, uint32_t part, r3d_mesh_triangle *triangles,
                                 uint32_t capacity);

/* Fills in a tight box for each of the mesh's parts. That of one which draws nothing is zero. */
void r3d_mesh_read_bounds(const r3d_mesh *mesh, r3d_box *bounds);

#ifdef __cplusplus
}
#endif
#endif
