/* GDI writes 0 to a DIB's fourth byte. So while a frame is painted that byte holds transparency,
 * not alpha, and whatever GDI touches is opaque. */
#include "paint.h"

#include "../win32/scan.h"
#include "../win32/triangle.h"

#define FOURTH_BYTE 0xFF000000u

typedef struct gdi_painter {
    r3d_dib dib;
    bool perspective;
    r3d_scan_kernel *kernel;
    r3d_scan scan;
    HPEN wide_pen; /* the last one, with its colour and width */
    COLORREF pen_color;
    DWORD pen_width;
} gdi_painter;

static COLORREF to_colorref(uint32_t color) {
    return RGB(color >> 16 & 255, color >> 8 & 255, color & 255);
}

static POINT pixel_of(const r3d_vertex *vertex) {
    const int32_t x = (int32_t)(vertex->at[R3D_X] * 256), y = (int32_t)(vertex->at[R3D_Y] * 256);
    return (POINT){(x & -256) / 256, (y & -256) / 256};
}

/* ---- Triangles ---- */

static bool fill_flat(const gdi_painter *p, const r3d_vertex corners[3], uint32_t color) {
    const POINT points[3] = {pixel_of(&corners[0]), pixel_of(&corners[1]), pixel_of(&corners[2])};
    SetDCBrushColor(p->dib.dc, to_colorref(color));
    return Polygon(p->dib.dc, points, 3);
}

static bool fill_gradient(const gdi_painter *p, const r3d_vertex corners[3]) {
    TRIVERTEX vertices[3];
    for (int i = 0; i < 3; i++) {
        const POINT point = pixel_of(&corners[i]);
        const uint32_t color = r3d_vertex_color(&corners[i]);
        /* GDI drops the low byte after blending, so a half there makes it round. */
        vertices[i] = (TRIVERTEX){point.x,
                                  point.y,
                                  (COLOR16)((color >> 8 & 0xFF00) | 0x80),
                                  (COLOR16)((color & 0xFF00) | 0x80),
                                  (COLOR16)((color << 8 & 0xFF00) | 0x80),
                                  0};
    }
    GRADIENT_TRIANGLE triangle = {0, 1, 2};
    return GdiGradientFill(p->dib.dc, vertices, 3, &triangle, 1, GRADIENT_FILL_TRIANGLE);
}

static bool is_plain(const r3d_batch *batch) {
    return !(batch->attributes & R3D_HAS_UV) && !batch->paint->erases &&
           batch->paint->alpha != R3D_ALPHA_BLEND;
}

/* GDI takes corners in whole pixels, which alone would open cracks wherever a corner lies on
 * another triangle's edge. So the pixels that it will miss are painted first, and those that it
 * wrongly paints are put back. */
static bool paint_triangle(gdi_painter *p, const r3d_batch *batch, const r3d_vertex corners[3]) {
    const bool flat = r3d_is_flat(corners);
    if (!is_plain(batch) || (!flat && !r3d_is_gradient(corners, p->perspective))) {
        p->kernel(&p->scan, batch->paint, batch->attributes, corners, NULL);
        return true;
    }
    float rounded[6];
    for (size_t i = 0; i < 3; i++) {
        rounded[2 * i] = (float)pixel_of(&corners[i]).x + 0.5f;
        rounded[2 * i + 1] = (float)pixel_of(&corners[i]).y + 0.5f;
    }
    const uint32_t color = r3d_vertex_color(&corners[0]);
    const r3d_paint one_color = {.color = r3d_color_hex(color), .opacity = 1};
    p->kernel(&p->scan, flat ? &one_color : batch->paint,
              flat ? R3D_HAS_POSITION : batch->attributes, corners, rounded);
    if (!p->scan.overlaps)
        return true;
    const uint32_t *fringe = p->scan.fringe;
    uint32_t *saved = p->scan.fringe + p->scan.fringe_count;
    for (size_t i = 0; i < p->scan.fringe_count; i++)
        saved[i] = p->dib.pixels[fringe[i]];
    if (!(flat ? fill_flat(p, corners, color) : fill_gradient(p, corners)))
        return false;
    for (size_t i = 0; i < p->scan.fringe_count; i++)
        p->dib.pixels[fringe[i]] = saved[i];
    return true;
}

/* ---- Lines and points ---- */

/* For points, and for lines that no pen can draw. */
static bool paint_rectangle(gdi_painter *p, const r3d_batch *batch, const r3d_vertex ends[2]) {
    /* Closed, so that any three in a row are a triangle. */
    r3d_vertex corners[5];
    r3d_stroke_corners(&ends[0], &ends[1], batch->paint->width, corners);
    corners[4] = corners[0];
    return paint_triangle(p, batch, corners) && paint_triangle(p, batch, corners + 2);
}

static HGDIOBJ pen_for(gdi_painter *p, COLORREF color, DWORD width) {
    if (width == 1) {
        SetDCPenColor(p->dib.dc, color);
        return GetStockObject(DC_PEN);
    }
    if (!p->wide_pen || color != p->pen_color || width != p->pen_width) {
        if (p->wide_pen)
            DeleteObject(p->wide_pen);
        const LOGBRUSH brush = {BS_SOLID, color, 0};
        p->wide_pen = ExtCreatePen(PS_GEOMETRIC | PS_ENDCAP_SQUARE, width, &brush, 0, NULL);
        p->pen_color = color;
        p->pen_width = width;
    }
    return p->wide_pen;
}

static bool paint_line(gdi_painter *p, const r3d_batch *batch, const r3d_vertex ends[2]) {
    const r3d_paint *paint = batch->paint;
    const POINT from = pixel_of(&ends[0]), to = pixel_of(&ends[1]);
    const uint32_t color = r3d_vertex_color(&ends[0]);
    const DWORD width = (DWORD)paint->width;
    if (!is_plain(batch) || color != r3d_vertex_color(&ends[1]) || (float)width != paint->width ||
        (from.x == to.x && from.y == to.y))
        return paint_rectangle(p, batch, ends);
    HGDIOBJ pen = pen_for(p, to_colorref(color), width);
    if (!pen)
        return false;
    /* A thin pen leaves out the last point, so it gets one more. */
    const POINT points[3] = {from, to, {to.x + 1, to.y}};
    HGDIOBJ no_pen = SelectObject(p->dib.dc, pen);
    const bool drawn = Polyline(p->dib.dc, points, width == 1 ? 3 : 2);
    SelectObject(p->dib.dc, no_pen);
    return drawn;
}

/* ---- The frame ---- */

static bool paint_batch(gdi_painter *p, const r3d_batch *batch) {
    bool drawn = true;
    for (uint32_t i = 0; drawn && i < batch->count; i++) {
        r3d_vertex corners[3];
        r3d_batch_corners(batch, i, corners);
        drawn = batch->kind == R3D_TRIANGLES ? paint_triangle(p, batch, corners)
                : batch->kind == R3D_LINES   ? paint_line(p, batch, corners)
                                             : paint_rectangle(p, batch, corners);
    }
    return drawn;
}

/* Batches in a row that need nothing of GDI, so that threads can share them by bands of rows. */
typedef struct shaded_run {
    const gdi_painter *painter;
    const r3d_batch *first, *end;
    uint32_t bands;
} shaded_run;

static void shade_band(void *context, uint32_t band, uint32_t worker) {
    (void)worker;
    const shaded_run *run = context;
    const uint32_t height = run->painter->dib.height;
    const uint32_t top = height * band / run->bands, bottom = height * (band + 1) / run->bands;
    r3d_scan scan = run->painter->scan;
    scan.scissor.top = top;
    scan.scissor.bottom = bottom;
    scan.pixels += top * scan.pitch;
    for (const r3d_batch *batch = run->first; batch < run->end; batch++) {
        for (uint32_t i = 0; batch->top < bottom && batch->bottom >= top && i < batch->count; i++) {
            r3d_vertex corners[3];
            r3d_batch_corners(batch, i, corners);
            run->painter->kernel(&scan, batch->paint, batch->attributes, corners, NULL);
        }
    }
}

static bool paint_list(gdi_painter *p, const r3d_draw_list *list, r3d_jobs *jobs) {
    enum { WORTH_SHARING = 64 }; /* triangles */
    for (uint32_t i = 0; i < list->batch_count;) {
        const r3d_batch *batches = list->batches;
        uint32_t end = i, triangles = 0;
        for (; end < list->batch_count && batches[end].kind == R3D_TRIANGLES &&
               !is_plain(&batches[end]);
             end++)
            triangles += batches[end].count;
        shaded_run run = {p, batches + i, batches + end, r3d_jobs_worker_count(jobs)};
        if (triangles >= WORTH_SHARING) {
            r3d_jobs_run(jobs, run.bands, shade_band, &run);
            i = end;
        } else if (!paint_batch(p, &batches[i++])) {
            return false;
        }
    }
    return true;
}

r3d_status r3d_gdi_paint(const r3d_win32_canvas *canvas, uint32_t *fringe, r3d_error *error) {
    gdi_painter p = {.dib = canvas->dib,
                     .perspective = canvas->list.view.perspective,
                     .kernel = r3d_scan_kernel_for(canvas->frame->simd),
                     .scan = {.list = &canvas->list,
                              .scissor = {0, 0, canvas->dib.width, canvas->dib.height},
                              .pixels = canvas->dib.pixels,
                              .pitch = canvas->dib.width,
                              .inverted = FOURTH_BYTE,
                              .fringe = fringe}};
    uint32_t *pixels = p.dib.pixels;
    const size_t count = (size_t)p.dib.width * p.dib.height;
    const r3d_color color = canvas->frame->background;
    const uint32_t background =
        r3d_premultiply(color.r, color.g, color.b, canvas->frame->background_opacity);
    for (size_t i = 0; i < count; i++)
        pixels[i] = background ^ FOURTH_BYTE;

    /* GDI and the processor write the DIB by turns, so no call may wait in GDI's batch. */
    const DWORD batch_limit = GdiSetBatchLimit(1);
    SelectObject(p.dib.dc, GetStockObject(NULL_PEN));
    SelectObject(p.dib.dc, GetStockObject(DC_BRUSH));
    r3d_status status = R3D_OK;
    if (!paint_list(&p, &canvas->list, canvas->frame->jobs))
        status = r3d_win32_error(error, "GDI could not paint a triangle or a line");
    if (p.wide_pen)
        DeleteObject(p.wide_pen);
    GdiSetBatchLimit(batch_limit);

    for (size_t i = 0; i < count; i++)
        pixels[i] ^= FOURTH_BYTE;
    return status;
}
