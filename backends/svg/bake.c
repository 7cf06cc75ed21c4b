#include "bake.h"

#include "bitmap.h"
#include "image/map.h"
#include "image/png_encoder.h"
#include "image/rows.h"
#include "raster/rectangle.h"

enum {
    /* Viewers blend a pattern's opposite sides, and librsvg drops one that is under a pixel. */
    MARGIN = 2,
    LEAST_PATTERN = 16,
    ONE_SAMPLE = 64, /* of four, as an alpha */
    /* In levels. Fewer colours make a smaller PNG. */
    FINE_STEP = 3,
    COARSE_STEP = 15,
    /* libxml2 refuses an attribute of over 10,000,000 bytes. */
    MOST_PNG_BYTES = 6 << 20
};

/* A patch gets one colour if it is at most so many pixels across, and its contrast is no more. */
static const struct {
    float size;
    uint32_t contrast;
} one_color_limits[] = {{2, 255}, {8, 16}, {INFINITY, 3}};

/* ---- Shading ---- */

/* Where the rasterizer's tiles go. */
typedef struct tile_sink {
    r3d_svg_bitmap *bitmap;
    int32_t left, top;
} tile_sink;

static void copy_tile(void *user, const r3d_tile *tile, bool empty) {
    const tile_sink *sink = user;
    r3d_svg_bitmap *bitmap = sink->bitmap;
    for (uint32_t y = 0; !empty && y < tile->height; y++) {
        const uint32_t row = tile->y + y - (uint32_t)sink->top;
        for (uint32_t x = 0; row < bitmap->height && x < tile->width; x++) {
            const uint32_t column = tile->x + x - (uint32_t)sink->left;
            if (column < bitmap->width)
                bitmap->pixels[(size_t)row * bitmap->width + column] =
                    tile->colors[address_of(x, y)];
        }
    }
}

static bool rasterize(r3d_baker *baker, const r3d_batch *batches, uint32_t count,
                      const r3d_baked *place, r3d_svg_bitmap *bitmap) {
    r3d_raster_pass pass = baker->pass;
    r3d_draw_list list = *pass.list;
    const uint32_t bottom = (uint32_t)place->top + place->height;
    list.batches = batches;
    list.batch_count = count;
    list.top = place->top > 0 ? (uint32_t)place->top / R3D_BAND_ROWS * R3D_BAND_ROWS : 0;
    list.bottom = bottom < pass.height ? bottom : pass.height;
    pass.list = &list;
    pass.samples = 4;
    return r3d_bitmap_make(bitmap, &baker->arena, place->width, place->height) &&
           r3d_rasterize(&baker->rasterizer, &pass, copy_tile,
                         &(tile_sink){bitmap, place->left, place->top});
}

/* Makes a pixel that the faces partly cover look as if they covered all of it. */
static void undo_coverage(r3d_svg_bitmap *bitmap, const uint32_t *coverage) {
    for (size_t i = 0; i < (size_t)bitmap->width * bitmap->height; i++) {
        const uint32_t covered = coverage[i] >> 24, color = bitmap->pixels[i];
        bitmap->known[i] = (uint8_t)covered;
        if (covered == 0 || covered == 255)
            continue;
        bitmap->pixels[i] = 0;
        for (uint32_t shift = 0; shift < 32; shift += 8) {
            const uint32_t value = ((color >> shift & 255) * 255 + covered / 2) / covered;
            bitmap->pixels[i] |= (value < 255 ? value : 255) << shift;
        }
    }
}

static bool shade_faces(r3d_baker *baker, const r3d_batch *batches, uint32_t count,
                        const r3d_baked *place, r3d_svg_bitmap *bitmap) {
    static const r3d_paint opaque = {.name = "", .opacity = 1, .material = &r3d_empty_material};
    if (!rasterize(baker, batches, count, place, bitmap))
        return false;
    r3d_svg_bitmap coverage = *bitmap;
    if (batches->paint->alpha != R3D_ALPHA_OPAQUE) {
        r3d_batch *plain = r3d_arena_alloc(&baker->arena, count, sizeof *plain);
        for (uint32_t i = 0; plain && i < count; i++) {
            plain[i] = batches[i];
            plain[i].paint = &opaque;
            plain[i].attributes = R3D_HAS_POSITION;
        }
        if (!plain || !rasterize(baker, plain, count, place, &coverage))
            return false;
    }
    undo_coverage(bitmap, coverage.pixels);
    return true;
}

/* ---- Slivers ---- */

static uint32_t longest_side(const r3d_patch_face *face) {
    uint32_t longest = 0;
    for (uint32_t k = 1; k < 3; k++)
        longest = r3d_side_length(face, k) > r3d_side_length(face, longest) ? k : longest;
    return longest;
}

static double double_area(const float x[3], const float y[3]) {
    return (double)(x[1] - x[0]) * (y[2] - y[0]) - (double)(x[2] - x[0]) * (y[1] - y[0]);
}

/* Whether it may go on for longer than R3D_FILTER_REACH without covering a sample. */
static bool is_sliver(const r3d_patch_face *face) {
    const double length = r3d_side_length(face, longest_side(face));
    return length > R3D_FILTER_REACH &&
           length * length > 4 * R3D_FILTER_REACH * double_area(face->x, face->y);
}

typedef struct stroke_room {
    float rows[R3D_ATTRIBUTE_COUNT][4];
    uint32_t words[2];
} stroke_room;

/* A stroke along the face's longest side, as a batch of triangles. */
static r3d_batch widen(const r3d_baker *baker, const r3d_patch_face *face, stroke_room *room) {
    r3d_batch batch = baker->pass.list->batches[face->place.batch];
    const uint32_t side = longest_side(face), size[2] = {baker->pass.width, baker->pass.height};
    r3d_vertex ends[3], corners[4];
    r3d_batch_corners(&batch, face->place.primitive, ends);
    r3d_stroke_corners(&ends[side], &ends[r3d_next_corner(side)], 1, corners);
    for (uint32_t k = 0; k < 4; k++) {
        for (uint32_t left = batch.attributes, row = 0; left; left &= left - 1)
            room->rows[row++][k] = corners[k].at[r3d_lowest_bit(left)];
        for (uint32_t axis = R3D_X; axis <= R3D_Y; axis++)
            room->rows[axis][k] =
                roundf(256 * fminf(fmaxf(corners[k].at[axis], 0), (float)size[axis])) / 256;
    }
    const float *x = room->rows[R3D_X], *y = room->rows[R3D_Y];
    batch.count = 0;
    for (uint32_t k = 1; k < 3; k++)
        if (double_area((float[]){x[0], x[k], x[k + 1]}, (float[]){y[0], y[k], y[k + 1]}) > 0)
            room->words[batch.count++] = (k + 1) << 16 | k << 8;
    batch.vertices = room->rows[0];
    batch.primitives = room->words;
    batch.stride = 4;
    batch.left = (uint16_t)fminf(fminf(x[0], x[1]), fminf(x[2], x[3]));
    batch.top = (uint16_t)fminf(fminf(y[0], y[1]), fminf(y[2], y[3]));
    batch.right = (uint16_t)ceilf(fmaxf(fmaxf(x[0], x[1]), fmaxf(x[2], x[3])));
    batch.bottom = (uint16_t)ceilf(fmaxf(fmaxf(y[0], y[1]), fmaxf(y[2], y[3])));
    return batch;
}

/* What falls between the samples still shows when a viewer enlarges the picture; and where a sliver
 * does cover one, its planes are too steep to trust at the pixel's centre. So such pixels are
 * shaded again with the slivers widened, or with all faces if none covered anything. */
static bool shade_slivers(r3d_baker *baker, const r3d_patch *patch, const r3d_baked *place,
                          r3d_svg_bitmap *bitmap) {
    const size_t area = (size_t)bitmap->width * bitmap->height;
    bool is_blank = true;
    for (size_t i = 0; is_blank && i < area; i++)
        is_blank = !bitmap->known[i];
    r3d_batch *batches = r3d_arena_alloc(&baker->arena, patch->face_count, sizeof *batches);
    /* A batch is read past its end, which must not be the bitmap that other threads write. */
    _Static_assert(sizeof(stroke_room) >= 256, "one more is enough");
    stroke_room *rooms = r3d_arena_alloc(&baker->arena, patch->face_count + 1, sizeof *rooms);
    if (!batches || !rooms)
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < patch->face_count; i++) {
        if (is_blank || is_sliver(&patch->faces[i])) {
            batches[count] = widen(baker, &patch->faces[i], &rooms[count]);
            count += batches[count].count > 0;
        }
    }
    r3d_svg_bitmap wide;
    if (count && !shade_faces(baker, batches, count, place, &wide))
        return false;
    for (size_t i = 0; count && i < area; i++) {
        if (wide.known[i] && bitmap->known[i] <= ONE_SAMPLE) {
            bitmap->pixels[i] = wide.pixels[i];
            bitmap->known[i] = wide.known[i];
        }
    }
    return true;
}

/* ---- Encoding ---- */

static r3d_memory_image image_of(uint32_t *pixels, uint32_t width, uint32_t height) {
    return (r3d_memory_image){
        width, height, R3D_RGBA8, pixels, (ptrdiff_t)width * 4, .premultiplied = true};
}

/* With no `bytes`, it only counts. */
typedef struct png_file {
    uint8_t *bytes;
    size_t size;
} png_file;

static bool append(void *user, const void *bytes, size_t size) {
    png_file *file = user;
    if (file->bytes)
        memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
    return true;
}

/* Returns the size of the file, or 0 if memory ran out. */
static size_t compress(r3d_baker *baker, r3d_svg_bitmap *bitmap, uint32_t step, r3d_png *png) {
    r3d_bitmap_quantize(bitmap, step);
    const r3d_memory_image image = image_of(bitmap->pixels, bitmap->width, bitmap->height);
    png_file file = {NULL, 0};
    if (r3d_png_encode(png, &baker->arena, &image))
        r3d_png_write(png, append, &file);
    return file.size;
}

static bool encode(r3d_baker *baker, r3d_svg_bitmap bitmap, r3d_baked *baked) {
    r3d_png png;
    uint32_t step = FINE_STEP;
    size_t size = compress(baker, &bitmap, step, &png);
    /* A byte a pixel means grain, in which coarse steps make no bands. */
    if (baker->saves_bytes && size > (size_t)bitmap.width * bitmap.height) {
        step = COARSE_STEP;
        size = compress(baker, &bitmap, step, &png);
    }
    baked->wanted_size = size;
    while (size > MOST_PNG_BYTES)
        size = r3d_bitmap_halve(&bitmap, &baker->arena) ? compress(baker, &bitmap, step, &png) : 0;
    png_file file = {size ? r3d_arena_alloc(&baker->results, size, 1) : NULL, 0};
    if (!file.bytes)
        return false;
    r3d_png_write(&png, append, &file);
    baked->png = (r3d_bytes){file.bytes, file.size};
    baked->width = bitmap.width * bitmap.shrink;
    baked->height = bitmap.height * bitmap.shrink;
    return true;
}

static uint32_t straight_color(uint32_t premultiplied) {
    uint8_t bytes[5];
    const r3d_memory_image image = image_of(&premultiplied, 1, 1);
    r3d_row_load(&image, 0, 4, bytes);
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static bool is_one_color(r3d_screen_box box, uint32_t contrast) {
    const float size = fmaxf(box.right - box.left, box.bottom - box.top);
    for (size_t i = 0; i < sizeof one_color_limits / sizeof *one_color_limits; i++)
        if (size <= one_color_limits[i].size && contrast <= one_color_limits[i].contrast)
            return true;
    return false;
}

static uint32_t pattern_side(float low, float high) {
    const uint32_t side = (uint32_t)high - (uint32_t)low + 1 + 2 * MARGIN;
    return side > LEAST_PATTERN ? side : LEAST_PATTERN;
}

bool r3d_bake_patch(r3d_baker *baker, const r3d_patch *patch, r3d_baked *baked) {
    const r3d_screen_box box = patch->box;
    r3d_arena_reset(&baker->arena);
    *baked = (r3d_baked){.left = (int32_t)box.left - MARGIN,
                         .top = (int32_t)box.top - MARGIN,
                         .width = pattern_side(box.left, box.right),
                         .height = pattern_side(box.top, box.bottom)};
    r3d_svg_bitmap bitmap;
    if (!shade_faces(baker, patch->batches, patch->batch_count, baked, &bitmap) ||
        !shade_slivers(baker, patch, baked, &bitmap))
        return false;
    const r3d_bitmap_summary summary = r3d_bitmap_summarize(&bitmap);
    baked->color = straight_color(summary.mean);
    if (is_one_color(box, summary.contrast))
        return true;
    r3d_bitmap_spread(&bitmap);
    return r3d_bitmap_shrink(&bitmap, &baker->arena, summary.count) && encode(baker, bitmap, baked);
}

bool r3d_bake_batches(r3d_baker *baker, const r3d_batch *batches, uint32_t count,
                      r3d_baked *baked) {
    r3d_arena_reset(&baker->arena);
    *baked = (r3d_baked){.width = baker->pass.width, .height = baker->pass.height};
    r3d_svg_bitmap bitmap;
    if (!rasterize(baker, batches, count, baked, &bitmap))
        return false;
    memset(bitmap.known, 255, (size_t)bitmap.width * bitmap.height);
    return encode(baker, bitmap, baked);
}

void r3d_baker_finish(r3d_baker *baker) {
    r3d_rasterizer_finish(&baker->rasterizer);
    r3d_arena_finish(&baker->arena);
    r3d_arena_finish(&baker->results);
}
