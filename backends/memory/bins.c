/* Batches are small on screen, so they go into the tiles' bins whole. */
#include "base/bits.h"
#include "tile.h"

_Static_assert(R3D_BAND_ROWS % TILE == 0, "a band is whole tiles");

/* Enough for 16 layers all over a tile, and small enough to stay in the cache. */
enum { ABUFFER_BLOCKS = 4096 };

typedef struct task {
    uint32_t first_tile, tile_count; /* more than one only if they are empty */
    bool done;
} task;

typedef struct bins {
    const r3d_canvas *canvas;
    const r3d_draw_list *list;
    r3d_tile_kernel *kernel;
    uint32_t columns, rows;
    size_t *starts; /* per tile, and one more: its place in `batches` */
    uint32_t *batches;
    task *tasks;
    uint32_t task_count, plane_count;
    bool needs_slopes; /* strokes are tested against faces */
    uint32_t abuffer_blocks;
    char *scratch;
    size_t scratch_size; /* per worker */
} bins;

static uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

/* Counts the batch in each tile that it touches; or, once there is room, enters it. */
static void visit_tiles(bins *self, uint32_t index) {
    const r3d_batch *batch = &self->list->batches[index];
    const uint32_t top = self->list->top;
    const uint32_t reach = r3d_batch_reach(batch);
    if (batch->bottom + reach <= top)
        return;
    const uint32_t first_row = batch->top > top + reach ? (batch->top - top - reach) / TILE : 0;
    const uint32_t first_column = batch->left > reach ? (batch->left - reach) / TILE : 0;
    const uint32_t end_row = smaller((batch->bottom + reach - top + TILE - 1) / TILE, self->rows);
    const uint32_t end_column = smaller((batch->right + reach + TILE - 1) / TILE, self->columns);
    for (uint32_t row = first_row; row < end_row; row++) {
        size_t *starts = self->starts + (size_t)row * self->columns;
        for (uint32_t column = first_column; column < end_column; column++) {
            if (self->batches)
                self->batches[--starts[column]] = index;
            else
                starts[column]++;
        }
    }
}

static bool fill_bins(bins *self, r3d_arena *arena) {
    const size_t tiles = (size_t)self->columns * self->rows;
    self->starts = r3d_arena_zeroed(arena, tiles + 1, sizeof *self->starts);
    if (!self->starts)
        return false;
    uint32_t attributes = R3D_HAS_POSITION, face_batches = 0;
    for (uint32_t i = 0; i < self->list->batch_count; i++) {
        const r3d_batch *batch = &self->list->batches[i];
        visit_tiles(self, i);
        attributes |= batch->attributes;
        face_batches += batch->kind == R3D_TRIANGLES;
    }
    const uint32_t count = self->list->batch_count;
    self->needs_slopes = self->list->depth_test && face_batches && face_batches < count;
    if (count && r3d_is_sorted_here(self->list, &self->list->batches[count - 1]))
        self->abuffer_blocks = ABUFFER_BLOCKS;
    self->plane_count = r3d_count_bits(attributes >> R3D_DEPTH);
    for (size_t i = 0; i < tiles; i++)
        self->starts[i + 1] += self->starts[i];
    self->batches = r3d_arena_alloc(arena, self->starts[tiles], sizeof *self->batches);
    for (uint32_t i = self->list->batch_count; self->batches && i-- > 0;)
        visit_tiles(self, i);
    return self->batches != NULL;
}

static bool is_empty(const bins *self, uint32_t tile) {
    return self->starts[tile] == self->starts[tile + 1];
}

static bool list_tasks(bins *self, r3d_arena *arena) {
    const uint32_t tiles = self->columns * self->rows;
    self->tasks = r3d_arena_alloc(arena, tiles, sizeof *self->tasks);
    for (uint32_t i = 0; self->tasks && i < tiles; i++) {
        if (i % self->columns > 0 && is_empty(self, i) && is_empty(self, i - 1))
            self->tasks[self->task_count - 1].tile_count++;
        else
            self->tasks[self->task_count++] = (task){i, 1, false};
    }
    return self->tasks != NULL;
}

static size_t sample_bytes(const r3d_canvas *canvas) {
    return (size_t)canvas->desc.samples * TILE_PIXELS * 4;
}

enum { PLANE_BYTES = RECORDS * 4 * sizeof(float) };

/* The quads, a gap, and the buffers of `slopes` and `strokes`. */
enum { SLOPES_START = PLANE_BYTES + 256 };

static size_t slope_bytes(const bins *self) {
    const size_t buffer = sizeof(float) * r3d_spaced_buffer(self->canvas->desc.samples);
    return self->needs_slopes ? SLOPES_START + 6 * buffer : 0;
}

static bool reserve_scratch(bins *self, r3d_canvas *canvas) {
    self->scratch_size = sizeof(r3d_tile) + 3 * sample_bytes(canvas) +
                         (size_t)self->plane_count * PLANE_BYTES + slope_bytes(self) +
                         r3d_abuffer_size(self->abuffer_blocks);
    const size_t size = self->scratch_size * r3d_jobs_worker_count(canvas->frame.jobs) + 64;
    if (r3d_heap_block_size(canvas->tiles) < size) {
        r3d_heap_free(&canvas->heap, canvas->tiles);
        canvas->tiles = r3d_heap_alloc(&canvas->heap, 1, size);
    }
    if (canvas->tiles)
        self->scratch = (char *)canvas->tiles + (64 - (uintptr_t)canvas->tiles % 64);
    return canvas->tiles != NULL;
}

/* Only a tile that has both faces and strokes needs slopes. */
static bool has_both_kinds(const bins *self, const uint32_t *batches, uint32_t count) {
    const r3d_batch *all = self->list->batches;
    for (uint32_t i = 1; i < count; i++)
        if ((all[batches[i]].kind == R3D_TRIANGLES) != (all[batches[0]].kind == R3D_TRIANGLES))
            return true;
    return false;
}

static void draw_task(void *context, uint32_t index, uint32_t worker) {
    const bins *self = context;
    const r3d_canvas *canvas = self->canvas;
    task *work = &self->tasks[index];
    const size_t *bin = self->starts + work->first_tile;
    const uint32_t *batches = self->batches + bin[0], count = (uint32_t)(bin[1] - bin[0]);
    r3d_tile *tile = (void *)(self->scratch + worker * self->scratch_size);
    char *buffers = (char *)(tile + 1);
    char *rest = buffers + 3 * sample_bytes(canvas) + (size_t)self->plane_count * PLANE_BYTES;
    tile->depths = (void *)buffers;
    tile->ids = (void *)(buffers + sample_bytes(canvas));
    tile->colors = (void *)(buffers + 2 * sample_bytes(canvas));
    tile->planes = (void *)(buffers + 3 * sample_bytes(canvas));
    tile->slope_quads = (void *)rest;
    tile->slopes = self->needs_slopes && has_both_kinds(self, batches, count)
                       ? (void *)(rest + SLOPES_START)
                       : NULL;
    tile->strokes =
        tile->slopes ? tile->slopes + 3 * r3d_spaced_buffer(canvas->desc.samples) : NULL;
    tile->abuffer = r3d_abuffer_in(rest + slope_bytes(self), self->abuffer_blocks);
    tile->canvas = canvas;
    tile->list = self->list;
    tile->samples = canvas->desc.samples;
    tile->x = work->first_tile % self->columns * TILE;
    tile->y = work->first_tile / self->columns * TILE + self->list->top;
    tile->width = smaller(work->tile_count * TILE, canvas->desc.width - tile->x);
    tile->height = smaller(TILE, self->list->bottom - tile->y);
    work->done = self->kernel(tile, batches, count);
}

/* Tiles with thousands of layers in one block are drawn again, with a larger A-buffer. */
static bool draw_tasks(bins *self, r3d_canvas *canvas) {
    for (; self->task_count; self->abuffer_blocks *= 2) {
        if (self->abuffer_blocks > SIZE_MAX / 4 / R3D_MAX_THREADS / r3d_abuffer_size(1) ||
            self->abuffer_blocks > INT32_MAX || !reserve_scratch(self, canvas))
            return false;
        r3d_jobs_run(canvas->frame.jobs, self->task_count, draw_task, self);
        uint32_t left = 0;
        for (uint32_t i = 0; i < self->task_count; i++)
            if (!self->tasks[i].done)
                self->tasks[left++] = self->tasks[i];
        self->task_count = left;
    }
    return true;
}

r3d_status r3d_canvas_draw(r3d_canvas *canvas, const r3d_draw_list *list, r3d_error *error) {
    static r3d_tile_kernel *const kernels[R3D_SIMD_COUNT] = R3D_KERNEL_TABLE(r3d_draw_tile);
    bins self = {.canvas = canvas,
                 .list = list,
                 .kernel = kernels[canvas->frame.simd],
                 .columns = (canvas->desc.width + TILE - 1) / TILE,
                 .rows = (list->bottom - list->top + TILE - 1) / TILE};
    r3d_arena_reset(&canvas->bins);
    if (!fill_bins(&self, &canvas->bins) || !list_tasks(&self, &canvas->bins) ||
        !draw_tasks(&self, canvas))
        return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory for the picture's tiles");
    return R3D_OK;
}
