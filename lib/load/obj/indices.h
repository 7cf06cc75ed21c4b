/* Checks an OBJ file's indices. Some exporters write faces before their vertices, so an index that
 * is too large for now is only noted, and judged at the end. */
#ifndef R3D_LOAD_OBJ_INDICES_H
#define R3D_LOAD_OBJ_INDICES_H

#include "load/loader.h"
#include "load/obj/block.h"

/* An index that is larger than the count so far, and than all before it in its list. */
typedef struct r3d_obj_forward_index {
    uint64_t line;
    uint32_t index, attribute;
} r3d_obj_forward_index;

typedef struct r3d_obj_checks {
    r3d_obj_forward_index *forward; /* the caller frees it */
    uint32_t forward_count;
    uint32_t limits[3][R3D_INDEXED_ARRAYS]; /* of those, for each kind of primitive */
} r3d_obj_checks;

/* Makes the indices of a block whose vertices are placed absolute. */
bool r3d_obj_check_block(r3d_loader *loader, r3d_obj_checks *checks, r3d_obj_block *block);
/* `first_missing` is the first line that names a uv or normal that does not exist, or 0. */
bool r3d_obj_check_end(r3d_loader *loader, const r3d_obj_checks *checks, uint64_t *first_missing);

#endif
