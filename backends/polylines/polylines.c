#include "r3d/polylines.h"

#include "base/array.h"

typedef struct polyline_state {
    r3d_heap heap;
    r3d_backend backend;
    r3d_polyline_desc desc;
    float *points; /* an array of the heap */
    r3d_polyline open;
    const r3d_paint *paint; /* of that */
} polyline_state;

static r3d_status polylines_begin(void *user, const r3d_frame *frame, r3d_target *target,
                                  r3d_error *error) {
    (void)frame, (void)error;
    const polyline_state *self = user;
    *target = (r3d_target){.width = self->desc.width,
                           .height = self->desc.height,
                           .can = R3D_CAN_LINES | R3D_CAN_DASH | R3D_CAN_SUBPIXEL};
    return R3D_OK;
}

static r3d_status hand_over(polyline_state *self, r3d_error *error) {
    const bool is_taken = !self->open.point_count || self->desc.take(self->desc.user, &self->open);
    self->open.point_count = 0;
    return is_taken
               ? R3D_OK
               : r3d_error_set(error, R3D_ERROR_BACKEND, "the callback did not take a polyline");
}

static r3d_status add_line(polyline_state *self, const r3d_batch *batch, uint32_t line,
                           r3d_error *error) {
    r3d_vertex ends[3];
    r3d_batch_corners(batch, line, ends);
    const r3d_paint *paint = batch->paint;
    size_t used = 2 * (size_t)self->open.point_count;
    if (!used || paint != self->paint || !paint->joins ||
        self->points[used - 2] != ends->at[R3D_X] || self->points[used - 1] != ends->at[R3D_Y]) {
        if (hand_over(self, error))
            return error->code;
        self->paint = paint;
        self->open =
            (r3d_polyline){.is_hidden = paint->dash > 0,
                           .color = {ends->at[R3D_RED], ends->at[R3D_GREEN], ends->at[R3D_BLUE]},
                           .width = paint->width};
        used = 0;
    }
    if (!r3d_array_reserve(&self->heap, &self->points, used + 4, sizeof *self->points))
        return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory for a polyline");
    self->open.points = self->points;
    for (uint32_t k = used ? 1 : 0; k < 2; k++)
        memcpy(self->points + 2 * (size_t)self->open.point_count++, ends[k].at, 2 * sizeof(float));
    return R3D_OK;
}

static r3d_status polylines_draw(void *user, const r3d_draw_list *list, r3d_error *error) {
    polyline_state *self = user;
    self->open.point_count = 0;
    for (const r3d_batch *batch = list->batches; batch < list->batches + list->batch_count; batch++)
        for (uint32_t i = 0; batch->kind == R3D_LINES && i < batch->count; i++)
            if (add_line(self, batch, i, error))
                return error->code;
    return hand_over(self, error);
}

static r3d_status polylines_end(void *user, bool complete, r3d_error *error) {
    (void)user, (void)complete, (void)error;
    return R3D_OK;
}

static void polylines_destroy(void *user) {
    polyline_state *self = user;
    r3d_heap_free(&self->heap, self->points);
    r3d_heap_destroy_owner(&self->heap);
}

r3d_backend *r3d_polyline_backend(const r3d_polyline_desc *desc, r3d_error *error) {
    if (!desc || !desc->take || !desc->width || !desc->height) {
        r3d_error_set(error, R3D_ERROR_ARGUMENT,
                      "the polyline backend needs a width, a height and a callback");
        return NULL;
    }
    polyline_state *self =
        r3d_heap_create_owner(desc->allocator, sizeof *self, "the polyline backend", error);
    if (!self)
        return NULL;
    self->backend =
        (r3d_backend){polylines_begin, polylines_draw, polylines_end, polylines_destroy, self};
    self->desc = *desc;
    return &self->backend;
}
