/* The grammar of OBJ, a block at a time. Safe on any thread. */
#ifndef R3D_LOAD_OBJ_PARSE_H
#define R3D_LOAD_OBJ_PARSE_H

#include "load/obj/block.h"
#include "load/text_block.h"

/* R3D_OBJ_KEYWORDS if it is none. */
r3d_obj_keyword r3d_obj_keyword_of(r3d_word word);

/* A failure is left in the block's `error`. */
void r3d_obj_parse(r3d_obj_block *block, const r3d_text_block *text, r3d_heap *heap);

#endif
