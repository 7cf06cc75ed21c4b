/* From the planes of triangles to their fragments' attributes, and on to lib/shade. */
#ifndef R3D_RASTER_INTERPOLATE_H
#define R3D_RASTER_INTERPOLATE_H

#include "raster/tile.h"
#include "shade/shader.h"

/* Fragments with one paint, on their way through shading. */
typedef struct r3d_packet {
    _Alignas(64) uint32_t records[R3D_ROW]; /* times 4: where their quads start */
    float x[R3D_ROW], y[R3D_ROW];           /* from the tile's corner */
    uint32_t colors[R3D_ROW + MAX_LANES];   /* premultiplied; a vector may start at any */
    uint32_t count;                         /* whole vectors */
} r3d_packet;

/* What undoes perspective at this depth. */
INLINE vf weight_at(bool perspective, vf depth) {
    return perspective ? vf_div(vf_set(1), depth) : vf_set(1);
}

INLINE vf attribute_at(vf3 plane, vf x, vf y, vf weight) {
    return vf_mul(value_at(plane, x, y), weight);
}

/* Fills in the packet's colours. */
void R3D_KERNEL(r3d_shade_packet)(const r3d_tile *tile, r3d_packet *packet, const r3d_paint *paint,
                                  uint32_t attributes);

#endif
