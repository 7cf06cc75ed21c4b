/* An OBJ file is parsed a chunk at a time on all threads (obj_parse.c), and the pieces are then
 * joined in their order (obj.c), so the mesh does not depend on the threads. */
#ifndef R3D_LOAD_OBJ_H
#define R3D_LOAD_OBJ_H

#include "load/lines.h"

/* What a corner indexes. */
enum { R3D_OBJ_POSITION, R3D_OBJ_UV, R3D_OBJ_NORMAL, R3D_OBJ_ATTRIBUTES };

/* A negative index counts from a place that a piece does not know. It is kept as this plus its
 * distance from the piece's first vertex, which sets the top bit. */
#define R3D_OBJ_RELATIVE 0xC0000000u

typedef enum r3d_obj_verb {
    R3D_OBJ_OBJECT,
    R3D_OBJ_GROUP,
    R3D_OBJ_SMOOTHING,
    R3D_OBJ_MATERIAL,
    R3D_OBJ_LIBRARY,
    R3D_OBJ_OTHER_FILE
} r3d_obj_verb;

/* Statements that name a file which r3d has no use for. */
#define R3D_OBJ_FILE_KEYWORDS "maplib shadow_obj trace_obj"

/* A line that changes the state for what follows. */
typedef struct r3d_obj_statement {
    r3d_obj_verb verb;
    uint32_t after[3]; /* so many of the piece's points, lines and triangles */
    uint64_t line;
    size_t text; /* where its string starts in the piece's `strings` */
} r3d_obj_statement;

typedef enum r3d_obj_defect {
    R3D_OBJ_COMMA,
    R3D_OBJ_NAN,
    R3D_OBJ_BAD_ATTRIBUTE,
    R3D_OBJ_NO_ATTRIBUTE,
    R3D_OBJ_FEW_CORNERS,
    R3D_OBJ_FREE_FORM,
    R3D_OBJ_UNKNOWN,
    R3D_OBJ_NOT_COLORS,
    R3D_OBJ_DEFECTS
} r3d_obj_defect;

typedef struct r3d_obj_list {
    uint32_t count, capacity;
    uint32_t *indices[R3D_OBJ_ATTRIBUTES]; /* per corner, from 0; R3D_NONE for none */
    uint8_t *flags;
    uint32_t *lines;
} r3d_obj_list;

/* What a list's indices of one attribute are like. */
typedef struct r3d_obj_summary {
    uint32_t reach; /* the largest plus one; 0 if there is none */
    bool differs;   /* from the positions' */
} r3d_obj_summary;

/* What one chunk holds. Lines count from 1 at its start. The arrays are reused. */
typedef struct r3d_obj_piece {
    uint32_t counts[R3D_OBJ_ATTRIBUTES], capacities[R3D_OBJ_ATTRIBUTES];
    r3d_vec3 *positions;
    float *uvs, *normals;
    float *colors; /* of the first `color_count` positions; NaN for one that has none */
    uint32_t color_count;
    uint32_t *paint; /* the colours of #MRGB comments */
    size_t paint_count;
    r3d_obj_list lists[3];
    r3d_obj_summary summaries[3][R3D_OBJ_ATTRIBUTES];
    bool has_relative; /* then the summaries are still to be made */
    r3d_obj_statement *statements;
    char *strings;
    size_t statement_count, string_size;
    uint64_t line_count;
    uint64_t defects[R3D_OBJ_DEFECTS]; /* the first line with each, or 0 */
    char unknown[32];                  /* the first keyword that is not OBJ's */
    uint64_t error_line;
    r3d_error error;
    /* Where its vertices and primitives go in the source. */
    uint32_t bases[R3D_OBJ_ATTRIBUTES], list_bases[3];
} r3d_obj_piece;

/* Safe on any thread. A failure is left in the piece's `error`. */
void r3d_obj_parse(r3d_obj_piece *piece, const r3d_chunk *chunk, r3d_heap *heap);
void r3d_obj_summarize(r3d_obj_piece *piece);
void r3d_obj_piece_finish(r3d_obj_piece *piece, r3d_heap *heap);

/* ---- obj_indices.c: checks indices, which may refer to vertices further down the file ---- */

/* An index that is larger than all before it, and than the count so far. */
typedef struct r3d_obj_reach {
    uint64_t line;
    uint32_t index;
} r3d_obj_reach;

typedef struct r3d_obj_checks {
    r3d_obj_reach *reaches[3][R3D_OBJ_ATTRIBUTES]; /* for each kind of primitive */
    size_t counts[3][R3D_OBJ_ATTRIBUTES];
    uint64_t first_missing; /* the first line that names a uv or normal that does not exist */
} r3d_obj_checks;

/* Makes the indices of a piece whose bases are set absolute. `lines` came before it. */
bool r3d_obj_check_piece(r3d_loader *loader, r3d_obj_checks *checks, r3d_obj_piece *piece,
                         uint64_t lines);
bool r3d_obj_check_end(r3d_loader *loader, r3d_obj_checks *checks);
void r3d_obj_checks_finish(r3d_obj_checks *checks, r3d_heap *heap);

#endif
