/* What one block of an OBJ file holds, until the blocks before it have shown where that goes. */
#ifndef R3D_LOAD_OBJ_BLOCK_H
#define R3D_LOAD_OBJ_BLOCK_H

#include "mesh/builder.h"

/* A negative index counts from a place that a block does not know. It is kept as this plus its
 * distance from the block's first vertex, which sets the top bit. */
#define R3D_OBJ_RELATIVE 0xC0000000u

typedef enum r3d_obj_keyword {
    R3D_OBJ_V = R3D_POSITIONS,
    R3D_OBJ_VT = R3D_UVS,
    R3D_OBJ_VN = R3D_NORMALS,
    R3D_OBJ_P,
    R3D_OBJ_L,
    R3D_OBJ_F,
    R3D_OBJ_OBJECT,
    R3D_OBJ_GROUP,
    R3D_OBJ_SMOOTHING,
    R3D_OBJ_MATERIAL,
    R3D_OBJ_LIBRARY,
    R3D_OBJ_OTHER_FILE, /* names one that r3d has no use for */
    R3D_OBJ_CURVE,
    R3D_OBJ_IGNORED,
    R3D_OBJ_KEYWORDS
} r3d_obj_keyword;

/* A line that changes the state for what follows. */
typedef struct r3d_obj_statement {
    r3d_obj_keyword keyword;
    uint32_t after[3]; /* so many of the block's points, lines and triangles */
    uint64_t line;
    size_t text; /* where its string starts in the block's `strings` */
} r3d_obj_statement;

typedef enum r3d_obj_warning {
    R3D_OBJ_COMMA,
    R3D_OBJ_NAN,
    R3D_OBJ_BAD_ATTRIBUTE,
    R3D_OBJ_NO_ATTRIBUTE,
    R3D_OBJ_FEW_CORNERS,
    R3D_OBJ_FREE_FORM,
    R3D_OBJ_UNKNOWN,
    R3D_OBJ_NOT_COLORS,
    R3D_OBJ_WARNINGS
} r3d_obj_warning;

typedef struct r3d_obj_list {
    uint32_t count, capacity;
    uint32_t *indices[R3D_INDEXED_ARRAYS]; /* per corner, from 0; R3D_NONE for none */
    uint8_t *flags;
    uint32_t *lines;
} r3d_obj_list;

/* What a list's indices of one attribute are like. */
typedef struct r3d_obj_summary {
    uint32_t limit; /* the largest plus one; 0 if there is none */
    bool differs;   /* from the positions' */
} r3d_obj_summary;

/* Lines count from 1 at its start. The arrays are reused. */
typedef struct r3d_obj_block {
    uint32_t counts[R3D_INDEXED_ARRAYS], capacities[R3D_INDEXED_ARRAYS];
    void *vertices[R3D_INDEXED_ARRAYS]; /* as the builder has them */
    float *colors; /* of the first `color_count` positions; NaN for one that has none */
    uint32_t color_count;
    uint32_t *mrgb; /* the colours of #MRGB comments */
    size_t mrgb_count;
    r3d_obj_list lists[3];
    r3d_obj_summary summaries[3][R3D_INDEXED_ARRAYS];
    bool has_relative; /* then the summaries are still to be made */
    r3d_obj_statement *statements;
    char *strings;
    size_t statement_count, string_size;
    uint64_t line_count;
    uint64_t warning_lines[R3D_OBJ_WARNINGS]; /* the first line with each, or 0 */
    char unknown[32];                         /* the first keyword that is not OBJ's */
    uint64_t error_line;
    r3d_error error;
    /* Where its vertices and primitives go in the builder. */
    uint32_t bases[R3D_INDEXED_ARRAYS], list_bases[3];
} r3d_obj_block;

/* Empties it, and keeps its arrays. */
void r3d_obj_block_clear(r3d_obj_block *block);
/* Fills in `summaries`, once the indices are absolute. */
void r3d_obj_summarize(r3d_obj_block *block);
void r3d_obj_block_finish(r3d_obj_block *block, r3d_heap *heap);

#endif
