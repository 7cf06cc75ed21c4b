/* What a package's model parts define. A resource goes by its part's entry and its id, and is made
 * when it is first named, so that they may come in any order. */
#ifndef R3D_LOAD_3MF_DOCUMENT_H
#define R3D_LOAD_3MF_DOCUMENT_H

#include "load/3mf/mesh.h"

enum { R3D_3MF_MOST_LAYERS = 8 };

typedef struct r3d_3mf_id {
    uint32_t entry, id;
} r3d_3mf_id;

typedef struct r3d_3mf_texture {
    const char *path; /* NULL until it is defined */
    r3d_wrap wrap[2];
    bool ends[2]; /* nothing lies beyond its edges */
    bool nearest;
    bool is_opened;
    uint32_t reference; /* once it is: in the image set, or R3D_NONE if it is missing */
} r3d_3mf_texture;

/* With what the words of each of its properties are. */
typedef enum r3d_3mf_group_kind {
    R3D_3MF_UNDEFINED,
    R3D_3MF_MATERIALS, /* a colour, and a name in `strings`. Also composite materials */
    R3D_3MF_COLORS,    /* a colour, as from r3d_3mf_color */
    R3D_3MF_TEXCOORDS, /* the bits of two floats */
    R3D_3MF_LAYERS     /* an index in each layer's group */
} r3d_3mf_group_kind;

typedef struct r3d_3mf_group {
    r3d_3mf_group_kind kind;
    uint32_t *words, count, width;
    uint32_t texture;                     /* of texture coordinates */
    uint32_t layers[R3D_3MF_MOST_LAYERS]; /* groups */
    uint32_t multiplies;                  /* a bit for each layer that does not mix */
} r3d_3mf_group;

/* A component or a build item. */
typedef struct r3d_3mf_component {
    uint32_t object;
    r3d_mat4 matrix;
    /* From a slicer. */
    const char *name;
    uint32_t filament; /* from 1, or 0 */
    bool is_helper;
} r3d_3mf_component;

/* Triangles of a mesh that a slicer sets apart. */
typedef struct r3d_3mf_volume {
    uint32_t first, last, filament;
    bool is_helper;
} r3d_3mf_volume;

typedef struct r3d_3mf_object {
    r3d_3mf_id id;
    const char *name;         /* NULL until it is defined */
    uint32_t group_id, index; /* its own property; R3D_NONE for none */
    uint32_t filament;
    bool is_helper, is_component;
    const char *lacks; /* the kind of geometry in it that is not read; or NULL */
    r3d_3mf_mesh mesh;
    r3d_3mf_component *components;
    r3d_3mf_volume *volumes;
    uint32_t component_count, volume_count;
} r3d_3mf_object;

/* Set `archive`, and zero the rest. */
typedef struct r3d_3mf_document {
    r3d_archive archive;
    uint32_t root;  /* the entry of the first part */
    uint32_t build; /* an object whose components are that part's build items */
    r3d_names strings;
    r3d_names part_keys, object_keys, group_keys, texture_keys;
    uint32_t *parts; /* entries: the root, and those that it leads to */
    r3d_3mf_object *objects;
    r3d_3mf_group *groups;
    r3d_3mf_texture *textures;
    uint64_t vertex_count, triangle_count; /* of all meshes */
    uint32_t *filaments, filament_count;   /* a slicer's colours; 0 for one that it lacks */
} r3d_3mf_document;

static inline r3d_task *r3d_3mf_task(const r3d_3mf_document *document) {
    return &document->archive.loader->task;
}

/* These return its number, or R3D_NONE on failure. They may move the others of its kind. */
uint32_t r3d_3mf_name_part(r3d_3mf_document *document, uint32_t entry);
uint32_t r3d_3mf_name_object(r3d_3mf_document *document, r3d_3mf_id id);
uint32_t r3d_3mf_name_group(r3d_3mf_document *document, r3d_3mf_id id);
uint32_t r3d_3mf_name_texture(r3d_3mf_document *document, r3d_3mf_id id);

/* A copy that the document keeps, of at most its first 1024 bytes. "" on failure. */
const char *r3d_3mf_keep(r3d_3mf_document *document, const char *text);

void r3d_3mf_document_finish(r3d_3mf_document *document);

#endif
