/* One look at every primitive: what it has, what it lacks, and where it is. */
#ifndef R3D_MESH_SURVEY_H
#define R3D_MESH_SURVEY_H

#include "mesh/build.h"

/* Sets the primitives' flags, and the prototype's counts, area, bounds, body and origin. */
bool r3d_build_survey(r3d_build *build);
/* Turns the geometry's positions into the build's: floats, from the origin. */
bool r3d_build_positions(r3d_build *build);

#endif
