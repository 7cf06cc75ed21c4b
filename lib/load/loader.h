/* One load: its state, its limits, its errors and its warnings. */
#ifndef R3D_LOAD_LOADER_H
#define R3D_LOAD_LOADER_H

#include "load/folders.h"
#include "mesh/builder.h"
#include "r3d/load.h"

/* The share of the progress that reading takes; building the mesh takes the rest. */
#define R3D_READING_SHARE 0.55f

/* For formats that come from CAD, where a shallow chamfer is still meant to be an edge. */
#define R3D_CAD_CREASE 28.0f

/* Of all nodes, counted once for each. A frame has a draw call for each. */
#define R3D_MOST_DRAWN_GROUPS (4 * R3D_MOST_NODES)

/* The texels a side that a texture needs if its map has no transform; 0 if no face has the set. */
typedef struct r3d_texture_sizes {
    float of_set[R3D_UV_SETS];
} r3d_texture_sizes;

typedef struct r3d_loader {
    r3d_task task;
    r3d_load_options options; /* with every limit filled in */
    r3d_mesh *mesh;
    r3d_builder builder;
    r3d_names warning_keys; /* so that none is repeated */
    const char *path;       /* the model's, as given */
    const char *extensions; /* of its format */
    bool in_memory;         /* the model itself */
    bool uses_disk;         /* for the files that the model names */
    /* Where those may be. On the disk, these are real paths. */
    r3d_path folder, root;
    r3d_folders folders;
    r3d_names neighbors; /* the folders round the model's in which a lost image may be */
    bool knows_neighbors;
    r3d_texture_sizes *texture_sizes; /* each material's, or NULL to keep all mip levels */
} r3d_loader;

/* Lines count from 1; 0 is the file as a whole. */
typedef struct r3d_location {
    const char *file;
    uint64_t line;
} r3d_location;

static inline r3d_location r3d_model_line(const r3d_loader *loader, uint64_t line) {
    return (r3d_location){loader->path, line};
}

/* Sets the error, unless there is one, and returns false. */
bool r3d_fail_at(r3d_loader *loader, r3d_status code, r3d_location location, const char *format,
                 ...) R3D_PRINTF(4, 5);

/* Adds a warning, unless this file has had one of the same `format` about the same `subject`, which
 * may be NULL. Returns whether the task is still going. */
bool r3d_warn(r3d_loader *loader, r3d_location location, const char *subject, const char *format,
              ...) R3D_PRINTF(4, 5);
/* Whether r3d_warn would add nothing. */
bool r3d_has_warned(const r3d_loader *loader, r3d_location location, const char *subject,
                    const char *format);

#define R3D_NAN_WARNING "a position is not a finite number, so what uses it is left out"

/* Adds a path to r3d_mesh_info.files. */
bool r3d_list_file(r3d_loader *loader, const char *path);

/* The end of a path that is too long for a message. */
const char *r3d_path_tail(const char *path);
/* A real path for messages: by the folder that the caller gave, if it is in that. Returns the text.
 */
const char *r3d_display_path(const r3d_loader *loader, const char *path, r3d_path *shown);

/* The model's own. Fails the load if it is too long. */
bool r3d_model_real_path(r3d_loader *loader, r3d_path *path);

/* For a format with no materials: makes the next `count` triangles a part, "default" if unnamed. */
bool r3d_add_plain_triangles(r3d_loader *loader, uint32_t count, const char *part);

#endif
