/* The GLES backend's public face: what it can do in a context, and the passes of a frame. */
#include "host_state.h"
#include "paint.h"

#include "image/panorama.h"

#define DEFAULT_CACHE_BYTES ((size_t)256 << 20)

/* The vectors of uniforms that the largest shader has with light, and with shadows too. */
enum { LIT_UNIFORMS = 64, SHADOWED_UNIFORMS = 192 };
/* The studio's maps are no larger. */
enum { STUDIO_TEXTURE = 2048 };

typedef struct gles_state {
    r3d_heap heap;
    r3d_backend backend;
    r3d_gles_desc desc;
    r3d_gles_device device;
    r3d_gles_cache cache;
    r3d_gles_programs programs;
    /* Of the frame. */
    r3d_color background;
    float background_opacity;
    int32_t viewport[4];
    uint32_t depth_bits, can;
} gles_state;

static void drop_objects(gles_state *self) {
    const bool deletes = r3d_gles_is_current(&self->device);
    r3d_gles_clear_cache(&self->device, &self->cache, deletes);
    r3d_gles_clear_programs(&self->device, &self->programs, deletes);
    if (deletes)
        r3d_gles_close(&self->device);
}

/* ES 2 promises lines and points only 1 pixel wide, so the core makes triangles of all. */
static uint32_t capabilities(const gles_state *self) {
    const r3d_gles_device *device = &self->device;
    uint32_t can = R3D_CAN_SMOOTH | R3D_CAN_TEXTURE | R3D_CAN_PERSPECTIVE | R3D_CAN_MATERIAL;
    can |= self->depth_bits ? R3D_CAN_DEPTH : 0;
    can |= self->depth_bits || !self->desc.overlay ? R3D_CAN_ERASE : 0;
    can |= device->subpixel_bits >= 8 ? R3D_CAN_SUBPIXEL : 0;
    if (device->fragment_uniforms < LIT_UNIFORMS)
        return can;
    can |= R3D_CAN_LIGHT | R3D_CAN_PHYSICAL | R3D_CAN_TANGENTS;
    can |= device->largest_texture >= R3D_WIDEST_PANORAMA ? R3D_CAN_ENVIRONMENT : 0;
    const uint32_t longer =
        (uint32_t)(self->viewport[2] > self->viewport[3] ? self->viewport[2] : self->viewport[3]);
    const bool has_room =
        device->largest_texture >= STUDIO_TEXTURE && device->largest_texture >= longer;
    return can | (has_room && device->has_floats && device->fragment_uniforms >= SHADOWED_UNIFORMS
                      ? R3D_CAN_STUDIO
                      : 0);
}

static r3d_status gles_begin(void *user, const r3d_frame *frame, r3d_target *target,
                             r3d_error *error) {
    gles_state *self = user;
    r3d_gles_device *device = &self->device;
    const r3d_gl *gl = &device->gl;
    device->stats = (r3d_gles_stats){0};
    if (!r3d_gles_is_current(device)) {
        drop_objects(self);
        if (r3d_gles_open(device, &self->desc, error))
            return error->code;
    }
    (void)r3d_gles_take_errors(gl);
    if (gl->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return r3d_error_set(error, R3D_ERROR_BACKEND, "the current framebuffer is not complete");
    gl->GetIntegerv(GL_VIEWPORT, self->viewport);
    device->jobs = frame->jobs;
    self->background = frame->background;
    self->background_opacity = frame->background_opacity;
    self->depth_bits = (uint32_t)r3d_gles_integer(gl, GL_DEPTH_BITS);
    self->can = capabilities(self);
    *target = (r3d_target){.width = (uint32_t)self->viewport[2],
                           .height = (uint32_t)self->viewport[3],
                           .can = self->can};
    return R3D_OK;
}

static r3d_status out_of_memory(r3d_error *error) {
    return r3d_error_set(error, R3D_ERROR_MEMORY,
                         "out of memory for the frame's vertices and maps");
}

/* Draws a rectangle of the picture behind everything: the ground, or else the background. */
static r3d_status draw_backdrop(gles_state *self, r3d_gles_painter *painter,
                                const r3d_ground *ground, r3d_error *error) {
    const uint32_t width = (uint32_t)self->viewport[2], height = (uint32_t)self->viewport[3];
    const float left = ground ? (float)ground->left : 0,
                right = (float)(ground ? ground->right : width);
    const float top = ground ? (float)ground->top : 0,
                bottom = (float)(ground ? ground->bottom : height);
    const r3d_paint paint = {.color = self->background,
                             .opacity = self->background_opacity,
                             .material = &r3d_empty_material};
    const r3d_batch batch = {
        .paint = &paint,
        .vertices = (const float[]){left, right, right, left, top, top, bottom, bottom, 1, 1, 1, 1},
        .primitives = (const uint32_t[]){0x020100, 0x030200},
        .attributes = R3D_HAS_POSITION,
        .kind = R3D_TRIANGLES,
        .count = 2,
        .stride = 4};
    r3d_gles_runs runs;
    if (!r3d_gles_upload_batches(&self->device, &batch, 1, &runs))
        return out_of_memory(error);
    r3d_gles_place_view(painter, width, height, &runs);
    self->device.gl.Enable(GL_BLEND);
    return ground ? r3d_gles_paint_ground(painter, runs.items, error)
                  : r3d_gles_paint_run(painter, runs.items, false, error);
}

static r3d_status draw_background(gles_state *self, r3d_gles_painter *painter, r3d_error *error) {
    const r3d_gl *gl = &self->device.gl;
    const float alpha = self->background_opacity;
    const bool replaces = !self->desc.overlay || alpha >= 1;
    const r3d_ground *ground = r3d_ground_of(painter->view);
    gl->ClearColor(fminf(self->background.r, 1) * alpha, fminf(self->background.g, 1) * alpha,
                   fminf(self->background.b, 1) * alpha, alpha);
    gl->Clear(GL_DEPTH_BUFFER_BIT | (replaces ? GL_COLOR_BUFFER_BIT : 0));
    const r3d_status status =
        !replaces && alpha > 0 ? draw_backdrop(self, painter, NULL, error) : R3D_OK;
    return status || !ground ? status : draw_backdrop(self, painter, ground, error);
}

/* GL cannot test one depth and write another, as the rule for coplanar faces needs. So this pass
 * finds the nearest depths, and the next draws, in order, all that is within its tolerance of them.
 */
static r3d_status draw_depths(gles_state *self, const r3d_gles_painter *painter,
                              const r3d_gles_runs *runs, r3d_error *error) {
    const r3d_gl *gl = &self->device.gl;
    gl->Enable(GL_DEPTH_TEST);
    gl->ColorMask(false, false, false, false);
    for (const r3d_gles_run *run = runs->items; run < runs->items + runs->count; run++)
        if (run->paint->alpha != R3D_ALPHA_BLEND && r3d_gles_paint_run(painter, run, true, error))
            return error->code;
    gl->ColorMask(true, true, true, true);
    gl->DepthMask(false);
    gl->Enable(GL_POLYGON_OFFSET_FILL);
    return R3D_OK;
}

static void set_tolerance(const gles_state *self, float tolerance) {
    /* GL's slope may be only the greater of the two, and it may snap corners more coarsely. */
    const float per_slope =
        2 * fmaxf(R3D_TOLERANCE_PER_SLOPE, ldexpf(1, -(int)self->device.subpixel_bits));
    const int bits = self->depth_bits < 24 ? (int)self->depth_bits : 24;
    self->device.gl.PolygonOffset(-per_slope, -2 - ldexpf(tolerance, bits));
}

static r3d_status draw_list(gles_state *self, const r3d_draw_list *list, r3d_error *error) {
    r3d_gles_device *device = &self->device;
    r3d_gles_painter painter = {device, &self->cache, &self->programs, .view = &list->view};
    if (draw_background(self, &painter, error))
        return error->code;
    if (!list->batch_count)
        return R3D_OK;
    const r3d_studio *studio = list->view.studio;
    const bool lights_pixels =
        studio && self->can & (studio->darkens ? R3D_CAN_STUDIO : R3D_CAN_ENVIRONMENT);
    r3d_gles_runs runs;
    if ((lights_pixels &&
         !r3d_gles_bind_studio(device, &self->cache, &list->view, &painter.studio)) ||
        !r3d_gles_upload_batches(device, list->batches, list->batch_count, &runs))
        return out_of_memory(error);
    r3d_gles_place_view(&painter, (uint32_t)self->viewport[2], (uint32_t)self->viewport[3], &runs);
    r3d_status status = list->depth_test ? draw_depths(self, &painter, &runs, error) : R3D_OK;
    for (const r3d_gles_run *run = runs.items; !status && run < runs.items + runs.count; run++) {
        /* An overlay has its background already, and the depths hide what a face would erase. */
        if (run->paint->erases && self->desc.overlay && list->depth_test)
            continue;
        set_tolerance(self, r3d_gles_tolerance(&painter, run->paint));
        (run->paint->alpha == R3D_ALPHA_BLEND ? device->gl.Enable : device->gl.Disable)(GL_BLEND);
        status = r3d_gles_paint_run(&painter, run, false, error);
    }
    return status;
}

/* After an error of GL's, no object is to be trusted. */
static r3d_status gles_draw(void *user, const r3d_draw_list *list, r3d_error *error) {
    gles_state *self = user;
    r3d_gles_device *device = &self->device;
    r3d_host_state host;
    r3d_host_state_save(&host, device);
    r3d_gles_reset_state(device, self->viewport);
    r3d_arena_reset(&device->arena);
    const r3d_status status = draw_list(self, list, error);
    r3d_host_state_restore(&host, device);
    r3d_gles_trim_cache(device, &self->cache, self->desc.cache_bytes);
    const uint32_t code = r3d_gles_take_errors(&device->gl);
    if (!code)
        return status;
    drop_objects(self);
    if (code == GL_OUT_OF_MEMORY)
        return r3d_error_set(error, R3D_ERROR_MEMORY, "OpenGL ES ran out of memory");
    return r3d_error_set(error, R3D_ERROR_BACKEND, "OpenGL ES reported error 0x%04X%s",
                         (unsigned)code, code == GL_CONTEXT_LOST ? ": the context is lost" : "");
}

static r3d_status gles_end(void *user, bool complete, r3d_error *error) {
    (void)complete, (void)error;
    r3d_arena_settle(&((gles_state *)user)->device.arena, 1);
    return R3D_OK;
}

static void gles_destroy(void *user) {
    gles_state *self = user;
    drop_objects(self);
    r3d_arena_finish(&self->device.arena);
    r3d_heap_destroy_owner(&self->heap);
}

r3d_backend *r3d_gles_backend(const r3d_gles_desc *desc, r3d_error *error) {
    if (!desc || !desc->get_proc_address) {
        r3d_error_set(error, R3D_ERROR_ARGUMENT, "the GLES backend needs a get_proc_address");
        return NULL;
    }
    gles_state *self =
        r3d_heap_create_owner(desc->allocator, sizeof *self, "the GLES backend", error);
    if (!self)
        return NULL;
    self->backend = (r3d_backend){gles_begin, gles_draw, gles_end, gles_destroy, self};
    self->desc = *desc;
    self->desc.cache_bytes = desc->cache_bytes ? desc->cache_bytes : DEFAULT_CACHE_BYTES;
    self->device.heap = self->device.arena.heap = &self->heap;
    return &self->backend;
}

r3d_gles_stats r3d_gles_get_stats(const r3d_backend *backend) {
    return backend && backend->destroy == gles_destroy
               ? ((const gles_state *)backend->user)->device.stats
               : (r3d_gles_stats){0};
}
