/* Places the build's objects and their components, as parts. */
#ifndef R3D_LOAD_3MF_ASSEMBLY_H
#define R3D_LOAD_3MF_ASSEMBLY_H

#include "load/3mf/looks.h"

/* Fails if nothing is drawn, and says why. */
bool r3d_3mf_assemble(r3d_3mf_looks *looks);

#endif
