/* What the projects of Bambu Studio, OrcaSlicer and PrusaSlicer keep beside the model. */
#ifndef R3D_LOAD_3MF_SLICER_H
#define R3D_LOAD_3MF_SLICER_H

#include "load/3mf/document.h"

/* Gives the document its filaments, and its objects their names, filaments and helpers. */
bool r3d_3mf_read_slicer_settings(r3d_3mf_document *document);

#endif
