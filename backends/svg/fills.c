#include "fills.h"

enum {
    /* About what the document takes for each. */
    PATH_BYTES = 32,
    POINT_BYTES = 14,
    PATTERN_BYTES = 240,
    LEAST_BUDGET = 2500000,
    /* Or this many times one image of everything, since merging saves no pixels that show. */
    BUDGET_IN_IMAGES = 2,
    /* A viewer goes through every pixel of every pattern, empty or not. */
    MOST_PICTURES_OF_PIXELS = 64,
    LEAST_PICTURE = 1 << 20
};

/* From the best picture to the smallest file. */
static const struct {
    float detail;     /* for r3d_patch_gather */
    bool saves_bytes; /* for the baker */
} attempts[] = {{2, false}, {2, true}, {16, true}, {INFINITY, true}};

typedef struct fill_maker {
    r3d_baker *baker;
    r3d_patch *patch;
    const r3d_svg_fill *merged; /* made only when the patches pass the least budget */
    bool failed;                /* memory ran out */
} fill_maker;

static uint64_t bytes_of(const r3d_svg_fill *fill) {
    const uint64_t png = fill->baked.wanted_size;
    return PATH_BYTES + (uint64_t)POINT_BYTES * fill->point_count +
           (png ? PATTERN_BYTES + png * 4 / 3 : 0);
}

static r3d_list_place next_textured(const r3d_draw_list *list, r3d_list_place place) {
    while (place.batch < list->batch_count && !r3d_is_textured(&list->batches[place.batch]))
        place.batch++;
    return place;
}

/* One image of all from the first textured face to the last. */
static const r3d_svg_fill *merged_fill(fill_maker *self) {
    if (self->merged)
        return self->merged;
    const r3d_draw_list *list = self->baker->pass.list;
    const uint32_t first = next_textured(list, (r3d_list_place){0, 0}).batch;
    r3d_svg_fill *fill = r3d_arena_zeroed(&self->baker->results, 1, sizeof *fill);
    for (uint32_t i = first; fill && i < list->batch_count; i++)
        if (r3d_is_textured(&list->batches[i]))
            fill->end.batch = i + 1;
    if (fill &&
        r3d_bake_batches(self->baker, list->batches + first, fill->end.batch - first, &fill->baked))
        self->merged = fill;
    self->failed |= !self->merged;
    return self->merged;
}

static r3d_svg_fill *patch_fill(fill_maker *self, r3d_list_place first, float detail) {
    r3d_baker *baker = self->baker;
    r3d_patch *patch = self->patch;
    const r3d_list_place end = r3d_patch_gather(patch, baker->pass.list, first, detail);
    const size_t outline_size = patch->point_count * sizeof *patch->outline;
    r3d_svg_fill *fill = r3d_arena_alloc(&baker->results, 1, sizeof *fill + outline_size);
    if (fill)
        *fill = (r3d_svg_fill){.end = end,
                               .outline = memcpy(fill + 1, patch->outline, outline_size),
                               .point_count = patch->point_count};
    self->failed |= !fill || !r3d_bake_patch(baker, patch, &fill->baked);
    return self->failed ? NULL : fill;
}

static bool is_affordable(fill_maker *self, uint64_t bytes, uint64_t pixels) {
    const uint64_t picture = (uint64_t)self->baker->pass.width * self->baker->pass.height;
    if (pixels / MOST_PICTURES_OF_PIXELS > (picture > LEAST_PICTURE ? picture : LEAST_PICTURE))
        return false;
    return bytes <= LEAST_BUDGET || (self->baker->saves_bytes && merged_fill(self) &&
                                     bytes <= BUDGET_IN_IMAGES * bytes_of(self->merged));
}

/* Returns NULL if they are over the budget. */
static const r3d_svg_fill *patch_fills(fill_maker *self, float detail) {
    const r3d_draw_list *list = self->baker->pass.list;
    r3d_svg_fill *first = NULL, **link = &first;
    uint64_t bytes = 0, pixels = 0;
    for (r3d_list_place place = next_textured(list, (r3d_list_place){0, 0});
         place.batch < list->batch_count;) {
        r3d_svg_fill *fill = patch_fill(self, place, detail);
        if (!fill)
            return NULL;
        bytes += bytes_of(fill);
        pixels += (uint64_t)fill->baked.width * fill->baked.height;
        if (!is_affordable(self, bytes, pixels))
            return NULL;
        *link = fill;
        link = &fill->next;
        place = next_textured(list, fill->end);
    }
    return first;
}

const r3d_svg_fill *r3d_make_fills(r3d_baker *baker) {
    fill_maker self = {.baker = baker,
                       .patch = r3d_arena_alloc(&baker->results, 1, sizeof(r3d_patch))};
    self.failed = !self.patch;
    const r3d_svg_fill *fills = NULL;
    for (size_t i = 0; !fills && !self.failed && i < sizeof attempts / sizeof *attempts; i++) {
        baker->saves_bytes = attempts[i].saves_bytes;
        fills = patch_fills(&self, attempts[i].detail);
    }
    return fills || self.failed ? fills : merged_fill(&self);
}
