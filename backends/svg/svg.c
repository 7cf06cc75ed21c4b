#include "r3d/svg.h"

#include "base/hash.h"
#include "base/output.h"
#include "fills.h"
#include "ground.h"
#include "raster/rectangle.h"
#include "xml.h"

#include <stdio.h>
#include <string.h>

/* Viewers slow down on long paths, and XML parsers limit the length of an attribute. */
enum { PATH_PRIMITIVES = 256, POLYLINE_LINES = 16384 };

typedef struct svg {
    r3d_heap heap;
    r3d_backend backend;
    r3d_svg_desc desc; /* its strings follow this struct */
    r3d_frame frame;
    r3d_output *file;
    const r3d_batch *group; /* the first batch of the open group, if there is one */
    uint32_t path_color, path_count;
    float pen[2]; /* where the open path's last line ended */
    bool started, masking;
    r3d_baker baker;
    const r3d_svg_fill *fills; /* of the frame, if it has textures */
    uint64_t pattern_name;     /* the last one */
    r3d_xml xml;
} svg;

static void put_attribute(r3d_xml *xml, const char *name, float value) {
    r3d_xml_put(xml, name);
    r3d_xml_put(xml, "=\"");
    r3d_xml_number(xml, value, 3);
    r3d_xml_put(xml, "\"");
}

static void put_color(r3d_xml *xml, const char *name, uint32_t rgb) {
    r3d_xml_put(xml, name);
    r3d_xml_put(xml, "=\"");
    r3d_xml_color(xml, rgb);
    r3d_xml_put(xml, "\"");
}

static uint32_t rgb_of(float r, float g, float b) {
    return (uint32_t)r3d_color_byte(r) << 16 | (uint32_t)r3d_color_byte(g) << 8 | r3d_color_byte(b);
}

static void close_path(svg *self) {
    if (self->path_count)
        r3d_xml_put(&self->xml, "\"/>\n");
    self->path_count = 0;
}

static void close_group(svg *self) {
    close_path(self);
    if (self->group)
        r3d_xml_put(&self->xml, "</g>\n");
    self->group = NULL;
}

static void open_group(svg *self, const r3d_batch *batch) {
    r3d_xml *xml = &self->xml;
    const r3d_paint *paint = batch->paint;
    r3d_xml_put(xml, "<g data-material=\"");
    r3d_xml_text(xml, paint->name);
    r3d_xml_put(xml, "\"");
    if (batch->kind == R3D_LINES) {
        r3d_xml_put(xml, " fill=\"none\" stroke-linecap=\"square\"");
        put_attribute(xml, " stroke-width", paint->width);
        if (paint->joins)
            r3d_xml_put(xml, " stroke-linejoin=\"round\"");
        if (paint->dash > 0)
            put_attribute(xml, " stroke-dasharray", paint->dash);
        if (!self->desc.aliased)
            r3d_xml_put(xml, " shape-rendering=\"auto\"");
    }
    if (paint->alpha == R3D_ALPHA_BLEND && !self->masking)
        put_attribute(xml, batch->kind == R3D_LINES ? " stroke-opacity" : " fill-opacity",
                      paint->opacity);
    r3d_xml_put(xml, ">\n");
    self->group = batch;
}

static void enter_group(svg *self, const r3d_batch *batch) {
    if (self->group && self->group->paint == batch->paint && self->group->kind == batch->kind)
        return;
    close_group(self);
    open_group(self, batch);
}

static void open_path(svg *self, const r3d_batch *batch, uint32_t color) {
    put_color(&self->xml, batch->kind == R3D_LINES ? "<path stroke" : "<path fill", color);
    r3d_xml_put(&self->xml, " d=\"");
    self->path_color = color;
}

static void put_point(r3d_xml *xml, const char *before, float x, float y) {
    r3d_xml_put(xml, before);
    r3d_xml_number(xml, x > 0 ? x : 0, 2);
    r3d_xml_put(xml, " ");
    r3d_xml_number(xml, y > 0 ? y : 0, 2);
}

/* Cairo paints a corner that lies on a pixel's centre once for each triangle that ends there. */
static float off_center(float y) {
    return fabsf(y - floorf(y) - 0.5f) < 0.005f ? floorf(y) + 0.49f : y;
}

/* Cairo paints nothing of a line that has no length, where a square is wanted. */
static void keep_apart(r3d_vertex ends[2]) {
    if (fabsf(ends[1].at[R3D_X] - ends[0].at[R3D_X]) < 0.01f &&
        fabsf(ends[1].at[R3D_Y] - ends[0].at[R3D_Y]) < 0.01f) {
        ends[1].at[R3D_X] = ends[0].at[R3D_X] + 0.02f;
        ends[1].at[R3D_Y] = ends[0].at[R3D_Y];
    }
}

static void put_primitive(svg *self, const r3d_batch *batch, uint32_t primitive) {
    r3d_vertex ends[3], square[4];
    r3d_batch_corners(batch, primitive, ends);
    uint32_t color = rgb_of(ends->at[R3D_RED], ends->at[R3D_GREEN], ends->at[R3D_BLUE]);
    if (self->masking)
        color = batch->paint->erases ? 0 : 0xffffff;
    const bool goes_on = batch->paint->joins && self->path_count &&
                         self->path_count < POLYLINE_LINES && ends->at[R3D_X] == self->pen[0] &&
                         ends->at[R3D_Y] == self->pen[1];
    memcpy(self->pen, ends[1].at, sizeof self->pen);
    if (goes_on) {
        self->path_count++;
        put_point(&self->xml, " ", ends[1].at[R3D_X], off_center(ends[1].at[R3D_Y]));
        return;
    }
    /* One path is blended once, however its parts overlap. Between the hard-edged lines of one
     * path, cairo fills gaps of a pixel. */
    if (color != self->path_color || self->path_count >= PATH_PRIMITIVES ||
        batch->paint->alpha == R3D_ALPHA_BLEND || (batch->kind == R3D_LINES && self->desc.aliased))
        close_path(self);
    if (!self->path_count++)
        open_path(self, batch, color);
    if (batch->kind == R3D_POINTS) {
        r3d_stroke_corners(ends, ends, batch->paint->width, square);
        for (uint32_t i = 0; i < 4; i++)
            put_point(&self->xml, i ? " " : "M", square[i].at[R3D_X], square[i].at[R3D_Y]);
    }
    if (batch->kind == R3D_LINES && !batch->paint->joins)
        keep_apart(ends);
    for (uint32_t i = 0; i < batch->kind && batch->kind != R3D_POINTS; i++)
        put_point(&self->xml, i ? " " : "M", ends[i].at[R3D_X], off_center(ends[i].at[R3D_Y]));
    if (batch->kind != R3D_LINES)
        r3d_xml_put(&self->xml, "Z");
}

/* ---- Textured faces ---- */

static void put_rectangle(r3d_xml *xml, const char *element, const r3d_baked *baked, bool placed) {
    r3d_xml_put(xml, element);
    if (placed) {
        put_attribute(xml, " x", (float)baked->left);
        put_attribute(xml, " y", (float)baked->top);
    }
    put_attribute(xml, " width", (float)baked->width);
    put_attribute(xml, " height", (float)baked->height);
}

/* At the origin. */
static void put_image(r3d_xml *xml, const r3d_baked *baked) {
    put_rectangle(xml, "<image", baked, false);
    r3d_xml_put(xml, " xlink:href=\"data:image/png;base64,");
    r3d_xml_base64(xml, baked->png.data, baked->png.size);
    r3d_xml_put(xml, "\"/>");
}

/* Viewers smooth the edges of a clip, which would open seams; so the image is a pattern. Its name
 * comes from all the patterns so far, because a web page may hold several drawings. */
static void open_pattern_path(svg *self, const r3d_baked *baked) {
    r3d_xml *xml = &self->xml;
    const uint64_t place = (uint64_t)(uint32_t)baked->left << 32 | (uint32_t)baked->top;
    self->pattern_name = r3d_hash_step(r3d_hash_step(self->pattern_name, place),
                                       r3d_hash_bytes(baked->png.data, baked->png.size));
    char name[24];
    snprintf(name, sizeof name, "r3d%lx%08lx", (unsigned long)(self->pattern_name >> 48),
             (unsigned long)(self->pattern_name & UINT32_MAX));
    put_rectangle(xml, "<pattern", baked, true);
    r3d_xml_put(xml, " patternUnits=\"userSpaceOnUse\" id=\"");
    r3d_xml_put(xml, name);
    r3d_xml_put(xml, "\">");
    put_image(xml, baked);
    r3d_xml_put(xml, "</pattern>\n<path fill=\"url(#");
    r3d_xml_put(xml, name);
    r3d_xml_put(xml, ")\"");
}

static void put_patch(svg *self, const r3d_svg_fill *fill) {
    r3d_xml *xml = &self->xml;
    const uint32_t color = fill->baked.color, alpha = fill->baked.png.size ? 255 : color >> 24;
    if (!alpha)
        return;
    close_path(self);
    if (fill->baked.png.size)
        open_pattern_path(self, &fill->baked);
    else
        put_color(xml, "<path fill", (color & 255) << 16 | (color & 0xff00) | (color >> 16 & 255));
    if (alpha < 255 || self->group->paint->alpha == R3D_ALPHA_BLEND)
        put_attribute(xml, " fill-opacity", (float)alpha / 255);
    for (uint32_t i = 0; i < fill->point_count; i++) {
        const r3d_outline_point point = fill->outline[i];
        const char *before = i == 0 ? " d=\"M" : point.starts_loop ? "ZM" : " ";
        put_point(xml, before, point.x, off_center(point.y));
    }
    r3d_xml_put(xml, "Z\"/>\n");
}

static void put_fill(svg *self, const r3d_batch *first, const r3d_svg_fill *fill) {
    if (fill->point_count) {
        enter_group(self, first);
        put_patch(self, fill);
        return;
    }
    close_group(self);
    put_image(&self->xml, &fill->baked);
    r3d_xml_put(&self->xml, "\n");
}

/* Returns false if memory ran out. */
static bool make_fills(svg *self, const r3d_draw_list *list) {
    self->baker.pass = (r3d_raster_pass){.list = list,
                                         .width = self->desc.width,
                                         .height = self->desc.height,
                                         .jobs = self->frame.jobs,
                                         .simd = self->frame.simd};
    r3d_arena_reset(&self->baker.results);
    self->fills = r3d_make_fills(&self->baker);
    return self->fills != NULL;
}

/* ---- The document ---- */

static void put_head(svg *self, const r3d_frame *frame) {
    r3d_xml *xml = &self->xml;
    const float width = (float)self->desc.width, height = (float)self->desc.height;
    r3d_xml_put(xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                     "<svg xmlns=\"http://www.w3.org/2000/svg\""
                     " xmlns:xlink=\"http://www.w3.org/1999/xlink\"");
    put_attribute(xml, " width", width);
    put_attribute(xml, " height", height);
    put_point(xml, " viewBox=\"0 0 ", width, height);
    /* A viewer that smooths each face's edges lets what is behind show between two faces. */
    r3d_xml_put(xml, "\" shape-rendering=\"crispEdges\">\n");
    if (self->desc.title) {
        r3d_xml_put(xml, "<title>");
        r3d_xml_text(xml, self->desc.title);
        r3d_xml_put(xml, "</title>\n");
    }
    if (frame->background_opacity > 0) {
        const r3d_color color = frame->background;
        put_attribute(xml, "<rect width", width);
        put_attribute(xml, " height", height);
        put_color(xml, " fill", rgb_of(color.r, color.g, color.b));
        if (frame->background_opacity < 1)
            put_attribute(xml, " fill-opacity", frame->background_opacity);
        r3d_xml_put(xml, "/>\n");
    }
}

static r3d_status svg_begin(void *user, const r3d_frame *frame, r3d_target *target,
                            r3d_error *error) {
    (void)error;
    svg *self = user;
    self->frame = *frame;
    self->started = false;
    self->fills = NULL;
    self->pattern_name = 0;
    *target =
        (r3d_target){.width = self->desc.width,
                     .height = self->desc.height,
                     .can = R3D_CAN_LINES | R3D_CAN_ERASE | R3D_CAN_SUBPIXEL | R3D_CAN_STUDIO |
                            R3D_CAN_DASH | (self->desc.paths_only ? 0 : R3D_CAN_SHADE_MAPS)};
    return R3D_OK;
}

/* Not before the list is ready: ordering may take long, and an output must not stand idle. */
static r3d_status start_document(svg *self, r3d_error *error) {
    if (self->started)
        return R3D_OK;
    self->started = true;
    if (self->desc.path) {
        self->file = r3d_output_open(&self->heap, self->desc.path, error);
        if (!self->file)
            return error->code;
    }
    self->xml.write = self->file ? r3d_output_write : self->desc.write;
    self->xml.user = self->file ? self->file : self->desc.user;
    self->xml.failed = false;
    self->xml.used = 0;
    put_head(self, &self->frame);
    return R3D_OK;
}

static void put_batches(svg *self, const r3d_draw_list *list, bool masking) {
    self->masking = masking;
    const r3d_svg_fill *fill = masking ? NULL : self->fills;
    for (uint32_t b = 0; b < list->batch_count && !self->xml.failed;) {
        const r3d_batch *batch = &list->batches[b++];
        if (fill && r3d_is_textured(batch)) {
            put_fill(self, batch, fill);
            b = fill->end.batch;
            fill = fill->next;
        } else if (masking || !batch->paint->erases) {
            enter_group(self, batch);
            for (uint32_t i = 0; i < batch->count; i++)
                put_primitive(self, batch, i);
        }
    }
    close_group(self);
}

/* Nothing in SVG erases, so the rest is drawn through a mask in which the erasing faces are black.
 * Its name differs from drawing to drawing, because a web page may hold several. */
static void put_masked(svg *self, const r3d_draw_list *list) {
    uint32_t name = 0;
    for (const r3d_batch *batch = list->batches; batch < list->batches + list->batch_count; batch++)
        name = (uint32_t)r3d_hash_step(name, (uint64_t)batch->left << 32 |
                                                 (uint32_t)batch->count << 16 | batch->bottom);
    char markup[80];
    snprintf(markup, sizeof markup, "<mask id=\"r3d%lx\" maskUnits=\"userSpaceOnUse\">\n",
             (unsigned long)name);
    r3d_xml_put(&self->xml, markup);
    put_batches(self, list, true);
    snprintf(markup, sizeof markup, "</mask>\n<g mask=\"url(#r3d%lx)\">\n", (unsigned long)name);
    r3d_xml_put(&self->xml, markup);
    put_batches(self, list, false);
    r3d_xml_put(&self->xml, "</g>\n");
}

/* A failure to write is reported by svg_end, where the file can say why. */
static r3d_status svg_draw(void *user, const r3d_draw_list *list, r3d_error *error) {
    bool erases = false, textured = false;
    for (uint32_t b = 0; b < list->batch_count; b++) {
        erases |= list->batches[b].paint->erases;
        textured |= r3d_is_textured(&list->batches[b]);
    }
    if (textured && !make_fills(user, list))
        return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory for the SVG's bitmaps");
    const r3d_status status = start_document(user, error);
    if (status)
        return status;
    svg *self = user;
    if (r3d_ground_of(&list->view))
        r3d_svg_put_ground(&self->xml, r3d_ground_of(&list->view), self->frame.simd);
    if (erases)
        put_masked(user, list);
    else
        put_batches(user, list, false);
    return R3D_OK;
}

static r3d_status svg_end(void *user, bool complete, r3d_error *error) {
    svg *self = user;
    const r3d_status status = complete ? start_document(self, error) : R3D_OK;
    r3d_output *file = self->file;
    self->file = NULL;
    if (!complete || status) {
        r3d_output_discard(file);
        return status;
    }
    r3d_xml_put(&self->xml, "</svg>\n");
    r3d_xml_flush(&self->xml);
    if (file)
        return r3d_output_commit(file, error);
    if (self->xml.failed)
        return r3d_error_set(error, R3D_ERROR_FILE, "the callback could not write the SVG");
    return R3D_OK;
}

static void svg_destroy(void *user) {
    svg *self = user;
    r3d_baker_finish(&self->baker);
    r3d_heap_destroy_owner(&self->heap);
}

static r3d_status check_desc(const r3d_svg_desc *desc, r3d_error *error) {
    if (!desc)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT, "the SVG backend's desc is NULL");
    if (!desc->width || !desc->height || desc->width > R3D_MAX_TARGET_SIZE ||
        desc->height > R3D_MAX_TARGET_SIZE)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT,
                             "the SVG's size is %lux%lu, but each side must be from 1 to %d",
                             (unsigned long)desc->width, (unsigned long)desc->height,
                             R3D_MAX_TARGET_SIZE);
    if (!desc->path == !desc->write)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT,
                             "the SVG backend needs either a path or a write callback");
    return R3D_OK;
}

r3d_backend *r3d_svg_backend(const r3d_svg_desc *desc, r3d_error *error) {
    if (check_desc(desc, error) != R3D_OK)
        return NULL;
    const size_t path_size = desc->path ? strlen(desc->path) + 1 : 0;
    const size_t title_size = desc->title ? strlen(desc->title) + 1 : 0;
    svg *self = r3d_heap_create_owner(desc->allocator, sizeof *self + path_size + title_size,
                                      "the SVG backend", error);
    if (!self)
        return NULL;
    self->backend = (r3d_backend){svg_begin, svg_draw, svg_end, svg_destroy, self};
    self->desc = *desc;
    self->baker.arena.heap = self->baker.results.heap = self->baker.rasterizer.bins.heap =
        &self->heap;
    char *strings = (char *)(self + 1);
    if (desc->path)
        self->desc.path = memcpy(strings, desc->path, path_size);
    if (desc->title)
        self->desc.title = memcpy(strings + path_size, desc->title, title_size);
    return &self->backend;
}
