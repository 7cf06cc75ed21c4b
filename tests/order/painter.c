#include "painter.h"

static r3d_status begin(void *user, const r3d_frame *frame, r3d_target *target, r3d_error *error) {
    (void)error;
    painter_backend *self = user;
    const r3d_color color = frame->background;
    const uint8_t rgba[4] = {r3d_color_byte(color.r), r3d_color_byte(color.g),
                             r3d_color_byte(color.b), 255};
    for (size_t i = 0; i < (size_t)self->image.width * self->image.height; i++) {
        memcpy(self->image.pixels + 4 * i, rgba, 4);
        self->layers[i] = 0;
    }
    self->hash = self->triangles = 0;
    *target =
        (r3d_target){.width = self->image.width, .height = self->image.height, .can = self->can};
    return R3D_OK;
}

static double side(const r3d_vertex *a, const r3d_vertex *b, double x, double y) {
    return (double)(b->at[R3D_X] - a->at[R3D_X]) * (y - a->at[R3D_Y]) -
           (double)(b->at[R3D_Y] - a->at[R3D_Y]) * (x - a->at[R3D_X]);
}

static bool is_top_or_left(const r3d_vertex *a, const r3d_vertex *b) {
    return b->at[R3D_Y] < a->at[R3D_Y] ||
           (b->at[R3D_Y] == a->at[R3D_Y] && b->at[R3D_X] > a->at[R3D_X]);
}

/* The mip level that is nearest to the longer of a pixel's sides. `area` is twice the triangle's.
 */
static uint32_t level_for(const r3d_image *image, const r3d_vertex v[3], double area) {
    double longest = 1;
    for (uint32_t axis = R3D_X; axis <= R3D_Y; axis++) {
        double du = 0, dv = 0;
        for (uint32_t i = 0; i < 3; i++) {
            const double step = (v[(i + 1) % 3].at[axis] - v[(i + 2) % 3].at[axis]) / area;
            du += step * v[i].at[R3D_U] * image->levels[0].width;
            dv += step * v[i].at[R3D_V] * image->levels[0].height;
        }
        longest = fmax(longest, hypot(du, dv));
    }
    return (uint32_t)lround(log2(longest));
}

static void paint_pixel(painter_backend *self, size_t pixel, const r3d_paint *paint, uint32_t level,
                        const float *at) {
    float texel[4] = {1, 1, 1, 1};
    if (paint->image)
        r3d_image_sample(paint->image, level, at[R3D_U], at[R3D_V], paint->clamp, texel);
    float alpha = paint->opacity * texel[3];
    if (paint->alpha != R3D_ALPHA_BLEND)
        alpha = texel[3] >= 0.5f;
    for (uint32_t c = 0; c < 3 && alpha > 0; c++) {
        uint8_t *byte = self->image.pixels + 4 * pixel + c;
        const float color = fminf(1, at[R3D_RED + c] * texel[c] / texel[3] + at[R3D_GLOW_RED + c]);
        *byte = r3d_color_byte(color * alpha + (float)*byte / 255 * (1 - alpha));
    }
    self->layers[pixel]++;
}

static void fill_pixel(painter_backend *self, const r3d_paint *paint, const r3d_vertex v[3],
                       uint32_t x, uint32_t y) {
    double weights[3];
    for (uint32_t i = 0; i < 3; i++) {
        const r3d_vertex *a = &v[(i + 1) % 3], *b = &v[(i + 2) % 3];
        weights[i] = side(a, b, x + 0.5, y + 0.5);
        if (weights[i] < 0 || (weights[i] == 0 && !is_top_or_left(a, b)))
            return;
    }
    const double area = weights[0] + weights[1] + weights[2];
    float at[R3D_ATTRIBUTE_COUNT];
    for (uint32_t k = 0; k < R3D_ATTRIBUTE_COUNT; k++)
        at[k] =
            (float)((v[0].at[k] * weights[0] + v[1].at[k] * weights[1] + v[2].at[k] * weights[2]) /
                    area);
    paint_pixel(self, (size_t)y * self->image.width + x, paint,
                paint->image ? level_for(paint->image, v, area) : 0, at);
}

static void fill(painter_backend *self, const r3d_paint *paint, r3d_vertex v[3]) {
    float low[2] = {INFINITY, INFINITY}, high[2] = {0, 0};
    for (uint32_t i = 0; i < 3; i++) {
        for (uint32_t axis = 0; axis < 2; axis++) {
            v[i].at[axis] = self->rounds ? floorf(v[i].at[axis] + 0.5f) : v[i].at[axis];
            low[axis] = fminf(low[axis], v[i].at[axis]);
            high[axis] = fmaxf(high[axis], v[i].at[axis]);
        }
    }
    const double area = side(&v[0], &v[1], v[2].at[R3D_X], v[2].at[R3D_Y]);
    const r3d_vertex clockwise[3] = {v[0], v[area > 0 ? 1 : 2], v[area > 0 ? 2 : 1]};
    for (uint32_t y = (uint32_t)low[1]; area != 0 && (float)y < high[1]; y++)
        for (uint32_t x = (uint32_t)low[0]; (float)x < high[0]; x++)
            fill_pixel(self, paint, clockwise, x, y);
}

static void check_triangle(painter_backend *self, const r3d_batch *batch, const r3d_vertex v[3]) {
    assert_true(side(&v[0], &v[1], v[2].at[R3D_X], v[2].at[R3D_Y]) > 0);
    for (uint32_t i = 0; i < 3; i++) {
        const float x = v[i].at[R3D_X], y = v[i].at[R3D_Y];
        assert_true(x >= batch->left && x <= batch->right && y >= batch->top && y <= batch->bottom);
        assert_true(x * 256 == floorf(x * 256) && y * 256 == floorf(y * 256));
        assert_true(v[i].at[R3D_DEPTH] > 0);
        for (uint32_t k = R3D_RED; k <= R3D_GLOW_BLUE && !(self->can & R3D_CAN_SMOOTH); k++)
            assert_true(v[i].at[k] == v[0].at[k]);
        for (uint32_t k = 0; k < R3D_ATTRIBUTE_COUNT; k++) {
            uint32_t bits;
            memcpy(&bits, &v[i].at[k], sizeof bits);
            self->hash = (self->hash ^ bits) * 0x100000001b3u;
        }
    }
}

static r3d_status draw_list(void *user, const r3d_draw_list *list, r3d_error *error) {
    (void)error;
    painter_backend *self = user;
    assert_false(list->depth_test);
    for (uint32_t b = 0; b < list->batch_count; b++) {
        const r3d_batch *batch = &list->batches[b];
        assert_int_equal(batch->kind, R3D_TRIANGLES);
        assert_in_range(batch->count, 1, R3D_BATCH_PRIMITIVES);
        assert_true(batch->right <= self->image.width && batch->bottom <= self->image.height);
        assert_true(!batch->paint->image == !(batch->attributes & R3D_HAS_UV));
        assert_true(!batch->paint->image || self->can & R3D_CAN_TEXTURE);
        for (uint32_t i = 0; i < batch->count; i++, self->triangles++) {
            r3d_vertex v[3];
            for (uint32_t k = 0; k < 3; k++)
                v[k] = r3d_batch_vertex(batch, i, k);
            check_triangle(self, batch, v);
            fill(self, batch->paint, v);
        }
    }
    return R3D_OK;
}

static r3d_status end(void *user, bool complete, r3d_error *error) {
    (void)user, (void)complete, (void)error;
    return R3D_OK;
}

static void destroy(void *user) { painter_destroy(user); }

painter_backend *painter_create(uint32_t width, uint32_t height, uint32_t can) {
    painter_backend *self = must_allocate(1, sizeof *self);
    *self = (painter_backend){.can = can,
                              .image = picture_blank(width, height),
                              .layers = must_allocate(width, height),
                              .backend = {begin, draw_list, end, destroy, self}};
    return self;
}

void painter_destroy(painter_backend *self) {
    free(self->image.pixels);
    free(self->layers);
    free(self);
}
