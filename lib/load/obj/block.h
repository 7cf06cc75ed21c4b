/* What one block of an OBJ file holds, until the blocks before it have shown where that goes. */
#ifndef R3D_LOAD_OBJ_BLOCK_H
#define R3D_LOAD_OBJ_BLOCK_H

#include "mesh/builder.h"

/* A negative index counts from a place that a block does not know. It is kept as this plus its
 * distance from the block's first vertex, which sets the top bit. */
#define R3D_OBJ_RELATIVE 0xC0000000u

/* The vertex arrays that OBJ has: the indexed ones, and colours. */
enum { R3D_OBJ_ARRAYS = R3D_COLORS + 1 };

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
    R3D_OBJ_MRGB, /* ZBrush's comment of vertex colours */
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
    uint32_t counts[R3D_OBJ_ARRAYS], capacities[R3D_OBJ_ARRAYS];
    /* As the builder has them. Colours stop at the last position with one; NaN stands for none. */
    void *vertices[R3D_OBJ_ARRAYS];
    r3d_obj_list lists[3];
    r3d_obj_summary summaries[3][R3D_INDEXED_ARRAYS];
    bool has_relative; /* then the summaries are still to be made */
    r3d_obj_statement *statements;
    char *strings;
    size_t statement_count, string_size;
    uint64_t line_count;
    uint64_t warning_lines[R3D_OBJ_WARNINGS]; /* the first line with each, or 0 */
    char unknown[32];                         /* the first keyword that is not OBJ's */
    const char *failure;                      /* for r3d_check_read */
    uint64_t error_line;                      /* 0 unless the text is wrong, as `error` says */
    char error[128];
    /* What comes before it in the file. */
    uint64_t line_base;
    uint32_t bases[R3D_OBJ_ARRAYS], list_bases[3];
} r3d_obj_block;

/* `first` is 0 until it has had a line. */
static inline void r3d_obj_keep_first_line(uint64_t *first, uint64_t line) {
    if (!*first || line < *first)
        *first = line;
}

/* Empties it, and keeps its arrays. */
void r3d_obj_block_clear(r3d_obj_block *block);
/* Fills in `summaries`, once the indices are absolute. */
void r3d_obj_summarize(r3d_obj_block *block);
/* These make room in the builder, and set the bases. The second needs the summaries. */
bool r3d_obj_place_vertices(r3d_obj_block *block, r3d_builder *builder);
bool r3d_obj_place_primitives(r3d_obj_block *block, r3d_builder *builder);
/* Fills that room. Safe on any thread. */
void r3d_obj_block_copy(const r3d_obj_block *block, const r3d_builder *builder);
void r3d_obj_block_finish(r3d_obj_block *block, r3d_heap *heap);

#endif
