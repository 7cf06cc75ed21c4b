#include "conformance/picture.h"

picture picture_blank(uint32_t width, uint32_t height) {
    const picture image = {width, height, calloc((size_t)width * height, 4)};
    if (!image.rgba)
        abort();
    return image;
}

void must_render(r3d_renderer *renderer, const r3d_scene *scene, r3d_backend *backend) {
    r3d_error error;
    if (r3d_render(renderer, scene, backend, &error) != R3D_OK)
        fail_msg("%s", error.message);
}

typedef struct modest {
    const r3d_backend *memory;
    uint32_t lacking;
} modest;

static r3d_status modest_begin(void *user, const r3d_frame *frame, r3d_target *target,
                               r3d_error *error) {
    const modest *self = user;
    const r3d_status status = self->memory->begin(self->memory->user, frame, target, error);
    target->can &= ~self->lacking;
    return status;
}

static r3d_status modest_draw(void *user, const r3d_draw_list *list, r3d_error *error) {
    const modest *self = user;
    for (uint32_t i = 0; i < list->batch_count; i++)
        assert_false(list->batches[i].paint->mask && self->lacking & R3D_CAN_MASK);
    return self->memory->draw(self->memory->user, list, error);
}

static r3d_status modest_end(void *user, bool complete, r3d_error *error) {
    const modest *self = user;
    return self->memory->end(self->memory->user, complete, error);
}

picture picture_draw_with(r3d_renderer *renderer, r3d_scene scene, r3d_memory_desc target,
                          uint32_t lacking) {
    const picture image = picture_blank(target.width, target.height);
    target.pixels = image.rgba;
    r3d_backend *memory = r3d_memory_backend(&target, NULL);
    assert_non_null(memory);
    must_render(
        renderer, &scene,
        &(r3d_backend){modest_begin, modest_draw, modest_end, NULL, &(modest){memory, lacking}});
    r3d_backend_destroy(memory);
    return image;
}

picture picture_draw(r3d_renderer *renderer, r3d_scene scene, r3d_order order, uint32_t width,
                     uint32_t height) {
    scene.order = order;
    return picture_draw_with(renderer, scene,
                             (r3d_memory_desc){.width = width, .height = height, .samples = 1}, 0);
}

static const uint8_t *pixel_at(picture image, uint32_t x, uint32_t y) {
    return image.rgba + 4 * ((size_t)y * image.width + x);
}

static bool is_close(const uint8_t *a, const uint8_t *b, int levels) {
    return abs(a[0] - b[0]) <= levels && abs(a[1] - b[1]) <= levels && abs(a[2] - b[2]) <= levels;
}

static bool has_nearby(picture image, int x, int y, const uint8_t *color, tolerance allowed) {
    for (int row = y - allowed.reach; row <= y + allowed.reach; row++)
        for (int column = x - allowed.reach; column <= x + allowed.reach; column++)
            if ((uint32_t)column < image.width && (uint32_t)row < image.height &&
                is_close(pixel_at(image, (uint32_t)column, (uint32_t)row), color, allowed.levels))
                return true;
    return false;
}

double picture_wrong_share(picture a, picture b, tolerance allowed) {
    uint32_t wrong = 0;
    for (uint32_t y = 0; y < a.height; y++)
        for (uint32_t x = 0; x < a.width; x++)
            wrong += !is_close(pixel_at(a, x, y), pixel_at(b, x, y), allowed.levels) &&
                     (!has_nearby(b, (int)x, (int)y, pixel_at(a, x, y), allowed) ||
                      !has_nearby(a, (int)x, (int)y, pixel_at(b, x, y), allowed));
    return (double)wrong / a.width / a.height;
}

static void save(picture image, const char *name, const char *role) {
    char path[256];
    snprintf(path, sizeof path, "%s-%s.ppm", name, role);
    FILE *file = fopen(path, "wb");
    if (!file)
        return;
    fprintf(file, "P6\n%u %u\n255\n", (unsigned)image.width, (unsigned)image.height);
    for (size_t i = 0; i < (size_t)image.width * image.height; i++)
        fwrite(image.rgba + 4 * i, 1, 3, file);
    fclose(file);
}

void assert_pictures_match(picture actual, picture expected, tolerance allowed, const char *name) {
    const double share = picture_wrong_share(actual, expected, allowed);
    if (share > allowed.share) {
        save(actual, name, "actual");
        save(expected, name, "expected");
    }
    free(actual.rgba);
    free(expected.rgba);
    if (share > allowed.share)
        fail_msg("%s: %.3f%% of the pixels are wrong, and %.3f%% may be", name, 100 * share,
                 100 * allowed.share);
}

uint32_t picture_count(picture image, uint32_t left, uint32_t top, uint32_t right, uint32_t bottom,
                       uint32_t rgb, int levels) {
    const uint8_t color[3] = {(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb};
    uint32_t count = 0;
    for (uint32_t y = top; y < bottom; y++)
        for (uint32_t x = left; x < right; x++)
            count += is_close(pixel_at(image, x, y), color, levels);
    return count;
}
