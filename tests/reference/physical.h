/* The equation of a physical material with no maps, by docs/materials.md. */
#ifndef TESTS_REFERENCE_PHYSICAL_H
#define TESTS_REFERENCE_PHYSICAL_H

#include <r3d/r3d.h>

/* `tint` is a vertex's colour, and the directions have length 1. */
typedef struct ref_surface {
    const r3d_material *material;
    r3d_vec3 tint, normal, to_eye;
} ref_surface;

/* The share of a light's colour that reaches the eye. `to_light` is NULL for an ambient one. */
r3d_vec3 ref_reflect(const ref_surface *surface, const r3d_vec3 *to_light);
/* From all the reflected light to display values. It adds the emission. */
r3d_vec3 ref_display(const ref_surface *surface, r3d_vec3 reflected);

#endif
