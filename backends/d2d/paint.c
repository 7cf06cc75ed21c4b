#include "paint.h"

#include "base/array.h"

/* Direct2D's time for a geometry grows faster than its figures. */
enum { LONGEST_RUN = 64 };

bool r3d_d2d_check(r3d_d2d_painter *p, HRESULT result, const char *call) {
    if (FAILED(result) && SUCCEEDED(p->result)) {
        p->result = result;
        p->failed_call = call;
    }
    return SUCCEEDED(p->result);
}

static bool have_memory(r3d_d2d_painter *p, const void *block) {
    return block || r3d_d2d_check(p, E_OUTOFMEMORY, NULL);
}

static D2D1_COLOR_F to_color(uint32_t color) {
    const r3d_color rgb = r3d_color_hex(color);
    return (D2D1_COLOR_F){rgb.r, rgb.g, rgb.b, (float)(color >> 24) / 255};
}

static D2D1_RECT_F to_rect(r3d_scissor box) {
    return (D2D1_RECT_F){(float)box.left, (float)box.top, (float)box.right, (float)box.bottom};
}

/* ---- Resources ---- */

uint32_t r3d_d2d_largest_bitmap(r3d_render_target *target) {
    const uint32_t largest = target->calls->GetMaximumBitmapSize(target);
    return largest ? largest : R3D_SAFE_BITMAP_SIZE;
}

/* Wine shears a brush wrongly unless its bitmap is square in DIPs. So such a bitmap gets a DPI at
 * which a DIP down is this many pixels, and the brush's transform makes up for it. A command list
 * may count in pixels, and only at 96 DPI is a bitmap the same size in both units. */
static float squaring(const r3d_d2d_painter *p, uint32_t width, uint32_t height) {
    return p->is_recording ? 1 : (float)height / (float)width;
}

static bool create_bitmap(r3d_d2d_painter *p, D2D1_SIZE_U size, const uint32_t *pixels,
                          uint32_t pitch, bool for_brush, r3d_bitmap **bitmap) {
    const D2D1_BITMAP_PROPERTIES properties = {
        {DXGI_FORMAT_B8G8R8A8_UNORM, D2D1_ALPHA_MODE_PREMULTIPLIED},
        96,
        for_brush ? 96 * squaring(p, size.width, size.height) : 96};
    const HRESULT result =
        p->target->calls->CreateBitmap(p->target, size, pixels, 4 * pitch, &properties, bitmap);
    return r3d_d2d_check(p, result, "CreateBitmap");
}

static bool create_bitmap_brush(r3d_d2d_painter *p, r3d_bitmap_brush **brush) {
    const D2D1_BITMAP_BRUSH_PROPERTIES smooth = {D2D1_EXTEND_MODE_CLAMP, D2D1_EXTEND_MODE_CLAMP,
                                                 D2D1_BITMAP_INTERPOLATION_MODE_LINEAR};
    const HRESULT result =
        p->target->calls->CreateBitmapBrush(p->target, p->atlas, &smooth, NULL, brush);
    return r3d_d2d_check(p, result, "CreateBitmapBrush");
}

static bool prepare_atlas(r3d_d2d_painter *p, const r3d_win32_canvas *canvas) {
    const uint32_t largest = p->queue.largest_texture = r3d_d2d_largest_bitmap(p->target);
    const D2D1_SIZE_U size = {min(max(canvas->width, R3D_SMALLEST_ATLAS), largest),
                              min(max(canvas->height, R3D_SMALLEST_ATLAS), largest)};
    if (p->atlas_is_raster == canvas->is_raster && size.width == p->queue.atlas_size.width &&
        size.height == p->queue.atlas_size.height)
        return true;
    r3d_com_release(p->atlas);
    p->atlas = NULL;
    r3d_heap_free(p->heap, p->queue.atlas);
    p->queue.atlas = NULL;
    p->queue.atlas_size = size;
    p->atlas_is_raster = canvas->is_raster;
    return p->is_recording ||
           create_bitmap(p, size, NULL, size.width, !canvas->is_raster, &p->atlas);
}

static bool prepare_native(r3d_d2d_painter *p) {
    r3d_render_target *target = p->target;
    r3d_fill_queue *queue = &p->queue;
    if (!p->solid_brush) {
        const D2D1_COLOR_F black = {0, 0, 0, 1};
        const HRESULT result =
            target->calls->CreateSolidColorBrush(target, &black, NULL, &p->solid_brush);
        if (!r3d_d2d_check(p, result, "CreateSolidColorBrush") ||
            !create_bitmap_brush(p, &p->atlas_brush) || !create_bitmap_brush(p, &p->texture_brush))
            return false;
    }
    if (!queue->atlas)
        queue->atlas =
            r3d_heap_zeroed(p->heap, (size_t)queue->atlas_size.width * queue->atlas_size.height,
                            sizeof *queue->atlas);
    return have_memory(p, queue->atlas);
}

/* A command list reads its bitmaps only when it is played, so it gets a new one each time. */
static bool upload_atlas(r3d_d2d_painter *p, const uint32_t *pixels, uint32_t pitch, uint32_t width,
                         uint32_t height) {
    if (p->is_recording) {
        r3d_com_release(p->atlas);
        p->atlas = NULL;
        return create_bitmap(p, (D2D1_SIZE_U){width, height}, pixels, pitch, false, &p->atlas);
    }
    const D2D1_RECT_U area = {0, 0, width, height};
    return r3d_d2d_check(p, p->atlas->calls->CopyFromMemory(p->atlas, &area, pixels, 4 * pitch),
                         "CopyFromMemory");
}

static void upload_level(r3d_d2d_painter *p, const r3d_image *image, uint32_t level,
                         r3d_bitmap **bitmap) {
    const r3d_mip mip = image->levels[level];
    uint32_t *pixels = r3d_heap_alloc(p->heap, (size_t)mip.width * mip.height, sizeof *pixels);
    if (!have_memory(p, pixels))
        return;
    uint32_t *to = pixels;
    for (size_t y = 0; y < mip.height; y++) {
        const uint32_t *row = image->texels + mip.offset + y * (mip.width + 2);
        for (size_t x = 0; x < mip.width; x++)
            *to++ = (row[x] & 0xFF00FF00) | (row[x] >> 16 & 255) | (row[x] & 255) << 16;
    }
    create_bitmap(p, (D2D1_SIZE_U){mip.width, mip.height}, pixels, mip.width, true, bitmap);
    r3d_heap_free(p->heap, pixels);
}

/* NULL on failure. */
static r3d_bitmap *find_level(r3d_d2d_painter *p, const r3d_image *image, uint32_t level) {
    size_t i = 0;
    while (i < p->texture_count && p->textures[i].hash != image->hash)
        i++;
    if (i == p->texture_count) {
        const bool grew = r3d_array_reserve(p->heap, &p->textures, i + 1, sizeof *p->textures);
        if (!have_memory(p, grew ? p->textures : NULL))
            return NULL;
        p->textures[p->texture_count++] = (r3d_d2d_texture){.hash = image->hash};
    }
    r3d_d2d_texture *texture = &p->textures[i];
    texture->used = true;
    if (!texture->levels[level])
        upload_level(p, image, level, &texture->levels[level]);
    return texture->levels[level];
}

static void release_unused_textures(r3d_d2d_painter *p) {
    for (size_t i = p->texture_count; i-- > 0;) {
        r3d_d2d_texture *texture = &p->textures[i];
        if (!texture->used) {
            for (size_t level = 0; level < ARRAYSIZE(texture->levels); level++)
                r3d_com_release(texture->levels[level]);
            *texture = p->textures[--p->texture_count];
        }
        texture->used = false;
    }
}

void r3d_d2d_release(r3d_d2d_painter *p) {
    release_unused_textures(p); /* between frames, that is all of them */
    r3d_heap_free(p->heap, p->textures);
    r3d_heap_free(p->heap, p->queue.atlas);
    r3d_com_release(p->solid_brush);
    r3d_com_release(p->atlas_brush);
    r3d_com_release(p->texture_brush);
    r3d_com_release(p->atlas);
    r3d_com_release(p->target);
    r3d_com_release(p->factory);
    r3d_heap *heap = p->heap;
    ZeroMemory(p, sizeof *p);
    p->heap = heap;
}

/* ---- Native mode ---- */

/* NULL on failure. */
static void *brush_for(r3d_d2d_painter *p, const r3d_fill *fill) {
    if (fill->brush == R3D_BRUSH_SOLID) {
        const D2D1_COLOR_F color = to_color(fill->color);
        p->solid_brush->calls->SetColor(p->solid_brush, &color);
        return p->solid_brush;
    }
    r3d_bitmap_brush *brush = fill->brush == R3D_BRUSH_ATLAS ? p->atlas_brush : p->texture_brush;
    float stretch = squaring(p, p->queue.atlas_size.width, p->queue.atlas_size.height);
    if (fill->brush == R3D_BRUSH_TEXTURE) {
        const r3d_paint *paint = fill->paint;
        const r3d_mip *mip = &paint->image->levels[fill->level];
        stretch = squaring(p, mip->width, mip->height);
        r3d_bitmap *bitmap = find_level(p, paint->image, fill->level);
        if (!bitmap)
            return NULL;
        const D2D1_EXTEND_MODE mode = paint->clamp ? D2D1_EXTEND_MODE_CLAMP : D2D1_EXTEND_MODE_WRAP;
        brush->calls->SetBitmap(brush, bitmap);
        brush->calls->SetExtendModeX(brush, mode);
        brush->calls->SetExtendModeY(brush, mode);
        brush->calls->SetOpacity(brush, paint->opacity);
    }
    r3d_affine transform = fill->transform;
    transform.y = (D2D1_POINT_2F){transform.y.x * stretch, transform.y.y * stretch};
    brush->calls->SetTransform(brush, &transform);
    return brush;
}

/* A fan goes as one figure. Wine can lose one of two figures that share an edge. */
static bool continues_fan(const r3d_fill *last, const r3d_fill *next) {
    const D2D1_POINT_2F *a = last->corners, *b = next->corners;
    return a[0].x == b[0].x && a[0].y == b[0].y && a[2].x == b[1].x && a[2].y == b[1].y;
}

static void fill_run(r3d_d2d_painter *p, const r3d_fill *fills, uint32_t count) {
    r3d_path_geometry *path = NULL;
    r3d_geometry_sink *sink = NULL;
    void *brush = brush_for(p, fills);
    if (brush &&
        r3d_d2d_check(p, p->factory->calls->CreatePathGeometry(p->factory, &path),
                      "CreatePathGeometry") &&
        r3d_d2d_check(p, path->calls->Open(path, &sink), "Open")) {
        /* All triangles run clockwise, so by this rule those that overlap leave no hole. */
        sink->calls->SetFillMode(sink, D2D1_FILL_MODE_WINDING);
        for (uint32_t i = 0; i < count; i++) {
            sink->calls->BeginFigure(sink, fills[i].corners[0], D2D1_FIGURE_BEGIN_FILLED);
            sink->calls->AddLines(sink, &fills[i].corners[1], 2);
            while (i + 1 < count && continues_fan(&fills[i], &fills[i + 1]))
                sink->calls->AddLines(sink, &fills[++i].corners[2], 1);
            sink->calls->EndFigure(sink, D2D1_FIGURE_END_CLOSED);
        }
        if (r3d_d2d_check(p, sink->calls->Close(sink), "Close"))
            p->target->calls->FillGeometry(p->target, path, brush, NULL);
    }
    r3d_com_release(sink);
    r3d_com_release(path);
}

/* Translucent triangles stay apart, because where they overlap each must blend. */
static bool continues_run(const r3d_fill *first, const r3d_fill *next) {
    return first->brush == R3D_BRUSH_SOLID && next->brush == R3D_BRUSH_SOLID &&
           first->color == next->color && first->color >> 24 == 255;
}

static void flush_queue(r3d_d2d_painter *p) {
    r3d_fill_queue *queue = &p->queue;
    const D2D1_RECT_U shelf = queue->shelf;
    if (shelf.bottom &&
        upload_atlas(p, queue->atlas, queue->atlas_size.width,
                     shelf.top ? queue->atlas_size.width : shelf.right, shelf.bottom))
        p->atlas_brush->calls->SetBitmap(p->atlas_brush, p->atlas);
    for (uint32_t first = 0, count = 0; first < queue->fill_count && SUCCEEDED(p->result);
         first += count) {
        const r3d_fill *run = &queue->fills[first];
        const uint32_t most = min(LONGEST_RUN, queue->fill_count - first);
        for (count = 1; count < most && continues_run(run, run + count);)
            count++;
        fill_run(p, run, count);
    }
    r3d_fill_queue_clear(queue);
}

static void paint_native(r3d_d2d_painter *p, const r3d_win32_canvas *canvas, r3d_scissor tile) {
    const D2D1_RECT_F area = to_rect(tile);
    const bool is_part =
        tile.right - tile.left < canvas->width || tile.bottom - tile.top < canvas->height;
    if (is_part)
        p->target->calls->PushAxisAlignedClip(p->target, &area, D2D1_ANTIALIAS_MODE_ALIASED);
    const r3d_color color = canvas->frame->background;
    const r3d_fill background = {.color = r3d_pack(r3d_saturate(color.r), r3d_saturate(color.g),
                                                   r3d_saturate(color.b),
                                                   canvas->frame->background_opacity)};
    if (background.color >> 24)
        p->target->calls->FillRectangle(p->target, &area, brush_for(p, &background));

    p->queue.list = &canvas->list;
    p->queue.kernel = r3d_scan_kernel_for(canvas->frame->simd);
    p->queue.tile = tile;
    for (uint32_t b = 0; b < canvas->list.batch_count && SUCCEEDED(p->result); b++) {
        const r3d_batch *batch = &canvas->list.batches[b];
        for (uint32_t i = 0; i < batch->count; i++) {
            r3d_vertex corners[3];
            r3d_batch_corners(batch, i, corners);
            while (!r3d_fill_queue_add(&p->queue, batch, corners))
                flush_queue(p);
        }
    }
    flush_queue(p);
    if (is_part)
        p->target->calls->PopAxisAlignedClip(p->target);
}

/* ---- The frame ---- */

static void paint_raster(r3d_d2d_painter *p, const r3d_win32_canvas *canvas, r3d_scissor tile) {
    const uint32_t *pixels = r3d_memory_get_image(canvas->memory).pixels;
    const uint32_t width = tile.right - tile.left, height = tile.bottom - tile.top;
    const D2D1_RECT_F to = to_rect(tile), from = {0, 0, (float)width, (float)height};
    if (upload_atlas(p, pixels + (size_t)tile.top * canvas->width + tile.left, canvas->width, width,
                     height))
        p->target->calls->DrawBitmap(p->target, p->atlas, &to, 1,
                                     D2D1_BITMAP_INTERPOLATION_MODE_NEAREST_NEIGHBOR, &from);
}

/* The state in which a unit is a pixel of the picture. */
static r3d_d2d_state state_for_picture(r3d_d2d_state state, POINT at) {
    /* Anti-aliasing would open a seam along every edge. */
    state.antialias_mode = D2D1_ANTIALIAS_MODE_ALIASED;
    /* A command list records no DPI, so there the picture stays in the caller's units. */
    if (!state.is_recording) {
        state.dpi = (D2D1_POINT_2F){96, 96};
        state.in_pixels = false;
    }
    const D2D1_POINT_2F dpi = r3d_d2d_effective_dpi(&state);
    const float x = 96 / dpi.x, y = 96 / dpi.y;
    state.transform = (r3d_affine){{x, 0}, {0, y}, {(float)at.x * x, (float)at.y * y}};
    return state;
}

void r3d_d2d_paint(r3d_d2d_painter *p, const r3d_win32_canvas *canvas, POINT at) {
    if (!prepare_atlas(p, canvas) || (!canvas->is_raster && !prepare_native(p)))
        return;
    const r3d_d2d_state old = r3d_d2d_get_state(p->target), own = state_for_picture(old, at);
    r3d_d2d_set_state(p->target, &own);
    /* There is one tile, unless the picture is larger than a bitmap can be. */
    const D2D1_SIZE_U step = p->queue.atlas_size;
    for (uint32_t y = 0; y < canvas->height; y += step.height) {
        for (uint32_t x = 0; x < canvas->width && SUCCEEDED(p->result); x += step.width) {
            const r3d_scissor tile = {x, y, min(x + step.width, canvas->width),
                                      min(y + step.height, canvas->height)};
            if (canvas->is_raster)
                paint_raster(p, canvas, tile);
            else
                paint_native(p, canvas, tile);
        }
    }
    release_unused_textures(p);
    r3d_d2d_set_state(p->target, &old);
}
