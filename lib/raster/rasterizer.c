/* Batches are small on screen, so they go into the tiles' bins whole. */
#include "raster/rasterizer.h"

#include "base/sort.h"
#include "raster/draw.h"

_Static_assert(R3D_BAND_ROWS % TILE == 0, "a band is whole tiles");

/* The A-buffer has room for 8 layers all over a tile, and is small enough to stay in the cache. It
 * also has room for its most layers all over a block. */
enum { FEWEST_FRAGMENTS = 8 * TILE_PIXELS, FEWEST_LAYERS = 512, MOST_BYTES_PER_LAYER = 1024 };

typedef struct tile_job {
    uint32_t first_tile, tile_count; /* more than one only if they are empty */
    bool done;
} tile_job;

typedef struct bins {
    const r3d_raster_pass *pass;
    const r3d_draw_list *list;
    r3d_tile_output *output;
    void *user;
    uint32_t columns, rows;
    uint32_t *starts; /* per tile, and one more: its place in `batches` */
    uint32_t *batches;
    tile_job *jobs;
    uint32_t job_count, plane_count;
    bool needs_slopes; /* strokes are tested against faces */
    uint32_t most_layers;
    char *scratch;
    size_t scratch_size; /* per worker */
} bins;

static uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

/* What the A-buffer's size is divided by. */
static uint32_t sparing(const bins *self) { return self->pass->spares_memory ? 16 : 1; }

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
        for (uint32_t column = first_column; column < end_column; column++) {
            const size_t tile = (size_t)row * self->columns + column;
            if (self->batches)
                self->batches[r3d_buckets_place(self->starts, tile)] = index;
            else
                r3d_buckets_count(self->starts, tile);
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
        attributes |= r3d_plane_attributes(batch);
        face_batches += batch->kind == R3D_TRIANGLES;
    }
    const uint32_t count = self->list->batch_count;
    self->needs_slopes = self->list->depth_test && face_batches && face_batches < count;
    if (count && r3d_is_sorted_here(self->list, &self->list->batches[count - 1]))
        self->most_layers = FEWEST_LAYERS / sparing(self);
    self->plane_count = r3d_count_bits(attributes >> R3D_DEPTH);
    const uint64_t entries = r3d_buckets_sum(self->starts, tiles);
    if (entries <= UINT32_MAX)
        self->batches = r3d_arena_alloc(arena, (size_t)entries, sizeof *self->batches);
    for (uint32_t i = 0; self->batches && i < count; i++)
        visit_tiles(self, i);
    return self->batches != NULL;
}

static bool is_empty(const bins *self, uint32_t tile) {
    return self->starts[tile] == self->starts[tile + 1] &&
           !(self->pass->ground && r3d_ground_in(self->pass, tile % self->columns * TILE,
                                                 tile / self->columns * TILE + self->list->top));
}

/* Empty tiles wait only on memory, and the others on the processor. So the first are spread among
 * the second, and the threads seldom clear at once. */
static bool list_jobs(bins *self, r3d_arena *arena) {
    const uint32_t tiles = self->columns * self->rows;
    self->jobs = r3d_arena_alloc(arena, tiles, sizeof *self->jobs);
    uint64_t empties = 0, cleared = 0, drawn = 0;
    for (uint32_t i = 0; i < tiles; i++)
        empties += is_empty(self, i);
    for (uint32_t empty = 0, full = 0; self->jobs && cleared + drawn < tiles;) {
        const bool clears = cleared < empties && cleared * (tiles - empties) <= drawn * empties;
        uint32_t *next = clears ? &empty : &full;
        while (is_empty(self, *next) != clears)
            ++*next;
        const uint32_t first = (*next)++;
        while (clears && *next % self->columns > 0 && is_empty(self, *next))
            ++*next;
        *(clears ? &cleared : &drawn) += *next - first;
        self->jobs[self->job_count++] = (tile_job){first, *next - first, false};
    }
    return self->jobs != NULL;
}

static void *carve(char *base, size_t *used, size_t words) {
    *used += 4 * words;
    return base ? base + *used - 4 * words : NULL;
}

/* Points the tile's buffers into the memory that follows it, and returns the bytes of all. With no
 * `base` it only measures. */
static size_t lay_out(const bins *self, r3d_tile *tile, char *base, bool has_slopes) {
    const size_t samples = r3d_buffer_words(self->pass->samples);
    size_t used = sizeof *tile;
    tile->plane_size = 4 * (size_t)(self->pass->spares_memory ? FEW_RECORDS : RECORDS);
    tile->depths = carve(base, &used, samples);
    tile->ids = carve(base, &used, samples);
    tile->colors = carve(base, &used, samples);
    tile->planes = carve(base, &used, self->plane_count * tile->plane_size);
    tile->slope_quads = has_slopes ? carve(base, &used, tile->plane_size + 64) : NULL;
    tile->slopes = has_slopes ? carve(base, &used, 3 * samples) : NULL;
    tile->strokes = has_slopes ? carve(base, &used, 3 * samples) : NULL;
    tile->forward_room = carve(base, &used, FORWARD_WORDS);
    const uint32_t layers = self->most_layers;
    const uint32_t fewest = FEWEST_FRAGMENTS / sparing(self);
    const uint32_t capacity = layers && layers * BLOCK < fewest ? fewest : layers * BLOCK;
    tile->abuffer = (r3d_abuffer){.capacity = capacity, .most_layers = layers};
    tile->abuffer.fragments = carve(base, &used, 4 * (size_t)capacity);
    tile->abuffer.layers = carve(base, &used, (size_t)layers * ABUFFER_LAYER_ROWS * MAX_LANES);
    return used;
}

static bool reserve_scratch(bins *self, r3d_rasterizer *memory) {
    r3d_tile measured;
    self->scratch_size = lay_out(self, &measured, NULL, self->needs_slopes);
    const size_t size = self->scratch_size * r3d_jobs_worker_count(self->pass->jobs) + 64;
    if (r3d_heap_block_size(memory->tiles) < size) {
        r3d_heap_free(memory->bins.heap, memory->tiles);
        memory->tiles = r3d_heap_alloc(memory->bins.heap, 1, size);
    }
    if (memory->tiles)
        self->scratch = (char *)memory->tiles + (64 - (uintptr_t)memory->tiles % 64);
    return memory->tiles != NULL;
}

/* Only a tile that has both faces and strokes needs slopes. */
static bool has_both_kinds(const bins *self, const uint32_t *batches, uint32_t count) {
    const r3d_batch *all = self->list->batches;
    for (uint32_t i = 1; i < count; i++)
        if ((all[batches[i]].kind == R3D_TRIANGLES) != (all[batches[0]].kind == R3D_TRIANGLES))
            return true;
    return false;
}

static void draw_job(void *context, uint32_t index, uint32_t worker) {
    static r3d_tile_kernel *const kernels[R3D_SIMD_COUNT] = R3D_KERNEL_TABLE(r3d_draw_tile);
    const bins *self = context;
    tile_job *work = &self->jobs[index];
    const uint32_t *bin = self->starts + work->first_tile;
    const uint32_t *batches = self->batches + bin[0], count = bin[1] - bin[0];
    r3d_tile *tile = (void *)(self->scratch + worker * self->scratch_size);
    lay_out(self, tile, (char *)tile, self->needs_slopes && has_both_kinds(self, batches, count));
    tile->pass = self->pass;
    tile->list = self->list;
    tile->samples = count ? self->pass->samples : 1;
    tile->x = work->first_tile % self->columns * TILE;
    tile->y = work->first_tile / self->columns * TILE + self->list->top;
    tile->width = smaller(work->tile_count * TILE, self->pass->width - tile->x);
    tile->height = smaller(TILE, self->list->bottom - tile->y);
    const bool empty = is_empty(self, work->first_tile);
    work->done = empty || kernels[self->pass->simd](tile, batches, count);
    if (work->done)
        self->output(self->user, tile, empty);
}

/* Tiles with hundreds of layers in one pixel are drawn again, with a larger A-buffer. */
static bool draw_jobs(bins *self, r3d_rasterizer *memory) {
    const size_t most =
        SIZE_MAX / 4 / r3d_jobs_worker_count(self->pass->jobs) / MOST_BYTES_PER_LAYER;
    for (; self->job_count; self->most_layers *= 4) {
        if (self->most_layers > most || self->most_layers > UINT32_MAX / 64 / BLOCK ||
            !reserve_scratch(self, memory))
            return false;
        r3d_jobs_run(self->pass->jobs, self->job_count, draw_job, self);
        uint32_t left = 0;
        for (uint32_t i = 0; i < self->job_count; i++)
            if (!self->jobs[i].done)
                self->jobs[left++] = self->jobs[i];
        self->job_count = left;
    }
    return true;
}

bool r3d_rasterize(r3d_rasterizer *rasterizer, const r3d_raster_pass *pass, r3d_tile_output *output,
                   void *user) {
    const r3d_draw_list *list = pass->list;
    bins self = {.pass = pass,
                 .list = list,
                 .output = output,
                 .user = user,
                 .columns = (pass->width + TILE - 1) / TILE,
                 .rows = (list->bottom - list->top + TILE - 1) / TILE};
    r3d_arena_reset(&rasterizer->bins);
    rasterizer->bins.is_sparing = pass->spares_memory;
    return fill_bins(&self, &rasterizer->bins) && list_jobs(&self, &rasterizer->bins) &&
           draw_jobs(&self, rasterizer);
}

void r3d_rasterizer_finish(r3d_rasterizer *rasterizer) {
    r3d_heap_free(rasterizer->bins.heap, rasterizer->tiles);
    r3d_arena_finish(&rasterizer->bins);
}
