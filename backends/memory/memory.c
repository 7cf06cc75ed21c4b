/* The memory backend's public face: its buffers and its vtable. */
#include "r3d/memory.h"

#include "output.h"

typedef struct memory_state {
    r3d_heap heap;
    r3d_backend backend;
    r3d_memory_canvas canvas;
    void *own_pixels;
    r3d_rasterizer rasterizer;
    r3d_raster_pass pass;
    uint32_t band_rows; /* of the tiles' pixels; 0 if the canvas is the whole picture */
    bool (*flush)(void *user, r3d_memory_image *band, uint32_t top);
    void *user;
} memory_state;

static r3d_status begin(void *user, const r3d_frame *frame, r3d_target *target, r3d_error *error) {
    (void)error;
    memory_state *self = user;
    const float alpha = frame->background_opacity;
    const float channels[4] = {frame->background.r, frame->background.g, frame->background.b, 1};
    self->pass.jobs = frame->jobs;
    self->pass.simd = frame->simd;
    self->pass.background = 0;
    for (uint32_t i = 0; i < 4; i++)
        self->pass.background |= (uint32_t)r3d_color_byte(fminf(channels[i], 1) * alpha) << 8 * i;
    *target = (r3d_target){
        .width = self->pass.width,
        .height = self->pass.height,
        .can = R3D_CAN_DEPTH | R3D_CAN_SMOOTH | R3D_CAN_TEXTURE | R3D_CAN_PERSPECTIVE |
               R3D_CAN_LIGHT | R3D_CAN_ERASE | R3D_CAN_BAND | R3D_CAN_SUBPIXEL | R3D_CAN_SORT |
               R3D_CAN_MATERIAL | R3D_CAN_LINES | R3D_CAN_HIDE_LINES | R3D_CAN_FACE_COLORS |
               R3D_CAN_TANGENTS | R3D_CAN_PHYSICAL | R3D_CAN_STUDIO,
        .samples = self->pass.samples,
        .scale = self->canvas.scale,
        .band_rows = self->band_rows};
    return R3D_OK;
}

static r3d_status rasterize(memory_state *self, const r3d_draw_list *list, r3d_error *error) {
    static r3d_tile_output *const outputs[R3D_SIMD_COUNT] = R3D_NARROW_KERNEL_TABLE(r3d_write_tile);
    self->pass.list = list;
    self->pass.ground = r3d_ground_of(&list->view);
    if (!r3d_rasterize(&self->rasterizer, &self->pass, outputs[self->pass.simd], &self->canvas))
        return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory for the picture's tiles");
    return R3D_OK;
}

static r3d_status draw(void *user, const r3d_draw_list *list, r3d_error *error) {
    memory_state *self = user;
    if (!self->band_rows)
        return rasterize(self, list, error);
    r3d_memory_canvas *canvas = &self->canvas;
    for (r3d_draw_list band = *list; band.top < list->bottom; band.top = band.bottom) {
        band.bottom =
            list->bottom - band.top < self->band_rows ? list->bottom : band.top + self->band_rows;
        canvas->top = band.top / canvas->scale;
        const r3d_status status = rasterize(self, &band, error);
        if (status)
            return status;
        r3d_memory_image rows = canvas->image;
        rows.height = (band.bottom - band.top) / canvas->scale;
        if (!self->flush(self->user, &rows, canvas->top) || !rows.pixels)
            return r3d_error_set(error, R3D_ERROR_BACKEND,
                                 "the callback could not flush the band at row %u",
                                 (unsigned)canvas->top);
        canvas->image.pixels = rows.pixels;
    }
    return R3D_OK;
}

static r3d_status end(void *user, bool complete, r3d_error *error) {
    (void)user, (void)complete, (void)error;
    return R3D_OK;
}

static void destroy(void *user) {
    memory_state *self = user;
    r3d_rasterizer_finish(&self->rasterizer);
    r3d_heap_free(&self->heap, self->own_pixels);
    r3d_heap_free(&self->heap, self->canvas.distances);
    r3d_heap_destroy_owner(&self->heap);
}

static memory_state *backend_of(const r3d_backend *backend) {
    return backend && backend->destroy == destroy ? backend->user : NULL;
}

/* Sixteen samples are four in each pixel of a picture twice as wide and as high. */
static uint32_t scale_of(const r3d_memory_desc *desc) { return desc->samples == 16 ? 2 : 1; }

static r3d_status check(const r3d_memory_desc *desc, r3d_error *error) {
    if (!desc)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT, "the memory backend's desc is NULL");
    const unsigned width = desc->width, height = desc->height;
    if (!width || !height)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT,
                             "a size of %ux%u has no pixels: width and height must not be zero",
                             width, height);
    const unsigned longest = R3D_MAX_TARGET_SIZE / scale_of(desc);
    if (width > longest || height > longest)
        return r3d_error_set(
            error, R3D_ERROR_LIMIT,
            "a size of %ux%u is past the limit of %u pixels for width and height%s", width, height,
            longest, scale_of(desc) > 1 ? " at 16 samples" : "");
    if ((uint32_t)desc->format > R3D_RGB565_SWAPPED)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT, "the pixel format is unknown");
    if (desc->samples > 1 && desc->samples != 4 && desc->samples != 16)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT, "samples is %u; it must be 1, 4 or 16",
                             (unsigned)desc->samples);
    if (!desc->band_rows != !desc->flush || (desc->band_rows && desc->overlay))
        return r3d_error_set(error, R3D_ERROR_ARGUMENT,
                             "bands need both band_rows and flush, and cannot be an overlay");
    const ptrdiff_t row = (ptrdiff_t)width * (ptrdiff_t)r3d_pixel_size(desc->format),
                    most = PTRDIFF_MAX / (ptrdiff_t)height;
    if (desc->stride && desc->stride > -row && desc->stride < row)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT,
                             "the stride is less than a row, which takes %u bytes", (unsigned)row);
    if (desc->stride > most || desc->stride < -most)
        return r3d_error_set(error, R3D_ERROR_LIMIT, "the stride is too large for memory");
    return R3D_OK;
}

/* A block of this size: the old one if it is that size, else a new one of zeros. */
static void *block_of(r3d_heap *heap, void *old, size_t size) {
    if (!size)
        return NULL;
    return r3d_heap_block_size(old) == size ? old : r3d_heap_zeroed(heap, 1, size);
}

static void free_unless(r3d_heap *heap, void *block, const void *kept) {
    if (block != kept)
        r3d_heap_free(heap, block);
}

/* Rows that start on a cache line are written faster. */
enum { LINE = 64 };

static r3d_status configure(memory_state *self, r3d_memory_desc desc, r3d_error *error) {
    desc.stride =
        desc.stride ? desc.stride : (ptrdiff_t)desc.width * (ptrdiff_t)r3d_pixel_size(desc.format);
    const size_t row = (size_t)(desc.stride < 0 ? -desc.stride : desc.stride);
    const uint32_t rows =
        desc.band_rows && desc.band_rows < desc.height ? desc.band_rows : desc.height;
    const size_t pixel_bytes = desc.pixels ? 0 : row * rows + LINE;
    const size_t depth_bytes = desc.keep_depth ? (size_t)desc.width * rows * sizeof(float) : 0;

    r3d_heap *heap = &self->heap;
    char *pixels = block_of(heap, self->own_pixels, pixel_bytes);
    float *distances = block_of(heap, self->canvas.distances, depth_bytes);
    if ((pixel_bytes && !pixels) || (depth_bytes && !distances)) {
        free_unless(heap, pixels, self->own_pixels);
        free_unless(heap, distances, self->canvas.distances);
        return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory for a picture of %ux%u pixels",
                             (unsigned)desc.width, (unsigned)desc.height);
    }
    free_unless(heap, self->own_pixels, pixels);
    free_unless(heap, self->canvas.distances, distances);
    if (pixels)
        desc.pixels =
            pixels + (LINE - (uintptr_t)pixels % LINE) + (desc.stride < 0 ? row * (rows - 1) : 0);
    self->own_pixels = pixels;
    const uint32_t scale = scale_of(&desc);
    self->canvas = (r3d_memory_canvas){{desc.width, rows, desc.format, desc.pixels, desc.stride,
                                        desc.premultiplied, distances, heap->allocator},
                                       distances,
                                       desc.overlay,
                                       desc.dither && r3d_is_565(desc.format),
                                       0,
                                       scale};
    self->pass = (r3d_raster_pass){.width = desc.width * scale,
                                   .height = desc.height * scale,
                                   .samples = desc.samples == 1 ? 1 : 4,
                                   .spares_memory = desc.band_rows};
    self->band_rows = desc.band_rows ? rows * scale : 0;
    self->flush = desc.flush;
    self->user = desc.user;
    return R3D_OK;
}

r3d_backend *r3d_memory_backend(const r3d_memory_desc *desc, r3d_error *error) {
    if (check(desc, error))
        return NULL;
    memory_state *self =
        r3d_heap_create_owner(desc->allocator, sizeof *self, "the memory backend", error);
    if (!self)
        return NULL;
    self->backend = (r3d_backend){begin, draw, end, destroy, self};
    self->rasterizer.bins.heap = &self->heap;
    if (!configure(self, *desc, error))
        return &self->backend;
    destroy(self);
    return NULL;
}

r3d_status r3d_memory_resize(r3d_backend *backend, const r3d_memory_desc *desc, r3d_error *error) {
    memory_state *self = backend_of(backend);
    if (!self)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT,
                             "the backend is NULL, or is not a memory backend");
    const r3d_status status = check(desc, error);
    return status ? status : configure(self, *desc, error);
}

r3d_memory_image r3d_memory_get_image(const r3d_backend *backend) {
    const memory_state *self = backend_of(backend);
    return self && !self->band_rows ? self->canvas.image : (r3d_memory_image){0};
}
