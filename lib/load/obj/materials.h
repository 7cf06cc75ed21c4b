/* From the names in an OBJ file, through its MTL files, to the mesh's materials. */
#ifndef R3D_LOAD_MATERIALS_H
#define R3D_LOAD_MATERIALS_H

#include "load/loader.h"

typedef struct r3d_wish_list {
    r3d_names names;
    uint64_t *lines; /* where each first appears */
} r3d_wish_list;

typedef struct r3d_wishes {
    r3d_wish_list libraries, materials; /* the material "" is the default one */
    r3d_wish_list others;               /* files that it names, and that r3d has no use for */
    bool has_black_colors;              /* there are vertex colours, and all are black */
} r3d_wishes;

/* Returns the name's number, or R3D_NONE on failure. */
uint32_t r3d_wish(r3d_loader *loader, r3d_wish_list *list, const char *name, uint64_t line);
/* Reads the libraries, and gives the mesh one material for each that is wished for, in order. */
bool r3d_grant_wishes(r3d_loader *loader, const r3d_wishes *wishes);
/* Only reads the libraries, and adds every file that they and the model name to the mesh's. */
bool r3d_list_wished_files(r3d_loader *loader, const r3d_wishes *wishes);
void r3d_wishes_finish(r3d_wishes *wishes, r3d_heap *heap);

/* Gives the mesh every material of one MTL file. */
bool r3d_read_palette(r3d_loader *loader, r3d_input *input);

#endif
