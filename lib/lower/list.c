#include "lower/list.h"

#include "base/simd.h"

uint32_t r3d_primitives_in(r3d_batches batches, uint32_t first, uint32_t end) {
    uint32_t count = 0;
    for (uint32_t i = first; i < end; i++)
        count += batches.items[i].count;
    return count;
}

r3d_batch *r3d_list_grow(r3d_list *list, r3d_cursor *cursor) {
    if (!list->last || list->last->count == R3D_PAGE_BATCHES) {
        r3d_list_page *page = r3d_cursor_alloc(cursor, sizeof *page);
        if (!page)
            return NULL;
        page->next = NULL;
        page->count = 0;
        *(list->last ? &list->last->next : &list->first) = page;
        list->last = page;
    }
    list->count++;
    return &list->last->batches[list->last->count++];
}

void r3d_list_push(r3d_list *list, r3d_cursor *cursor, const r3d_batch *batch) {
    r3d_batch *place = r3d_list_grow(list, cursor);
    if (place)
        *place = *batch;
}

void r3d_list_push_all(r3d_list *list, r3d_cursor *cursor, r3d_batches batches) {
    for (uint32_t i = 0; i < batches.count; i++)
        r3d_list_push(list, cursor, &batches.items[i]);
}

void r3d_list_push_words(r3d_list *list, r3d_cursor *cursor, const r3d_batch *model,
                         const uint32_t *words, uint32_t count) {
    for (uint32_t first = 0; first < count; first += R3D_BATCH_PRIMITIVES) {
        r3d_batch *batch = r3d_list_grow(list, cursor);
        if (!batch)
            return;
        *batch = *model;
        batch->primitives = words + first;
        batch->count =
            (uint8_t)(count - first < R3D_BATCH_PRIMITIVES ? count - first : R3D_BATCH_PRIMITIVES);
    }
}

void r3d_list_join(r3d_list *list, r3d_list *tail) {
    if (!tail->first)
        return;
    *(list->last ? &list->last->next : &list->first) = tail->first;
    list->last = tail->last;
    list->count += tail->count;
    *tail = (r3d_list){0};
}

r3d_batches r3d_list_flatten(const r3d_list *list, r3d_arena *arena) {
    r3d_batch *items = r3d_arena_alloc(arena, list->count, sizeof *items);
    uint32_t count = 0;
    for (const r3d_list_page *page = list->first; items && page; page = page->next) {
        r3d_prefetch_bytes(page->next, page->next ? sizeof *page : 0);
        memcpy(items + count, page->batches, page->count * sizeof *items);
        count += page->count;
    }
    return (r3d_batches){items, count};
}

void r3d_writer_start(r3d_writer *writer, r3d_list *list, r3d_cursor *cursor) {
    writer->list = list;
    writer->cursor = cursor;
    writer->batch = (r3d_batch){0};
    writer->vertex_count = 0;
}

void r3d_writer_use(r3d_writer *writer, const r3d_paint *paint, r3d_primitive kind,
                    uint32_t attributes) {
    r3d_batch *batch = &writer->batch;
    if (batch->paint == paint && batch->kind == kind && batch->attributes == attributes)
        return;
    r3d_writer_flush(writer);
    *batch = (r3d_batch){.paint = paint, .kind = (uint8_t)kind, .attributes = attributes};
}

void r3d_writer_add(r3d_writer *writer, const r3d_vertex *corners, uint32_t count) {
    if (writer->vertex_count + count > R3D_BATCH_VERTICES)
        r3d_writer_flush(writer);
    r3d_batch *batch = &writer->batch;
    const uint32_t first = writer->vertex_count, before = batch->count;
    if (batch->kind != R3D_TRIANGLES)
        writer->primitives[batch->count++] = first | (first + count - 1) << 8;
    for (uint32_t i = 2; i < count; i++)
        if (r3d_screen_area(&corners[0], &corners[i - 1], &corners[i]) > 0)
            writer->primitives[batch->count++] = first | (first + i - 1) << 8 | (first + i) << 16;
    if (batch->count == before)
        return;
    memcpy(writer->vertices + first, corners, count * sizeof *corners);
    writer->vertex_count += count;
}

void r3d_batch_fit(r3d_batch *batch) {
    float low[2] = {INFINITY, INFINITY}, high[3] = {0, 0, 0};
    for (uint32_t i = 0; i < batch->count; i++) {
        for (uint32_t corner = 0; corner < batch->kind; corner++) {
            const float *vertex = batch->vertices + (batch->primitives[i] >> 8 * corner & 255);
            for (size_t k = 0; k < 3; k++)
                high[k] = vf_max(vertex[k * batch->stride], high[k]);
            for (size_t k = 0; k < 2; k++)
                low[k] = vf_min(vertex[k * batch->stride], low[k]);
        }
    }
    batch->left = (uint16_t)vf_max(low[R3D_X], 0);
    batch->top = (uint16_t)vf_max(low[R3D_Y], 0);
    batch->right = (uint16_t)(((int32_t)(high[R3D_X] * 256) + 255) / 256);
    batch->bottom = (uint16_t)(((int32_t)(high[R3D_Y] * 256) + 255) / 256);
    batch->nearest = high[R3D_DEPTH];
}

void r3d_writer_flush(r3d_writer *writer) {
    r3d_batch batch = writer->batch;
    const size_t count = writer->vertex_count;
    writer->batch.count = 0;
    writer->vertex_count = 0;
    if (!batch.count)
        return;
    const size_t rows = r3d_count_bits(batch.attributes);
    float *row = r3d_cursor_alloc(writer->cursor, (rows * count + batch.count) * sizeof *row);
    if (!row)
        return;
    batch.vertices = row;
    batch.stride = (uint8_t)count;
    for (uint32_t left = batch.attributes; left; left &= left - 1)
        for (size_t i = 0, attribute = r3d_lowest_bit(left); i < count; i++)
            *row++ = writer->vertices[i].at[attribute];
    batch.primitives = memcpy(row, writer->primitives, batch.count * sizeof *batch.primitives);
    r3d_batch_fit(&batch);
    r3d_list_push(writer->list, writer->cursor, &batch);
}

void r3d_writer_push(r3d_writer *writer, const r3d_batch *batch) {
    r3d_writer_flush(writer);
    r3d_list_push(writer->list, writer->cursor, batch);
}

r3d_vertex r3d_vertex_between(const r3d_vertex *a, const r3d_vertex *b, double t,
                              bool perspective) {
    const double from = (double)a->at[R3D_DEPTH] * (1 - t), to = (double)b->at[R3D_DEPTH] * t;
    const float in_space = (float)(perspective ? to / (from + to) : t);
    r3d_vertex between;
    for (uint32_t i = 0; i < R3D_ATTRIBUTE_COUNT; i++)
        between.at[i] = a->at[i] + (b->at[i] - a->at[i]) * in_space;
    for (uint32_t i = R3D_X; i <= R3D_Y; i++)
        between.at[i] = (float)(a->at[i] + ((double)b->at[i] - a->at[i]) * t);
    /* In this form it stays above 0, however much nearer one end is. */
    between.at[R3D_DEPTH] = (float)(from + to);
    return between;
}

r3d_vertex r3d_vertex_snapped(const r3d_vertex ends[2], double t, bool perspective) {
    r3d_vertex point = r3d_vertex_between(&ends[0], &ends[1], t, perspective);
    point.at[R3D_X] = r3d_snap(point.at[R3D_X]);
    point.at[R3D_Y] = r3d_snap(point.at[R3D_Y]);
    return point;
}
