/* The contact shadow as vectors: its contours, each filled with faint black. */
#ifndef R3D_SVG_GROUND_H
#define R3D_SVG_GROUND_H

#include "shade/studio.h"
#include "xml.h"

void r3d_svg_put_ground(r3d_xml *xml, const r3d_ground *ground, r3d_simd simd);

#endif
