/* From the names in an OBJ file, through its MTL files, to the mesh's materials. */
#ifndef R3D_LOAD_OBJ_MATERIALS_H
#define R3D_LOAD_OBJ_MATERIALS_H

#include "load/input.h"

#define R3D_OBJ_EXTENSIONS ".obj"

typedef struct r3d_obj_name_list {
    r3d_names names;
    uint64_t *lines; /* where each first appears */
} r3d_obj_name_list;

/* What an OBJ file refers to by name. */
typedef struct r3d_obj_references {
    r3d_obj_name_list libraries, materials; /* the material "" is the default one */
    r3d_obj_name_list other_files;          /* which r3d has no use for */
} r3d_obj_references;

/* Returns the name's number, or R3D_NONE on failure. */
uint32_t r3d_obj_add_name(r3d_loader *loader, r3d_obj_name_list *list, const char *name,
                          uint64_t line);
void r3d_obj_references_finish(r3d_obj_references *references, r3d_heap *heap);

/* Reads the libraries, and gives the mesh one material for each that is named, in order. Vertex
 * colours that are all black are dropped if a material has a texture. */
bool r3d_obj_load_materials(r3d_loader *loader, const r3d_obj_references *references,
                            bool has_black_colors);
/* Only reads the libraries, and adds every file that they and the model name to the mesh's. */
bool r3d_obj_list_references(r3d_loader *loader, const r3d_obj_references *references,
                             bool names_material);
/* Gives the mesh every material of one MTL file. */
bool r3d_obj_load_palette(r3d_loader *loader, r3d_input *input);

#endif
