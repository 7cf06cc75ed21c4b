/* The grammar of OBJ, a block at a time. Safe on any thread. */
#ifndef R3D_LOAD_OBJ_PARSE_H
#define R3D_LOAD_OBJ_PARSE_H

#include "load/obj/block.h"
#include "load/text_block.h"

/* Fills an empty block, and leaves any failure in it. With `names_only`, it gets only the
 * statements that name a file or a material, with no lines, at little more than the cost of
 * reading. */
void r3d_obj_parse(r3d_obj_block *block, const r3d_text_block *text, r3d_heap *heap,
                   bool names_only);

#endif
