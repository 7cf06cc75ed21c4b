/* Reads a 3MF package, from its archive to the mesh. */
#ifndef R3D_LOAD_3MF_PACKAGE_H
#define R3D_LOAD_3MF_PACKAGE_H

#include "load/input.h"

bool r3d_3mf_read_package(r3d_loader *loader, const r3d_input *input);

#endif
