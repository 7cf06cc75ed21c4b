/* Finds the files that an OBJ file names, at little more than the cost of reading it. */
#ifndef R3D_LOAD_OBJ_LIST_FILES_H
#define R3D_LOAD_OBJ_LIST_FILES_H

#include "load/input.h"

bool r3d_obj_list_files(r3d_loader *loader, const r3d_input *input);

#endif
