/* One load: its state, its messages and its input files. */
#ifndef R3D_LOAD_LOADER_H
#define R3D_LOAD_LOADER_H

#include "base/file.h"
#include "base/file_kind.h"
#include "load/folders.h"
#include "mesh/source.h"
#include "r3d/load.h"

/* The share of the progress that reading takes; building the mesh takes the rest. */
#define R3D_READING_SHARE 0.55f

typedef struct r3d_loader {
    r3d_task task;
    r3d_load_options options; /* with every limit filled in */
    r3d_mesh *mesh;
    r3d_source source;
    r3d_names defects; /* that have had their warning */
    const char *path;  /* the model's, as given */
    bool in_memory;    /* the model itself */
    bool uses_disk;    /* for the files that the model names */
    /* Where those may be. On the disk, these are real paths. */
    r3d_path folder, root;
    r3d_folders folders;
    r3d_names neighbors; /* the folders round the model's in which a lost image may be */
    bool knows_neighbors;
} r3d_loader;

/* A place in a file. Lines count from 1; 0 is the file as a whole. */
typedef struct r3d_place {
    const char *file;
    uint64_t line;
} r3d_place;

static inline r3d_place r3d_model_line(const r3d_loader *loader, uint64_t line) {
    return (r3d_place){loader->path, line};
}

/* ---- report.c ---- */

/* Sets the error and returns false. */
bool r3d_refuse(r3d_loader *loader, r3d_status code, r3d_place place, const char *format, ...)
    R3D_PRINTF(4, 5);

/* Adds a warning, unless this file has had one of the same `format` about the same `subject`, which
 * may be NULL. Returns false only if memory ran out. */
bool r3d_forgive(r3d_loader *loader, r3d_place place, const char *subject, const char *format, ...)
    R3D_PRINTF(4, 5);

/* These refuse a count that is past its limit. `what` is a plural. */
bool r3d_check_vertices(r3d_loader *loader, uint64_t count, const char *what);
bool r3d_check_primitives(r3d_loader *loader, uint64_t count, const char *what);

/* The end of a path that is too long for a message. */
const char *r3d_shorten(const char *path);
/* A real path for messages: by the folder that the caller gave, if it is in that. */
void r3d_show_path(const r3d_loader *loader, const char *path, r3d_path *shown);

/* ---- input.c ---- */

/* The bytes from `start` to `end` of a file or of memory. */
typedef struct r3d_input {
    const char *data; /* NULL for a file on the disk */
    uint64_t start, end;
    r3d_file file;
    bool is_open, is_lent;
    r3d_bytes lent;
    char *owned; /* a block that `data` points to */
} r3d_input;

/* Opens a file through the hook or on the disk, and lists it in the mesh. Returns NULL or why not;
 * the task's error is set only for a limit or memory. Close the input in either case. */
const char *r3d_input_open(r3d_loader *loader, r3d_input *input, const char *path);
void r3d_input_close(r3d_loader *loader, r3d_input *input);
bool r3d_input_check_size(r3d_loader *loader, const r3d_input *input, const char *path);

/* Returns NULL, or why it failed. Safe on any thread. */
const char *r3d_input_read(const r3d_input *input, uint64_t offset, void *buffer, size_t size);
/* These also return NULL or why not, and set the task's error only for memory. */
const char *r3d_input_load(r3d_loader *loader, r3d_input *input);   /* so that `data` is set */
const char *r3d_input_decode(r3d_loader *loader, r3d_input *input); /* to UTF-8, by its mark */

/* Makes one of their reasons, if there is one, the load's error. Returns whether there was none. */
bool r3d_model_was_read(r3d_loader *loader, const char *failure);

/* ---- The formats, which fill in the source and the mesh's parts and materials ---- */

typedef bool r3d_reader(r3d_loader *loader, const r3d_input *input);
r3d_reader r3d_read_obj, r3d_read_stl_binary, r3d_read_stl_text, r3d_read_max_text;
/* Lists the files that an OBJ file names, and reads none of its geometry. */
r3d_reader r3d_list_obj_files;

/* Picks the reader, and gets a text ready for it. NULL on failure. */
r3d_reader *r3d_detect(r3d_loader *loader, r3d_input *input);
bool r3d_detect_binary(const char *head, size_t size);

/* For a format with no materials: makes the next `count` triangles a part, "default" if unnamed. */
bool r3d_add_plain_triangles(r3d_loader *loader, uint32_t count, const char *part);

#endif
