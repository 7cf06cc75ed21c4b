#include "mesh/meshlet_writer.h"

bool r3d_meshlet_writer_start(r3d_meshlet_writer *writer, r3d_cursor *cursor, size_t most) {
    writer->cursor = cursor;
    writer->meshlets = r3d_cursor_alloc(cursor, most * sizeof *writer->meshlets);
    writer->meshlet_count = writer->primitive_count = 0;
    writer->open = (r3d_meshlet){0};
    return writer->meshlets != NULL;
}

void r3d_meshlet_writer_flush(r3d_meshlet_writer *writer) {
    r3d_meshlet made = writer->open;
    const size_t vertices = made.vertex_count, primitives = made.primitive_count;
    writer->open.vertex_count = writer->open.primitive_count = 0;
    float *data =
        primitives ? r3d_cursor_alloc(writer->cursor,
                                      (made.row_count * vertices + 2 * primitives) * sizeof *data)
                   : NULL;
    if (!data)
        return;
    r3d_cursor_prefetch(writer->cursor, made.row_count * vertices * sizeof *data);
    made.data = data;
    for (size_t row = 0; row < made.row_count; row++, data += vertices)
        memcpy(data, writer->rows[row], vertices * sizeof *data);
    memcpy(data, writer->words, primitives * sizeof *data);
    memcpy(data + primitives, writer->sources, primitives * sizeof *data);
    float low[3], high[3];
    for (size_t k = 0; k < 3; k++) {
        float least = INFINITY, most = -INFINITY;
        for (const float *at = writer->rows[k]; at < writer->rows[k] + vertices; at++) {
            least = least < *at ? least : *at;
            most = most > *at ? most : *at;
        }
        low[k] = least;
        high[k] = most;
    }
    r3d_meshlet_set_box(&made, low, high);
    writer->meshlets[writer->meshlet_count++] = made;
    writer->primitive_count += made.primitive_count;
}
