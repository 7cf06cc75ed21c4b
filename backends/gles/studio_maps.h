/* The studio's maps, as textures of bytes. The shaders of the same names read them. */
#ifndef R3D_GLES_STUDIO_MAPS_H
#define R3D_GLES_STUDIO_MAPS_H

#include "textures.h"

#include "shade/studio.h"

enum { R3D_GLES_CASCADES = 3, R3D_GLES_SHADOW_VECTORS = 5 };

/* Units are 1 more than their numbers, and 0 for a map that the frame lacks. */
typedef struct r3d_gles_studio {
    uint8_t panorama_unit, shadow_unit, occlusion_unit, unit_count;
    uint8_t cascade_count;
    float panorama[4][4], occlusion[2][4];
    float shadows[1 + R3D_MAX_LIGHTS * R3D_GLES_CASCADES * R3D_GLES_SHADOW_VECTORS][4];
} r3d_gles_studio;

/* Binds those that light the faces to the first units. Returns false if memory ran out. */
bool r3d_gles_bind_studio(r3d_gles_device *device, r3d_gles_cache *cache, const r3d_view *view,
                          r3d_gles_studio *out);

/* Binds it to unit 0. */
void r3d_gles_bind_ground(r3d_gles_device *device, const r3d_ground *ground, float uniforms[4][4]);

#endif
