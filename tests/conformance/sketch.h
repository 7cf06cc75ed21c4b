/* Small models for tests, built a primitive at a time. */
#ifndef TESTS_SKETCH_H
#define TESTS_SKETCH_H

#include "conformance/picture.h"

/* Materials 0 to 5 start as six colours that are far apart. */
enum { RED, GREEN, BLUE, YELLOW, CYAN, WHITE, SKETCH_MATERIALS };

typedef struct sketch {
    r3d_material materials[SKETCH_MATERIALS];
    r3d_texture *texture;
    bool colored;  /* vertices take a colour from their positions */
    bool faded;    /* vertices take an opacity from their positions: 0 at x = -1, and 1 at x = 1 */
    bool has_uvs2; /* a second UV set, which is the first turned by 45 degrees, and smaller */
    bool triangulated; /* polygons are added as fans of triangles */
    bool updatable;
    uint32_t vertex_count, section_count, capacity;
    float *positions, *normals;
    r3d_mesh_section *sections;
    const r3d_mesh_node *nodes;
    uint32_t node_count;
    r3d_mesh *mesh;
    r3d_object object;
} sketch;

/* Places for the eye. */
static const r3d_vec3 ahead = {0, 0, 3.2}, aside = {1.1, 1.3, 2.8};

sketch *sketch_start(void);
void sketch_free(sketch *model);

/* A point, a line, or a flat and convex polygon. Its texture coordinates are its x and its y - z.
 */
void sketch_add(sketch *model, uint32_t material, uint32_t count, const r3d_vec3 *corners);
#define SKETCH(model, material, ...)                                                               \
    sketch_add(model, material, COUNT(((r3d_vec3[]){__VA_ARGS__})), (r3d_vec3[]){__VA_ARGS__})

/* Upright, and facing +z. */
void sketch_square(sketch *model, uint32_t material, r3d_vec3 centre, double half);
/* Six quads that face outwards; with `edges_only`, its twelve edges as lines. */
void sketch_box(sketch *model, uint32_t material, r3d_box box, bool edges_only);
void sketch_ball(sketch *model, uint32_t material, r3d_vec3 centre, double radius, uint32_t rings);
/* Triangles of a (radius, height) profile that is turned about y. Those that have no area, at a
 * radius of 0, are left out unless asked for. */
void sketch_lathe(sketch *model, uint32_t material, const double (*profile)[2], uint32_t count,
                  uint32_t sides, bool with_flat_ones);
/* Triangles of all materials, with corners up to `size` from centres up to `spread` from 0. */
void sketch_soup(sketch *model, uint64_t *seed, uint32_t count, double spread, double size);
/* A corner of such a shape. */
r3d_vec3 lathe_point(const double point[2], uint32_t step, uint32_t sides);
/* Two triangles that cross, and three that overlap in a cycle without touching. */
void sketch_crossing(sketch *model);
void sketch_cycle(sketch *model);
/* Gives WHITE a texture of two-colour checks, every other one of which has this alpha. */
void sketch_checks(sketch *model, uint8_t alpha);

/* Ends the model. The scene is unlit, on dark grey, and looks at the origin. */
r3d_scene sketch_scene(sketch *model, r3d_vec3 eye);

#endif
