#include "vertices.h"

#include "base/bits.h"

/* The last index is left out, since some contexts restart the primitive there. */
enum { MOST_VERTICES = UINT16_MAX, JOB_BATCHES = 64 };

const r3d_gles_attribute r3d_gles_attributes[R3D_GLES_ATTRIBUTES] = {
    {"a_position", R3D_HAS_POSITION}, {"a_color", R3D_HAS_COLOR},
    {"a_glow", R3D_HAS_GLOW},         {"a_uv", R3D_HAS_UV},
    {"a_normal", R3D_HAS_NORMAL},     {"a_opacity", R3D_HAS_OPACITY},
    {"a_uv2", R3D_HAS_UV2},           {"a_tangent", R3D_HAS_TANGENT}};

typedef struct batch_place {
    size_t first_float, first_index;
    uint32_t first_vertex; /* within its run */
    r3d_depth_range depths;
} batch_place;

typedef struct interleaving {
    const r3d_batch *batches;
    uint32_t count;
    batch_place *places;
    float *floats;
    uint16_t *indices;
} interleaving;

static void interleave(const interleaving *self, const r3d_batch *batch, batch_place *place) {
    const size_t rows = r3d_count_bits(batch->attributes), stride = batch->stride;
    float *vertices = self->floats + place->first_float;
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < stride; i++)
            vertices[i * rows + row] = batch->vertices[row * stride + i];
    const float *depths = batch->vertices + R3D_DEPTH * stride;
    uint16_t *indices = self->indices + place->first_index;
    float farthest = INFINITY, nearest = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t vertex = batch->primitives[i] >> 8 * k & 255;
            *indices++ = (uint16_t)(place->first_vertex + vertex);
            farthest = depths[vertex] < farthest ? depths[vertex] : farthest;
            nearest = depths[vertex] > nearest ? depths[vertex] : nearest;
        }
    }
    place->depths = (r3d_depth_range){farthest, nearest};
}

static void interleave_job(void *context, uint32_t index, uint32_t worker) {
    (void)worker;
    const interleaving *self = context;
    for (uint32_t i = index * JOB_BATCHES; i < self->count && i < (index + 1) * JOB_BATCHES; i++)
        interleave(self, &self->batches[i], &self->places[i]);
}

/* Returns where a batch after the last would go. */
static batch_place list_runs(const interleaving *self, r3d_gles_runs *runs) {
    batch_place next = {0};
    r3d_gles_run *run = NULL;
    for (uint32_t i = 0; i < self->count; i++) {
        const r3d_batch *batch = &self->batches[i];
        if (!run || run->paint != batch->paint || run->attributes != batch->attributes ||
            run->vertex_count + batch->stride > MOST_VERTICES) {
            run = &runs->items[runs->count++];
            *run = (r3d_gles_run){batch->paint,     batch->attributes, 0, 0,
                                  next.first_float, next.first_index};
        }
        next.first_vertex = run->vertex_count;
        self->places[i] = next;
        run->vertex_count += batch->stride;
        run->index_count += 3u * batch->count;
        next.first_float += (size_t)batch->stride * r3d_count_bits(batch->attributes);
        next.first_index += (size_t)3 * batch->count;
    }
    return next;
}

bool r3d_gles_upload_batches(r3d_gles_device *device, const r3d_batch *batches, uint32_t count,
                             r3d_gles_runs *runs) {
    r3d_arena *arena = &device->arena;
    interleaving self = {batches, count, r3d_arena_alloc(arena, count, sizeof *self.places), NULL,
                         NULL};
    *runs = (r3d_gles_runs){.items = r3d_arena_alloc(arena, count, sizeof *runs->items),
                            .layers = {{INFINITY, 0}, {INFINITY, 0}}};
    if (arena->failed)
        return false;
    const batch_place end = list_runs(&self, runs);
    self.floats = r3d_arena_alloc(arena, end.first_float, sizeof *self.floats);
    self.indices = r3d_arena_alloc(arena, end.first_index, sizeof *self.indices);
    if (arena->failed)
        return false;
    r3d_jobs_run(device->jobs, (count + JOB_BATCHES - 1) / JOB_BATCHES, interleave_job, &self);
    for (uint32_t i = 0; i < count; i++) {
        r3d_depth_range *layer = &runs->layers[batches[i].paint->on_top];
        layer->farthest = fminf(layer->farthest, self.places[i].depths.farthest);
        layer->nearest = fmaxf(layer->nearest, self.places[i].depths.nearest);
    }
    const r3d_gl *gl = &device->gl;
    gl->BindBuffer(GL_ARRAY_BUFFER, device->buffers[0]);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, device->buffers[1]);
    gl->BufferData(GL_ARRAY_BUFFER, (ptrdiff_t)(end.first_float * sizeof *self.floats), self.floats,
                   GL_STREAM_DRAW);
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, (ptrdiff_t)(end.first_index * sizeof *self.indices),
                   self.indices, GL_STREAM_DRAW);
    return true;
}

/* GL takes a place in a buffer as a pointer. */
static const void *as_pointer(uintptr_t offset) {
    const void *pointer;
    memcpy(&pointer, &offset, sizeof pointer);
    return pointer;
}

void r3d_gles_draw_run(r3d_gles_device *device, const r3d_gles_run *run) {
    const r3d_gl *gl = &device->gl;
    const int32_t stride = (int32_t)(r3d_count_bits(run->attributes) * sizeof(float));
    size_t next = run->first_float;
    for (uint32_t i = 0; i < R3D_GLES_ATTRIBUTES; i++) {
        const uint32_t size = r3d_count_bits(run->attributes & r3d_gles_attributes[i].rows);
        (size ? gl->EnableVertexAttribArray : gl->DisableVertexAttribArray)(i);
        if (size)
            gl->VertexAttribPointer(i, (int32_t)size, GL_FLOAT, false, stride,
                                    as_pointer(next * sizeof(float)));
        next += size;
    }
    gl->DrawElements(GL_TRIANGLES, (int32_t)run->index_count, GL_UNSIGNED_SHORT,
                     as_pointer(run->first_index * sizeof(uint16_t)));
    device->stats.draw_calls++;
}
