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
    made.data = data;
    for (size_t row = 0; row < made.row_count; row++, data += vertices)
        memcpy(data, writer->rows[row], vertices * sizeof *data);
    memcpy(data, writer->words, primitives * sizeof *data);
    memcpy(data + primitives, writer->sources, primitives * sizeof *data);
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < vertices; i++) {
        for (size_t k = 0; k < 3; k++) {
            low[k] = low[k] < writer->rows[k][i] ? low[k] : writer->rows[k][i];
            high[k] = high[k] > writer->rows[k][i] ? high[k] : writer->rows[k][i];
        }
    }
    r3d_meshlet_set_box(&made, low, high);
    writer->meshlets[writer->meshlet_count++] = made;
    writer->primitive_count += made.primitive_count;
}
