/* Reads model parts into the document. */
#ifndef R3D_LOAD_3MF_MODEL_H
#define R3D_LOAD_3MF_MODEL_H

#include "load/3mf/document.h"

/* The root part, and each that a component or a build item leads to. */
bool r3d_3mf_read_models(r3d_3mf_document *document);

#endif
