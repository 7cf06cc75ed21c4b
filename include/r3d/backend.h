/* The draw list, and the vtable that receives it. docs/backends.md has the contract in full.
 *
 * On screen, y points down, pixel centres are at +0.5 and the top-left fill rule holds. */
#ifndef R3D_BACKEND_H
#define R3D_BACKEND_H

#include "r3d/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Textures ---- */

typedef enum r3d_alpha {
    R3D_ALPHA_OPAQUE = 0,
    R3D_ALPHA_CUTOUT, /* opaque where the texel's alpha is at least a half, else absent */
    R3D_ALPHA_BLEND
} r3d_alpha;

/* Texel (x, y) of a level is texels[offset + y * (width + 2) + x], top row first. x and y may be
 * one step outside the level: a border holds the opposite side's texels. */
typedef struct r3d_mip {
    uint32_t width, height, offset;
} r3d_mip;

typedef struct r3d_image {
    uint64_t hash;          /* of the size and pixels: the key for a backend's cache */
    const uint32_t *texels; /* R | G << 8 | B << 16 | A << 24, premultiplied */
    r3d_alpha alpha;        /* what the alphas of level 0 call for */
    uint32_t level_count;
    r3d_mip levels[16]; /* each half the last, rounded down, to 1 by 1 */
} r3d_image;

const r3d_image *r3d_texture_image(const r3d_texture *texture);

/* A bilinear sample of one level, as premultiplied R, G, B, A from 0 to 1. u and v are a draw
 * list's: (0, 0) is the top left corner. */
void r3d_image_sample(const r3d_image *image, uint32_t level, float u, float v, bool clamp,
                      float rgba[4]);

/* ---- The draw list ---- */

/* How a batch is drawn:  pixel = color * texel + glow,  clamped to 0..1, with
 * alpha = opacity * texel's alpha. With no texture, and no per-pixel light, glow is black. If the
 * material has an emission map, its emission times that texel is added, and is not in the glow. */
typedef struct r3d_paint {
    const char *name;      /* the material's; never NULL, and not escaped for any format */
    r3d_color color, glow; /* for batches whose vertices carry none of their own */
    float opacity;
    r3d_alpha alpha;
    /* Of the colour map. Without R3D_CAN_MATERIAL, NULL exactly when the batch has no R3D_U and
     * R3D_V. */
    const r3d_image *image;
    bool clamp;
    /* Hidden-line faces on a see-through background: colour and opacity replace what was drawn.
     * Only sent to a backend with R3D_CAN_ERASE. */
    bool erases;
    float width; /* pixels: of lines, which have square caps, and of points, which are squares */
    /* For batches with normals, which the backend lights by the equation of r3d_material, with
     * `color` as the diffuse colour and `glow` as the emission. */
    r3d_color ambient, specular;
    float shininess; /* 0 if there is no highlight */
    /* Never NULL. The scene's material, less the maps that this batch does not use. Each of the
     * rest has no defaults left, and its transform leads from the batch's UV set to the image, with
     * (0, 0) at the top left. Where all maps of a set agree, the vertices are transformed instead.
     * `alpha_cutoff` is 0 unless the coverage is to be compared with it. It is physical only with
     * R3D_CAN_PHYSICAL, and then its colours, the paint's and the vertices' are linear. Otherwise
     * its field `physical` holds anything. */
    const r3d_material *material;
    /* Set only with a normal map: the faces are seen from behind, so its slopes are reversed. */
    bool is_back;
    /* Its lines come in order along polylines: one that starts where the last ended goes on from
     * it. A backend may join them, or draw each alone. */
    bool joins;
    /* Its depths are far above those of every paint that is not on top. A depth buffer of fixed
     * point has to give each of the two kinds a part of its range. */
    bool on_top;
    /* Only with R3D_CAN_DASH; else 0. From its start, each polyline is drawn for so many pixels and
     * left out for as many, over and over. Each dash has caps. */
    float dash;
} r3d_paint;

typedef enum r3d_attribute {
    R3D_X, /* pixels, in steps of 1/256, from 0 to the target's width and height */
    R3D_Y,
    /* Above 0, greater is nearer, and affine on screen. In perspective it is proportional to
     * 1 / distance, so it is also the weight for perspective-correct interpolation. */
    R3D_DEPTH,
    R3D_RED, /* in place of the paint's color; not yet clamped */
    R3D_GREEN,
    R3D_BLUE,
    R3D_GLOW_RED, /* in place of the paint's glow */
    R3D_GLOW_GREEN,
    R3D_GLOW_BLUE,
    R3D_U,        /* 0 to 1 across the image */
    R3D_V,        /* 0 to 1 down the image */
    R3D_NORMAL_X, /* in the camera's frame, on the side that is seen */
    R3D_NORMAL_Y,
    R3D_NORMAL_Z,
    R3D_OPACITY, /* multiplies the paint's. Only with R3D_CAN_MATERIAL */
    R3D_U2,      /* the second UV set; likewise */
    R3D_V2,
    R3D_TANGENT_X, /* towards rising u, in the camera's frame. Only with R3D_CAN_TANGENTS */
    R3D_TANGENT_Y,
    R3D_TANGENT_Z,
    R3D_TANGENT_W, /* 1 or -1: cross(normal, tangent) times this is towards rising v */
    R3D_ATTRIBUTE_COUNT
} r3d_attribute;

/* Sets of attributes. */
enum {
    R3D_HAS_POSITION = 7 << R3D_X,
    R3D_HAS_COLOR = 7 << R3D_RED,
    R3D_HAS_GLOW = 7 << R3D_GLOW_RED,
    R3D_HAS_UV = 3 << R3D_U,
    R3D_HAS_NORMAL = 7 << R3D_NORMAL_X,
    R3D_HAS_OPACITY = 1 << R3D_OPACITY,
    R3D_HAS_UV2 = 3 << R3D_U2,
    R3D_HAS_TANGENT = 15 << R3D_TANGENT_X
};

#define R3D_BATCH_VERTICES 64
#define R3D_BATCH_PRIMITIVES 128

/* Indexed primitives with one paint. Triangles run clockwise on screen and have an area. For
 * vector code, `vertices` and `primitives` may each be read 256 bytes past their ends. */
typedef struct r3d_batch {
    const r3d_paint *paint;
    /* One row for each attribute that is present, in the order of r3d_attribute, `stride` floats
     * apart. Vertices that no primitive uses hold anything. */
    const float *vertices;
    const uint32_t *primitives;        /* a vertex index in each of the low `kind` bytes */
    uint32_t attributes;               /* R3D_HAS_... */
    uint8_t kind;                      /* r3d_primitive */
    uint8_t count;                     /* primitives: 1 to R3D_BATCH_PRIMITIVES */
    uint8_t stride;                    /* above every index; at most R3D_BATCH_VERTICES */
    uint16_t left, top, right, bottom; /* pixels; the vertices in use lie within or on these */
    float nearest; /* no vertex in use has a greater depth; 0 if that is not known */
    /* Only with R3D_CAN_FACE_COLORS, and then in place of the rows of R3D_HAS_COLOR: red, green,
     * blue and an unused float for each triangle. Else NULL. */
    const float *face_colors;
} r3d_batch;

/* A light in the camera's frame, where the eye is at the origin and looks down -z. */
typedef struct r3d_view_light {
    float vector[3]; /* unit direction towards the light, or its position */
    bool is_point;
    r3d_color color;
} r3d_view_light;

/* What a backend needs to light pixels, and to turn depths into distances. */
typedef struct r3d_view {
    bool perspective;
    /* distance = depth_scale / depth in perspective, else depth_offset - depth * depth_scale. */
    float depth_scale, depth_offset;
    /* The point at pixel position (x, y) lies (x - width / 2) * pixel_size to the right and
     * (height / 2 - y) * pixel_size up, both times its distance in perspective. */
    float pixel_size;
    r3d_color ambient;
    uint32_t light_count;
    r3d_view_light lights[R3D_MAX_LIGHTS];
    r3d_color behind_glass; /* what it is taken to tint: the background, as a display value */
    const struct r3d_studio *studio; /* see R3D_CAN_STUDIO; NULL if the scene needs none */
} r3d_view;

typedef struct r3d_draw_list {
    const r3d_batch *batches; /* to be drawn in this order */
    uint32_t batch_count;
    /* If set, a sample is drawn when its depth plus the triangle's r3d_depth_tolerance is at least
     * the depth there. Blended paints come last and write no depth; they run back to front unless
     * the target has R3D_CAN_SORT. */
    bool depth_test;
    uint32_t top, bottom; /* the rows to draw: all of them, unless the target has R3D_CAN_BAND */
    r3d_view view;
} r3d_draw_list;

/* Snapping to 1/256 pixel and rounding move a triangle's depths by less than this. Faces that are
 * closer than that count as coplanar, and the later one in the list shows. `slope` is
 * |d depth / dx| + |d depth / dy|; `nearest` and `farthest` are its corners' depths. */
#define R3D_TOLERANCE_PER_SLOPE (1.0f / 192)
#define R3D_TOLERANCE_PER_DEPTH (1.0f / 1048576)
float r3d_depth_tolerance(float slope, float nearest, float farthest);

/* How much the depth changes over one pixel of a face that slopes at 45 degrees. */
float r3d_depth_per_pixel(const r3d_view *view, float depth);

/* How little a triangle's plane says of the surface beyond it, per pixel: the triangle may be one
 * of many small ones on a curve, or a sliver that snapping has tilted. `area` is in pixels, and
 * `longest` is the most of |dx| + |dy| over its edges. */
float r3d_triangle_fineness(float area, float longest);

/* For R3D_CAN_HIDE_LINES: a triangle hides a line or point where its plane, carried from the sample
 * to the centre line, is nearer by more than this and both tolerances. `reach` is half the line's
 * width. It is 0 unless the triangle is fine for that reach. */
float r3d_line_leeway(float slope, float per_pixel, float reach, float fineness);

/* ---- Reading a batch ---- */

typedef struct r3d_vertex {
    float at[R3D_ATTRIBUTE_COUNT];
} r3d_vertex;

/* One corner of one primitive. Colour and glow that the batch lacks come from its paint, its
 * opacity is 1, and other missing attributes are 0. */
static inline void r3d_batch_read(const r3d_batch *batch, uint32_t primitive, uint32_t corner,
                                  r3d_vertex *vertex) {
    r3d_color color = batch->paint->color;
    if (batch->face_colors) {
        color.r = batch->face_colors[4 * (size_t)primitive];
        color.g = batch->face_colors[4 * (size_t)primitive + 1];
        color.b = batch->face_colors[4 * (size_t)primitive + 2];
    }
    const r3d_color glow = batch->paint->glow;
    const r3d_vertex missing = {
        {0, 0, 0, color.r, color.g, color.b, glow.r, glow.g, glow.b, 0, 0, 0, 0, 0, 1}};
    size_t at = batch->primitives[primitive] >> 8 * corner & 255;
    *vertex = missing;
    for (uint32_t i = 0; batch->attributes >> i; i++) {
        if (batch->attributes >> i & 1) {
            vertex->at[i] = batch->vertices[at];
            at += batch->stride;
        }
    }
}

static inline r3d_vertex r3d_batch_vertex(const r3d_batch *batch, uint32_t primitive,
                                          uint32_t corner) {
    r3d_vertex vertex;
    r3d_batch_read(batch, primitive, corner, &vertex);
    return vertex;
}

/* All corners of one primitive. A point or a line repeats its last. */
static inline void r3d_batch_corners(const r3d_batch *batch, uint32_t primitive,
                                     r3d_vertex corners[3]) {
    for (uint32_t i = 0; i < 3; i++)
        r3d_batch_read(batch, primitive, i < batch->kind ? i : batch->kind - 1u, &corners[i]);
}

/* 0..1 to 0..255, clamped and rounded. */
static inline uint8_t r3d_color_byte(float value) {
    return (uint8_t)(value >= 1 ? 255 : value > 0 ? value * 255 + 0.5f : 0);
}

/* All that a backend with no capabilities needs. */
typedef struct r3d_triangle {
    float x[3], y[3];
    uint8_t r, g, b, a; /* not premultiplied */
} r3d_triangle;

static inline r3d_triangle r3d_batch_triangle(const r3d_batch *batch, uint32_t primitive) {
    const r3d_vertex a = r3d_batch_vertex(batch, primitive, 0);
    const r3d_vertex b = r3d_batch_vertex(batch, primitive, 1);
    const r3d_vertex c = r3d_batch_vertex(batch, primitive, 2);
    const r3d_triangle triangle = {
        {a.at[R3D_X], b.at[R3D_X], c.at[R3D_X]}, {a.at[R3D_Y], b.at[R3D_Y], c.at[R3D_Y]},
        r3d_color_byte(a.at[R3D_RED]),           r3d_color_byte(a.at[R3D_GREEN]),
        r3d_color_byte(a.at[R3D_BLUE]),          r3d_color_byte(batch->paint->opacity)};
    return triangle;
}

/* ---- The vtable ---- */

/* What a backend can do. The core makes up for the rest. */
enum {
    R3D_CAN_DEPTH = 1 << 0,       /* test depths; else the list comes back to front */
    R3D_CAN_SMOOTH = 1 << 1,      /* interpolate colours; else a primitive's corners have one */
    R3D_CAN_TEXTURE = 1 << 2,     /* sample images; else texels arrive as colours */
    R3D_CAN_PERSPECTIVE = 1 << 3, /* interpolate in perspective; else triangles are subdivided */
    R3D_CAN_LIGHT = 1 << 4,       /* light pixels (needs the three above); else vertices are lit */
    R3D_CAN_LINES = 1 << 5,       /* draw lines and points; else they arrive as triangles */
    R3D_CAN_ERASE = 1 << 6,       /* see r3d_paint; else such faces take the background's colour */
    R3D_CAN_BAND = 1 << 7,        /* take a large frame as several lists, each for a band of rows */
    R3D_CAN_SUBPIXEL = 1 << 8, /* place corners to 1/256 pixel; else barely hidden faces are kept */
    /* Under a depth test, blend each sample's fragments in depth order; else they come ordered. */
    R3D_CAN_SORT = 1 << 9,
    /* With R3D_CAN_TEXTURE: sample all maps of a paint's material, with any wrap, filter and
     * cutoff, and interpolate R3D_OPACITY; else what needs that arrives as small primitives of one
     * colour and opacity, and normal maps are left out. */
    R3D_CAN_MATERIAL = 1 << 10,
    /* With R3D_CAN_DEPTH and R3D_CAN_LINES: test lines and points by r3d_line_leeway, and take
     * those whose centres are off the target; else they are pulled towards the eye. */
    R3D_CAN_HIDE_LINES = 1 << 11,
    /* Take a mesh's tangents beside its normal maps; else they are left out. */
    R3D_CAN_TANGENTS = 1 << 12,
    /* Shade triangles that have maps as if with R3D_CAN_SMOOTH, _TEXTURE, _PERSPECTIVE, _LIGHT,
     * _MATERIAL, _TANGENTS, _PHYSICAL and _STUDIO; those flags then say only what it can do with
     * the other primitives. */
    R3D_CAN_SHADE_MAPS = 1 << 13,
    /* Take a batch's face_colors; else flat shading gives each triangle vertices of its own. */
    R3D_CAN_FACE_COLORS = 1 << 14,
    /* With R3D_CAN_LIGHT and R3D_CAN_MATERIAL: shade pixels by the physical equation; else the core
     * lights the vertices, and the paint is classic. */
    R3D_CAN_PHYSICAL = 1 << 15,
    /* Draw the ground from the view's `studio`, and with R3D_CAN_LIGHT take the environment,
     * shadows and occlusion from it. Only r3d's own backends can read it. Else the core lights the
     * vertices, and the ground is a grid of translucent triangles. */
    R3D_CAN_STUDIO = 1 << 16,
    /* With R3D_CAN_LINES: take a paint's `dash`; else each dash is a line of its own. */
    R3D_CAN_DASH = 1 << 17,
    /* As R3D_CAN_STUDIO, but only for the environment of a scene with no shadows or occlusion. */
    R3D_CAN_ENVIRONMENT = 1 << 18
};

#define R3D_MAX_TARGET_SIZE 16384
#define R3D_BAND_ROWS 64 /* bands begin at multiples of this, or of the target's `band_rows` */

/* Where a pixel's four samples lie, in eighths of a pixel from its top left corner. */
#define R3D_SAMPLES_X                                                                              \
    { 3, 7, 1, 5 }
#define R3D_SAMPLES_Y                                                                              \
    { 1, 3, 5, 7 }

typedef struct r3d_target {
    uint32_t width, height; /* pixels. If either is 0, nothing is drawn and that is no error */
    uint32_t can;           /* R3D_CAN_... */
    /* 1 if the backend samples exactly at pixel centres, 4 if at R3D_SAMPLES_X and _Y: the core
     * may then leave out triangles that cover no sample. 0 keeps them all. */
    uint32_t samples;
    /* For supersampling: so many of these pixels, each way, become one of the picture's. The core
     * makes lines and points that much wider. Default: 1 */
    uint32_t scale;
    /* With R3D_CAN_BAND: the rows of each list, which then takes less memory. A frame that must be
     * ordered or traced still comes whole. Default: as many as fit in 64 MB. */
    uint32_t band_rows;
} r3d_target;

/* The renderer's threads. */
typedef struct r3d_jobs r3d_jobs;

uint32_t r3d_jobs_worker_count(const r3d_jobs *jobs);
/* Calls job(context, index, worker) for each index below `count`, and returns when all are done.
 * No two calls that run at once have the same `worker`. A job must not call this. */
void r3d_jobs_run(r3d_jobs *jobs, uint32_t count,
                  void (*job)(void *context, uint32_t index, uint32_t worker), void *context);

/* Valid from `begin` until `end` returns, as are the draw lists. */
typedef struct r3d_frame {
    r3d_color background;
    float background_opacity;
    r3d_jobs *jobs;
    r3d_simd simd; /* the renderer's; never R3D_SIMD_AUTO */
} r3d_frame;

/* The one struct to swap. Calls come on the thread that called r3d_render, with an `error` that
 * is never NULL. */
typedef struct r3d_backend {
    /* Starts a frame and fills in `target`, which is zeroed. The background is the backend's to
     * paint, here or in `draw`. */
    r3d_status (*begin)(void *user, const r3d_frame *frame, r3d_target *target, r3d_error *error);
    /* Called once for a target that has pixels, or once per band; the list may be empty. */
    r3d_status (*draw)(void *user, const r3d_draw_list *list, r3d_error *error);
    /* Follows every good `begin`. `complete` is false if the frame failed on the way. */
    r3d_status (*end)(void *user, bool complete, r3d_error *error);
    void (*destroy)(void *user); /* optional */
    void *user;
} r3d_backend;

/* Calls `destroy`, if there is one. Accepts NULL. */
void r3d_backend_destroy(r3d_backend *backend);

#ifdef __cplusplus
}
#endif
#endif
