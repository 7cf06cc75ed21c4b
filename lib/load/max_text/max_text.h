/* The text mesh of a 3ds Max export script: three counts, then vertices, uvs and faces. */
#ifndef R3D_LOAD_MAX_TEXT_MAX_TEXT_H
#define R3D_LOAD_MAX_TEXT_MAX_TEXT_H

#include "load/format.h"

extern const r3d_format r3d_max_text_format;

#endif
