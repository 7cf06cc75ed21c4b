#include "fills.h"

#include "image/map.h"
#include "image/sampler.h"

/* How far Direct2D may move a corner: its software rasterizer keeps 1/16 pixel. */
static const float SLACK = 1.0f / 16;
/* A ramp is two by two texels, with a border against rounding in the brush's transform. */
enum { RAMP_SIZE = 4 };

static const float TOLERANCE = 2.0f / 255;
/* The pixels by which a brush, which knows no perspective, may misplace a texel. */
static const float LARGEST_SLIP = 0.25f;

typedef struct ramp {
    int pivot;             /* the triangle's corner at texel (0, 0) */
    uint32_t texels[2][2]; /* by row */
} ramp;

static D2D1_POINT_2F position(const r3d_vertex *vertex) {
    return (D2D1_POINT_2F){vertex->at[R3D_X], vertex->at[R3D_Y]};
}

static r3d_fill *add_fill(r3d_fill_queue *queue, const r3d_paint *paint,
                          const r3d_vertex corners[3], r3d_brush brush) {
    r3d_fill *fill = &queue->fills[queue->fill_count++];
    *fill =
        (r3d_fill){.corners = {position(&corners[0]), position(&corners[1]), position(&corners[2])},
                   .paint = paint,
                   .brush = brush};
    return fill;
}

static bool place_patch(r3d_fill_queue *queue, uint32_t width, uint32_t height, D2D1_POINT_2U *at) {
    D2D1_RECT_U shelf = queue->shelf;
    if (shelf.right + width > queue->atlas_size.width)
        shelf = (D2D1_RECT_U){0, shelf.bottom, 0, shelf.bottom};
    *at = (D2D1_POINT_2U){shelf.right, shelf.top};
    shelf.right += width;
    shelf.bottom = max(shelf.bottom, shelf.top + height);
    if (shelf.bottom > queue->atlas_size.height)
        return false;
    queue->shelf = shelf;
    return true;
}

static uint32_t *atlas_at(const r3d_fill_queue *queue, D2D1_POINT_2U at, uint32_t row) {
    return queue->atlas + (size_t)(at.y + row) * queue->atlas_size.width + at.x;
}

/* The map that takes three points of a bitmap to the three corners. */
static r3d_affine map_to_corners(const double x[3], const double y[3],
                                 const r3d_vertex corners[3]) {
    const double x1 = x[1] - x[0], x2 = x[2] - x[0], y1 = y[1] - y[0], y2 = y[2] - y[0];
    const double area = x1 * y2 - x2 * y1;
    float rows[2][3];
    for (int axis = 0; axis < 2; axis++) {
        const double start = corners[0].at[R3D_X + axis];
        const double d1 = corners[1].at[R3D_X + axis] - start;
        const double d2 = corners[2].at[R3D_X + axis] - start;
        const double per_x = (d1 * y2 - d2 * y1) / area, per_y = (d2 * x1 - d1 * x2) / area;
        rows[axis][0] = (float)per_x;
        rows[axis][1] = (float)per_y;
        rows[axis][2] = (float)(start - per_x * x[0] - per_y * y[0]);
    }
    return (r3d_affine){
        {rows[0][0], rows[1][0]}, {rows[0][1], rows[1][1]}, {rows[0][2], rows[1][2]}};
}

static float extent(const r3d_vertex corners[3], int x, int y) {
    const r3d_extremes across = r3d_extremes_of(corners, x), down = r3d_extremes_of(corners, y);
    return max(across.high - across.low, down.high - down.low);
}

/* Direct2D inverts a brush's transform in floats, which goes wrong for slivers and specks. */
static bool is_well_shaped(const r3d_vertex corners[3], int x, int y, double least_area) {
    const double size = extent(corners, x, y), area = fabs(r3d_double_area(corners, x, y));
    return area > least_area && size * size < 128 * area;
}

/* ---- Ramps ---- */

/* Bilinear filtering blends three premultiplied colours exactly, if the fourth texel completes
 * their parallelogram. Returns false if that is no colour, whichever corner it is opposite. */
static bool make_ramp(float colors[3][4], ramp *out) {
    for (int pivot = 0; pivot < 3; pivot++) {
        const float *a = colors[pivot], *b = colors[(pivot + 1) % 3], *c = colors[(pivot + 2) % 3];
        float d[4], miss = 0;
        for (int i = 3; i >= 0; i--) {
            const float exact = b[i] + c[i] - a[i];
            d[i] = i < 3 && exact > d[3] ? d[3] : r3d_saturate(exact);
            miss = max(miss, fabsf(exact - d[i]));
        }
        /* Within the triangle, the fourth texel weighs at most a quarter. */
        if (miss / 4 <= TOLERANCE) {
            *out = (ramp){pivot,
                          {{r3d_pack(a[0], a[1], a[2], a[3]), r3d_pack(b[0], b[1], b[2], b[3])},
                           {r3d_pack(c[0], c[1], c[2], c[3]), r3d_pack(d[0], d[1], d[2], d[3])}}};
            return true;
        }
    }
    return false;
}

static bool add_ramp(r3d_fill_queue *queue, const r3d_paint *paint, const r3d_vertex corners[3],
                     const ramp *colors) {
    D2D1_POINT_2U at;
    if (!place_patch(queue, RAMP_SIZE, RAMP_SIZE, &at))
        return false;
    for (uint32_t row = 0; row < RAMP_SIZE; row++) {
        for (uint32_t column = 0; column < RAMP_SIZE; column++)
            atlas_at(queue, at, row)[column] = colors->texels[row / 2][column / 2];
    }
    double x[3], y[3];
    for (int i = 0; i < 3; i++) {
        x[(colors->pivot + i) % 3] = at.x + 1.5 + (i == 1);
        y[(colors->pivot + i) % 3] = at.y + 1.5 + (i == 2);
    }
    add_fill(queue, paint, corners, R3D_BRUSH_ATLAS)->transform = map_to_corners(x, y, corners);
    return true;
}

static bool ramp_for_colors(const r3d_vertex corners[3], float alpha, ramp *out) {
    float colors[3][4];
    for (int i = 0; i < 3; i++) {
        for (int channel = 0; channel < 3; channel++)
            colors[i][channel] = r3d_saturate(corners[i].at[R3D_RED + channel]) * alpha;
        colors[i][3] = alpha;
    }
    return make_ramp(colors, out);
}

/* ---- Textures ---- */

/* Light that is grey and at most white is a veil over the texture: its glow, with an alpha that
 * lets the right share through. Returns false for any other light. */
static bool ramp_for_light(const r3d_vertex corners[3], ramp *out) {
    float veil[3][4];
    for (int i = 0; i < 3; i++) {
        const float *light = &corners[i].at[R3D_RED], *glow = &corners[i].at[R3D_GLOW_RED];
        const float grey = r3d_saturate(light[1]);
        veil[i][3] = 1 - grey;
        for (int channel = 0; channel < 3; channel++) {
            veil[i][channel] = min(r3d_saturate(glow[channel]), 1 - grey);
            if (fabsf(light[channel] - grey) + fabsf(glow[channel] - veil[i][channel]) > TOLERANCE)
                return false;
        }
    }
    return make_ramp(veil, out);
}

static bool is_clear(const ramp *veil) {
    return !(veil->texels[0][0] | veil->texels[0][1] | veil->texels[1][0]);
}

/* Perspective makes little difference to a triangle that suits a brush. */
static uint32_t level_of(const r3d_image *image, const r3d_vertex corners[3]) {
    const double area = r3d_double_area(corners, R3D_X, R3D_Y);
    v_uv uv;
    for (int k = 0; k < 2; k++) {
        uv.steps[k][0] = (float)(r3d_double_area(corners, R3D_U + k, R3D_Y) / area);
        uv.steps[k][1] = (float)(r3d_double_area(corners, R3D_X, R3D_U + k) / area);
    }
    const v_sampler sampler = sampler_of(image, R3D_WRAP_REPEAT, R3D_WRAP_REPEAT);
    return mip_level(&sampler, &uv);
}

static bool suits_texture_brush(const r3d_fill_queue *queue, const r3d_paint *paint,
                                const r3d_vertex corners[3], uint32_t level, ramp *veil) {
    const r3d_mip *mip = &paint->image->levels[level];
    /* A cut-out needs a threshold, and a veil would also darken what shows through. */
    return paint->alpha != R3D_ALPHA_CUTOUT && r3d_has_plain_maps(paint) &&
           extent(corners, R3D_X, R3D_Y) * r3d_skew(corners, queue->list->view.perspective) <=
               LARGEST_SLIP &&
           max(mip->width, mip->height) <= queue->largest_texture &&
           is_well_shaped(corners, R3D_U, R3D_V, 1e-3 / mip->width / mip->height) &&
           ramp_for_light(corners, veil) && (paint->alpha == R3D_ALPHA_OPAQUE || is_clear(veil));
}

static bool add_textured(r3d_fill_queue *queue, const r3d_paint *paint, const r3d_vertex corners[3],
                         uint32_t level, const ramp *veil) {
    /* Whole repeats would only cost the transform its precision. */
    const double u = paint->clamp ? 0 : floorf(corners[0].at[R3D_U]);
    const double v = paint->clamp ? 0 : floorf(corners[0].at[R3D_V]);
    double x[3], y[3];
    for (int i = 0; i < 3; i++) {
        x[i] = (corners[i].at[R3D_U] - u) * paint->image->levels[level].width;
        y[i] = (corners[i].at[R3D_V] - v) * paint->image->levels[level].height;
    }
    r3d_fill *fill = add_fill(queue, paint, corners, R3D_BRUSH_TEXTURE);
    fill->level = level;
    fill->transform = map_to_corners(x, y, corners);
    if (is_clear(veil) || add_ramp(queue, paint, corners, veil))
        return true;
    queue->fill_count--;
    return false;
}

/* ---- Everything else ---- */

/* A patch with one texel for each pixel of `box`. */
static bool add_shaded(r3d_fill_queue *queue, const r3d_batch *batch, const r3d_vertex corners[3],
                       r3d_scissor box) {
    D2D1_POINT_2U at;
    if (!place_patch(queue, box.right - box.left, box.bottom - box.top, &at))
        return false;
    r3d_scan scan = {.list = queue->list,
                     .scissor = box,
                     .pixels = atlas_at(queue, at, 0),
                     .pitch = queue->atlas_size.width,
                     .loose = true};
    queue->kernel(&scan, batch->paint, batch->attributes, corners);
    add_fill(queue, batch->paint, corners, R3D_BRUSH_ATLAS)->transform =
        (r3d_affine){{1, 0}, {0, 1}, {(float)box.left - (float)at.x, (float)box.top - (float)at.y}};
    return true;
}

/* The first pixel whose centre is within SLACK of a range, and the one past the last. */
static uint32_t first_pixel(r3d_extremes range, uint32_t least) {
    const uint32_t first = (uint32_t)(int32_t)ceilf(range.low - 0.5f - SLACK);
    return max(first, least);
}
static uint32_t end_pixel(r3d_extremes range, uint32_t most) {
    return min((uint32_t)(range.high + 0.5f + SLACK), most);
}

bool r3d_fill_queue_add(r3d_fill_queue *queue, const r3d_batch *batch,
                        const r3d_vertex corners[3]) {
    const r3d_extremes across = r3d_extremes_of(corners, R3D_X),
                       down = r3d_extremes_of(corners, R3D_Y);
    const r3d_scissor tile = queue->tile;
    const r3d_scissor box = {first_pixel(across, tile.left), first_pixel(down, tile.top),
                             end_pixel(across, tile.right), end_pixel(down, tile.bottom)};
    if (box.left >= box.right || box.top >= box.bottom)
        return true;
    if (queue->fill_count + 2 > R3D_QUEUE_FILLS)
        return false;

    const r3d_paint *paint = batch->paint;
    const bool is_plain = !(batch->attributes & (R3D_HAS_UV | R3D_HAS_OPACITY));
    if (is_plain && r3d_is_flat(corners)) {
        add_fill(queue, paint, corners, R3D_BRUSH_SOLID)->color =
            (r3d_vertex_color(&corners[0]) & 0xFFFFFF) | r3d_pack(0, 0, 0, paint->opacity);
        return true;
    }
    if (!(batch->attributes & R3D_HAS_OPACITY) && is_well_shaped(corners, R3D_X, R3D_Y, 1) &&
        r3d_is_gradient(corners, queue->list->view.perspective)) {
        ramp colors;
        if (is_plain && ramp_for_colors(corners, paint->opacity, &colors))
            return add_ramp(queue, paint, corners, &colors);
        const uint32_t level = paint->image ? level_of(paint->image, corners) : 0;
        if (paint->image && suits_texture_brush(queue, paint, corners, level, &colors))
            return add_textured(queue, paint, corners, level, &colors);
    }
    return add_shaded(queue, batch, corners, box);
}
