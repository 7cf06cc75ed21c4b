/* A slow and obvious renderer that gives the tests their expected pictures. It casts a ray through
 * each sample, in doubles, and follows the rules of the docs and the public headers. It works from
 * the arrays and pixels that a test made, and runs none of the library's code.
 *
 * What those rules do not settle, a scene must avoid: the default wire colour, projected textures,
 * computed normals (a vertex with none takes its face's), concave polygons, the diagonal of a quad
 * that has two alike, and an orthographic near plane that scenery moves back. Of a physical
 * material it draws no maps and no transmission. One thread only. */
#ifndef TESTS_REFERENCE_H
#define TESTS_REFERENCE_H

#include <r3d/scene.h>

/* Keep a copy of what a handle was made from. A scene may use only handles that were recorded. */
void reference_record_mesh(const r3d_mesh *mesh, const r3d_mesh_desc *desc);
void reference_record_texture(const r3d_texture *texture, const r3d_texture_desc *desc);

typedef struct reference_target {
    uint32_t width, height;
    uint32_t samples; /* 1 or 4 */
    uint8_t *pixels;  /* packed rows of premultiplied R, G, B, A bytes */
} reference_target;

/* A lit scene must name its lights. */
void reference_render(const r3d_scene *scene, reference_target target);

/* The rules allow more than one picture: snapping moves an edge across a sample, or a depth past
 * one that is nearly the same; a pixel may be shaded at its centre or at any covered sample; and
 * rounding may tip the choice of mip level, or a cut-out's alpha at a half. This moves each pixel
 * of a rendered target that is over `levels` from `actual` as near to it as those allow, and
 * `error` levels further before it is rounded. */
void reference_approach(const r3d_scene *scene, reference_target target, const uint8_t *actual,
                        int levels, double error);

#endif
