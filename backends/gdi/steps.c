#include "steps.h"

#include "../win32/triangle.h"
#include "raster/rectangle.h"

typedef struct step_writer {
    r3d_mend_group group; /* the parts of the last page */
    const r3d_raster_pass *pass;
    r3d_cursor cursor;
    r3d_step_page *page, **link;
} step_writer;

void r3d_gdi_corners(const r3d_batch *batch, uint32_t primitive, uint32_t half,
                     r3d_vertex corners[3]) {
    r3d_batch_corners(batch, primitive, corners);
    if (batch->kind == R3D_TRIANGLES)
        return;
    r3d_vertex rectangle[4];
    r3d_stroke_corners(&corners[0], &corners[1], batch->paint->width, rectangle);
    for (uint32_t k = 0; k < 3; k++)
        corners[k] = rectangle[(2 * half + k) % 4];
}

static void end_page(step_writer *self) {
    static r3d_mend_kernel *const kernels[R3D_SIMD_COUNT] = R3D_KERNEL_TABLE(r3d_mend);
    if (self->group.count)
        kernels[self->pass->simd](&self->group, self->pass->list, &self->cursor,
                                  self->page->mendings);
    self->page = NULL;
    self->group.count = 0;
    self->group.is_smooth = false;
}

/* Returns the step's place in its page, or NULL. */
static r3d_gdi_step *add_step(step_writer *self, const r3d_gdi_step *step) {
    if (self->page && self->page->count == R3D_MEND_PARTS)
        end_page(self);
    if (!self->page) {
        self->page = r3d_cursor_alloc(&self->cursor, sizeof *self->page);
        if (!self->page)
            return NULL;
        self->page->next = NULL;
        self->page->count = 0;
        *self->link = self->page;
        self->link = &self->page->next;
    }
    r3d_gdi_step *added = &self->page->steps[self->page->count++];
    *added = *step;
    return added;
}

static void add_part(step_writer *self, const r3d_gdi_step *step, const r3d_vertex corners[3],
                     int32_t left, int32_t top) {
    r3d_gdi_step *added = add_step(self, step);
    if (!added)
        return;
    r3d_mend_group *group = &self->group;
    const uint32_t part = group->count++;
    const int32_t *x = step->x, *y = step->y;
    const bool turned_over = (x[1] - x[0]) * (y[2] - y[0]) < (x[2] - x[0]) * (y[1] - y[0]);
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t own = 3 * part + k;
        const uint32_t rounded = R3D_MEND_CORNERS + 3 * part + (turned_over ? 2 - k : k);
        group->rows[R3D_X][own] = corners[k].at[R3D_X] - (float)left;
        group->rows[R3D_Y][own] = corners[k].at[R3D_Y] - (float)top;
        for (uint32_t row = R3D_DEPTH; row <= R3D_BLUE; row++)
            group->rows[row][own] = corners[k].at[row];
        group->rows[R3D_X][rounded] = (float)(x[k] - left) + 0.5f;
        group->rows[R3D_Y][rounded] = (float)(y[k] - top) + 0.5f;
    }
    group->origins[part] = (uint32_t)top * group->pitch + (uint32_t)left;
    group->widths[part] = (float)((int32_t)self->pass->width - left);
    group->heights[part] = (float)((int32_t)self->pass->height - top);
    group->is_smooth |= step->kind == R3D_STEP_SMOOTH;
    added->part = (uint8_t)part;
}

static int32_t pixel_of(float place) { return ((int32_t)(place * 256) & -256) / 256; }

/* The first and the last of `count` pixels that these span. */
static void span_of(const int32_t places[3], uint32_t count, int32_t span[2]) {
    int32_t low = places[0], high = places[0];
    for (uint32_t k = 1; k < 3; k++) {
        low = places[k] < low ? places[k] : low;
        high = places[k] > high ? places[k] : high;
    }
    span[0] = low > 0 ? low : 0;
    span[1] = high < (int32_t)count ? high : (int32_t)count - 1;
}

static void add_parts(step_writer *self, r3d_gdi_step *step, const r3d_vertex corners[3]) {
    int32_t across[2], down[2];
    span_of(step->x, self->pass->width, across);
    span_of(step->y, self->pass->height, down);
    for (int32_t top = down[0]; top <= down[1]; top += TILE) {
        for (int32_t left = across[0]; left <= across[1]; left += TILE) {
            step->is_last_part = left + TILE > across[1] && top + TILE > down[1];
            add_part(self, step, corners, left, top);
        }
    }
}

static void read_step(r3d_gdi_step *step, const r3d_vertex corners[3]) {
    for (uint32_t k = 0; k < 3; k++) {
        step->x[k] = pixel_of(corners[k].at[R3D_X]);
        step->y[k] = pixel_of(corners[k].at[R3D_Y]);
        step->colors[k] = r3d_vertex_color(&corners[k]);
    }
}

static void add_triangle(step_writer *self, const r3d_batch *batch, uint32_t primitive,
                         uint32_t half) {
    r3d_gdi_step step = {R3D_STEP_SHADED, (uint8_t)primitive, (uint8_t)half, .batch = batch};
    r3d_vertex corners[3];
    if (r3d_gdi_is_plain(batch)) {
        r3d_gdi_corners(batch, primitive, half, corners);
        read_step(&step, corners);
        if (step.colors[0] == step.colors[1] && step.colors[0] == step.colors[2])
            step.kind = R3D_STEP_FLAT;
        else if (r3d_is_gradient(corners, self->pass->list->view.perspective))
            step.kind = R3D_STEP_SMOOTH;
    }
    if (step.kind == R3D_STEP_SHADED)
        add_step(self, &step);
    else
        add_parts(self, &step, corners);
}

/* Returns false if no pen can draw it. */
static bool add_line(step_writer *self, const r3d_batch *batch, uint32_t primitive) {
    const float width = batch->paint->width;
    if (!r3d_gdi_is_plain(batch) || (float)(uint32_t)width != width)
        return false;
    r3d_gdi_step step = {.kind = R3D_STEP_PEN, .batch = batch};
    r3d_vertex ends[3];
    r3d_batch_corners(batch, primitive, ends);
    read_step(&step, ends);
    if (step.colors[0] != step.colors[1] || (step.x[0] == step.x[1] && step.y[0] == step.y[1]))
        return false;
    add_step(self, &step);
    return true;
}

const r3d_step_page *r3d_gdi_steps(const r3d_raster_pass *pass, uint32_t first, uint32_t end,
                                   r3d_arena *arena) {
    r3d_step_page *pages = NULL;
    step_writer self = {
        .group.pitch = pass->width, .pass = pass, .cursor.arena = arena, .link = &pages};
    const r3d_batch *batches = pass->list->batches;
    for (const r3d_batch *batch = batches + first; batch < batches + end; batch++) {
        for (uint32_t i = 0; i < batch->count; i++) {
            if (batch->kind == R3D_LINES && add_line(&self, batch, i))
                continue;
            add_triangle(&self, batch, i, 0);
            if (batch->kind != R3D_TRIANGLES)
                add_triangle(&self, batch, i, 1);
        }
    }
    end_page(&self);
    return pages;
}
