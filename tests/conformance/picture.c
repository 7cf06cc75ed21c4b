#include "conformance/picture.h"

#include "reference/reference.h"

picture picture_blank(uint32_t width, uint32_t height) {
    return (picture){
        .width = width, .height = height, .pixels = must_allocate((size_t)width * height, 4)};
}

r3d_mesh *must_create(const r3d_mesh_desc *desc) {
    r3d_error error;
    r3d_mesh *mesh = r3d_mesh_create(desc, &error);
    if (!mesh)
        fail_msg("%s", error.message);
    reference_record_mesh(mesh, desc);
    return mesh;
}

r3d_texture *must_create_texture(uint32_t width, uint32_t height, const void *pixels) {
    const r3d_texture_desc desc = {.width = width, .height = height, .pixels = pixels};
    r3d_error error;
    r3d_texture *texture = r3d_texture_create(&desc, &error);
    if (!texture)
        fail_msg("%s", error.message);
    reference_record_texture(texture, &desc);
    return texture;
}

void must_render(r3d_renderer *renderer, const r3d_scene *scene, r3d_backend *backend) {
    r3d_error error;
    if (r3d_render(renderer, scene, backend, &error) != R3D_OK)
        fail_msg("%s", error.message);
}

r3d_stats render_once(const r3d_scene *scene, r3d_backend *backend, const r3d_renderer_desc *desc) {
    r3d_error error;
    r3d_renderer *renderer = r3d_renderer_create(desc, &error);
    if (!renderer)
        fail_msg("%s", error.message);
    must_render(renderer, scene, backend);
    const r3d_stats stats = r3d_renderer_stats(renderer);
    r3d_renderer_destroy(renderer);
    return stats;
}

static r3d_status limited_begin(void *user, const r3d_frame *frame, r3d_target *target,
                                r3d_error *error) {
    const limited_backend *self = user;
    const r3d_status status = self->memory->begin(self->memory->user, frame, target, error);
    target->can &= ~self->lacking;
    return status;
}

static r3d_status limited_draw(void *user, const r3d_draw_list *list, r3d_error *error) {
    const limited_backend *self = user;
    for (uint32_t i = 0; i < list->batch_count; i++)
        assert_false(list->batches[i].paint->material->mask_map.texture &&
                     self->lacking & R3D_CAN_MATERIAL);
    return self->memory->draw(self->memory->user, list, error);
}

static r3d_status limited_end(void *user, bool complete, r3d_error *error) {
    const limited_backend *self = user;
    return self->memory->end(self->memory->user, complete, error);
}

static void limited_destroy(void *user) {
    limited_backend *self = user;
    r3d_backend_destroy(self->memory);
    free(self);
}

limited_backend *limited_backend_create(r3d_memory_desc target, uint32_t lacking) {
    r3d_error error;
    limited_backend *self = must_allocate(1, sizeof *self);
    *self = (limited_backend){{limited_begin, limited_draw, limited_end, limited_destroy, self},
                              r3d_memory_backend(&target, &error),
                              lacking};
    if (!self->memory)
        fail_msg("%s", error.message);
    return self;
}

picture draw_lacking(const r3d_scene *scene, r3d_memory_desc target, const r3d_renderer_desc *desc,
                     uint32_t lacking) {
    picture image = picture_blank(target.width, target.height);
    target.pixels = image.pixels;
    r3d_backend *backend = &limited_backend_create(target, lacking)->backend;
    image.stats = render_once(scene, backend, desc);
    r3d_backend_destroy(backend);
    return image;
}

picture draw_with(const r3d_scene *scene, r3d_memory_desc target, const r3d_renderer_desc *desc) {
    return draw_lacking(scene, target, desc, 0);
}

picture draw(const r3d_scene *scene, uint32_t width, uint32_t height) {
    return draw_with(scene, (r3d_memory_desc){.width = width, .height = height, .samples = 1},
                     NULL);
}

picture draw_in_order(r3d_scene scene, r3d_order order, uint32_t width, uint32_t height) {
    scene.order = order;
    return draw(&scene, width, height);
}

static void name_lights(r3d_scene *scene) {
    if (scene->light_count)
        return;
    scene->lights = r3d_default_lights();
    scene->light_count = R3D_DEFAULT_LIGHT_COUNT;
}

picture draw_reference(r3d_scene scene, uint32_t width, uint32_t height, uint32_t samples) {
    const picture image = picture_blank(width, height);
    name_lights(&scene);
    reference_render(&scene, (reference_target){width, height, samples, image.pixels});
    return image;
}

static bool is_close(const uint8_t *a, const uint8_t *b, int channels, int levels) {
    for (int c = 0; c < channels; c++)
        if (abs(a[c] - b[c]) > levels)
            return false;
    return true;
}

static bool has_nearby(picture image, int x, int y, const uint8_t *color, tolerance allowed) {
    for (int row = y - allowed.reach; row <= y + allowed.reach; row++)
        for (int column = x - allowed.reach; column <= x + allowed.reach; column++)
            if ((uint32_t)column < image.width && (uint32_t)row < image.height &&
                is_close(pixel_at(image, (uint32_t)column, (uint32_t)row), color, 4,
                         allowed.levels))
                return true;
    return false;
}

static size_t count_wrong(picture a, picture b, tolerance allowed) {
    size_t wrong = 0;
    for (uint32_t y = 0; y < a.height; y++)
        for (uint32_t x = 0; x < a.width; x++)
            wrong += !is_close(pixel_at(a, x, y), pixel_at(b, x, y), 4, allowed.levels) &&
                     (!has_nearby(b, (int)x, (int)y, pixel_at(a, x, y), allowed) ||
                      !has_nearby(a, (int)x, (int)y, pixel_at(b, x, y), allowed));
    return wrong;
}

double picture_wrong_share(picture a, picture b, tolerance allowed) {
    return (double)count_wrong(a, b, allowed) / a.width / a.height;
}

size_t differing(picture a, picture b, int levels) {
    const size_t count = count_wrong(a, b, (tolerance){.levels = levels});
    free(a.pixels);
    free(b.pixels);
    return count;
}

static void save(picture image, const char *name, const char *role) {
    char path[256];
    snprintf(path, sizeof path, "%s-%s.ppm", name, role);
    FILE *file = fopen(path, "wb");
    if (!file)
        return;
    fprintf(file, "P6\n%u %u\n255\n", (unsigned)image.width, (unsigned)image.height);
    for (size_t i = 0; i < (size_t)image.width * image.height; i++)
        fwrite(image.pixels + 4 * i, 1, 3, file);
    fclose(file);
}

void assert_pictures_match(picture actual, picture expected, tolerance allowed, const char *name) {
    const double share = picture_wrong_share(actual, expected, allowed);
    if (share > allowed.share) {
        save(actual, name, "actual");
        save(expected, name, "expected");
    }
    free(actual.pixels);
    free(expected.pixels);
    if (share > allowed.share)
        fail_msg("%s: %.3f%% of the pixels are wrong, and %.3f%% may be", name, 100 * share,
                 100 * allowed.share);
}

void assert_rules_allow(r3d_scene scene, uint32_t samples, picture actual, picture expected,
                        double error, tolerance allowed, const char *name) {
    const reference_target target = {expected.width, expected.height, samples, expected.pixels};
    /* Samples are rounded before their mean is. */
    error += samples > 1 && error > 0 ? 0.5 : 0;
    name_lights(&scene);
    reference_approach(&scene, target, actual.pixels, allowed.levels,
                       fmax(0, error - allowed.levels));
    assert_pictures_match(actual, expected, allowed, name);
}

size_t assert_follows_reference(const r3d_scene *scene, uint32_t width, uint32_t height,
                                double error, const char *name) {
    size_t lit = 0;
    for (uint32_t samples = 1; samples <= 4; samples += 3) {
        const r3d_memory_desc target = {width, height, .samples = samples, .premultiplied = true};
        const picture actual = draw_with(scene, target, NULL),
                      expected = draw_reference(*scene, width, height, samples);
        lit = lit_pixels(expected);
        assert_rules_allow(*scene, samples, actual, expected, error, (tolerance){0}, name);
    }
    return lit;
}

uint32_t picture_count(picture image, uint32_t left, uint32_t top, uint32_t right, uint32_t bottom,
                       uint32_t rgb, int levels) {
    const uint8_t color[3] = {(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb};
    uint32_t count = 0;
    for (uint32_t y = top; y < bottom; y++)
        for (uint32_t x = left; x < right; x++)
            count += is_close(pixel_at(image, x, y), color, 3, levels);
    return count;
}

size_t lit_pixels(picture p) {
    return (size_t)p.width * p.height - picture_count(p, 0, 0, p.width, p.height, 0, 0);
}

void check_pixel(const uint8_t *pixel, double r, double g, double b, double levels,
                 const char *file, int line) {
    const double wanted[3] = {r, g, b};
    for (int i = 0; i < 3; i++)
        check_near(pixel[i], 255 * fmin(wanted[i], 1), levels + 0.501, file, line);
}
