/* Names the files that stand where a model, a material file or an image should. */
#ifndef R3D_BASE_FILE_KIND_H
#define R3D_BASE_FILE_KIND_H

#include "r3d/base.h"

/* What a file is, such as "an HTML page", if its first bytes show it; else NULL. */
const char *r3d_describe_file(const char *head, size_t size);

/* A ZIP archive, but for one that is plainly a USD scene. */
bool r3d_is_plain_zip(const char *head, size_t size);

#endif
