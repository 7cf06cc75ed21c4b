#include "image/reduce.h"

#include "image/mips.h"

/* The most that one row of the next level is made of. */
enum { ROWS = 3 };
enum { MOST_LEVELS = 15 };
_Static_assert(R3D_MAX_TEXTURE_SIZE == 1 << MOST_LEVELS, "the last level is never spare");

/* A level that is only passed through. */
typedef struct spare_level {
    r3d_mip size;        /* with the place of its rows in `texels` */
    uint32_t held, made; /* its rows that wait, and the next level's that are done */
} spare_level;

struct r3d_reducer {
    const r3d_pixels *reduced;
    uint32_t channels, level_count;
    spare_level levels[MOST_LEVELS];
    r3d_light_tables tables;
    uint32_t texels[];
};

r3d_reducer *r3d_reducer_create(r3d_heap *heap, r3d_pixels *pixels) {
    const uint32_t count = r3d_spare_levels(pixels);
    r3d_reducer *self = r3d_heap_alloc(
        heap, sizeof *self / 4 + (size_t)ROWS * 2 * (pixels->width + count), sizeof(uint32_t));
    if (!self)
        return NULL;
    self->reduced = pixels;
    self->channels = pixels->channels;
    self->level_count = count;
    for (uint32_t i = 0, offset = 0; i < count; i++) {
        self->levels[i] = (spare_level){.size = {pixels->width, pixels->height, offset}};
        offset += ROWS * (pixels->width + 2);
        pixels->width /= 2;
        pixels->height /= 2;
    }
    pixels->channels = 4;
    if (pixels->holds_light)
        r3d_fill_light_tables(&self->tables);
    return self;
}

static uint32_t *room_in(r3d_reducer *self, spare_level *level) {
    return r3d_mip_row(self->texels, &level->size, level->held++);
}

void r3d_reducer_add_row(r3d_reducer *self, const uint8_t *row) {
    const r3d_pixels *reduced = self->reduced;
    spare_level *level = self->levels, *const last = level + self->level_count - 1;
    r3d_pack_texels(room_in(self, level), row, level->size.width, self->channels);
    for (; level <= last && level->held == 2 + level->size.height % 2; level++) {
        const r3d_mip *size = &level->size;
        uint32_t *upper = r3d_mip_row(self->texels, size, 0);
        uint32_t *halved = level < last ? room_in(self, level + 1)
                                        : (uint32_t *)(void *)reduced->bytes +
                                              (size_t)level->made * reduced->width;
        r3d_halve_row(halved, upper, size, level->made++,
                      reduced->holds_light ? &self->tables : NULL);
        /* A third row is also the first of the next three. */
        level->held -= 2;
        if (level->held)
            memcpy(upper, r3d_mip_row(self->texels, size, 2), size->width * sizeof *upper);
    }
}

bool r3d_pixels_reduce(r3d_heap *heap, r3d_pixels *pixels) {
    const r3d_pixels whole = *pixels;
    r3d_reducer *reducer = r3d_reducer_create(heap, pixels);
    if (!reducer)
        return false;
    for (size_t y = 0; y < whole.height; y++)
        r3d_reducer_add_row(reducer, whole.bytes + y * whole.width * whole.channels);
    r3d_heap_free(heap, reducer);
    uint8_t *bytes = r3d_heap_resize(heap, pixels->bytes, r3d_pixels_count(pixels), 4);
    pixels->bytes = bytes ? bytes : pixels->bytes;
    return bytes != NULL;
}
