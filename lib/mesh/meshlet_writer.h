/* Gathers primitives into meshlets that last as long as an arena. */
#ifndef R3D_MESH_MESHLET_WRITER_H
#define R3D_MESH_MESHLET_WRITER_H

#include "base/arena.h"
#include "mesh/mesh.h"

typedef struct r3d_meshlet_writer {
    r3d_cursor *cursor;
    r3d_meshlet *meshlets; /* the caller's, with room for all */
    uint32_t meshlet_count, primitive_count;
    /* The one that is being filled. The caller sets its kind, its row count and its cone. */
    r3d_meshlet open;
    float rows[R3D_ATTRIBUTE_COUNT][R3D_MESHLET_VERTICES];
    uint32_t words[R3D_MESHLET_PRIMITIVES], sources[R3D_MESHLET_PRIMITIVES];
} r3d_meshlet_writer;

/* Makes room for `most` meshlets. Returns false if memory ran out. */
bool r3d_meshlet_writer_start(r3d_meshlet_writer *writer, r3d_cursor *cursor, size_t most);
/* Ends the open meshlet, whose vertices' numbers are then free again. If memory runs out, it is
 * dropped and the arena is marked. */
void r3d_meshlet_writer_flush(r3d_meshlet_writer *writer);

static inline bool r3d_meshlet_writer_fits(const r3d_meshlet_writer *writer, uint32_t vertices,
                                           uint32_t primitives) {
    return writer->open.vertex_count + vertices <= R3D_MESHLET_VERTICES &&
           writer->open.primitive_count + primitives <= R3D_MESHLET_PRIMITIVES;
}

/* Returns its number. */
static inline uint8_t r3d_meshlet_writer_vertex(r3d_meshlet_writer *writer, const float *values,
                                                size_t stride) {
    const uint8_t vertex = writer->open.vertex_count;
    /* As bytes, since a cloud's rows hold words that are no numbers. */
    for (size_t row = 0, count = writer->open.row_count; row < count; row++)
        memcpy(&writer->rows[row][vertex], values + row * stride, sizeof(float));
    return writer->open.vertex_count++;
}

static inline void r3d_meshlet_writer_add(r3d_meshlet_writer *writer, uint32_t word,
                                          uint32_t source) {
    writer->words[writer->open.primitive_count] = word;
    writer->sources[writer->open.primitive_count++] = source;
}

#endif
