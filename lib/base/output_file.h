/* The operating system's half of an output. Errors give the reason, and not the path. */
#ifndef R3D_BASE_OUTPUT_FILE_H
#define R3D_BASE_OUTPUT_FILE_H

#include "r3d/base.h"

typedef struct r3d_output_file r3d_output_file;

size_t r3d_output_file_size(void);

/* `file` is zeroed. After a failure there is nothing to close. */
r3d_status r3d_output_file_open(r3d_output_file *file, const char *path, r3d_error *error);
bool r3d_output_file_write(r3d_output_file *file, const void *bytes, size_t size);
/* Puts the file in its place if `keep` is set and no write has failed. */
r3d_status r3d_output_file_close(r3d_output_file *file, bool keep, r3d_error *error);

#endif
