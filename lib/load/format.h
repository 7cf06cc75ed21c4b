/* What a format tells the loader. Each folder defines one of these, and formats.c lists them. */
#ifndef R3D_LOAD_FORMAT_H
#define R3D_LOAD_FORMAT_H

#include "load/input.h"

typedef enum r3d_match {
    R3D_MATCH_NONE,
    R3D_MATCH_POSSIBLE, /* unless the file is known to be something else */
    R3D_MATCH_SURE
} r3d_match;

/* A format's binary form or its text form; zeros if it has no such form. */
typedef struct r3d_format_reader {
    /* `is_expected`: the file has the format's extension, or the caller named the format. */
    r3d_match (*test)(const r3d_file_head *head, bool is_expected);
    /* Fills in the loader's geometry, and its mesh's parts and materials. */
    bool (*read)(r3d_loader *loader, const r3d_input *input);
    /* The model may name other files. Under R3D_LOAD_FILES, `read` is then called to list them. */
    bool lists_files;
} r3d_format_reader;

typedef struct r3d_format {
    r3d_file_format id;
    const char *extensions; /* in lower case, each with its dot, and with blanks between them */
    r3d_vec3 up;
    r3d_format_reader binary, text; /* a text has been converted to UTF-8 */
} r3d_format;

#endif
