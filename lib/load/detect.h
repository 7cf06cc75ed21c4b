/* Tells a file's format by its first bytes, and says what a file is that has none of them. */
#ifndef R3D_LOAD_DETECT_H
#define R3D_LOAD_DETECT_H

#include "load/format.h"

/* Picks a reader among `formats`, which end with NULL, and readies the loader and the input for it.
 * Of equal matches the first wins. NULL on failure. */
const r3d_format_reader *r3d_detect_format(r3d_loader *loader, r3d_input *input,
                                           const r3d_format *const *formats);

bool r3d_is_binary_data(const char *head, size_t size);

/* The bytes that follow the facets which a binary STL's header counts; negative if the file is too
 * short for them. An app that links no STL reader still needs this, to say what such a file is. */
int64_t r3d_stl_excess_size(const r3d_file_head *head);

#endif
