#include "conformance/trial.h"

int trial_start(void **state) {
    const conformance_subject *subject = *state;
    r3d_renderer *renderer = r3d_renderer_create(&(r3d_renderer_desc){.simd = subject->simd}, NULL);
    conformance_test *f = *state = must_allocate(1, sizeof *f);
    *f = (conformance_test){subject, renderer, NULL, WIDTH, HEIGHT, sketch_start(), sketch_start()};
    return !renderer;
}

void destroy_backend(conformance_test *f) {
    if (f->backend && f->subject->destroy)
        f->subject->destroy(f->subject->user, f->backend);
    else
        r3d_backend_destroy(f->backend);
    f->backend = NULL;
}

int trial_end(void **state) {
    conformance_test *f = *state;
    destroy_backend(f);
    r3d_renderer_destroy(f->renderer);
    sketch_free(f->model);
    sketch_free(f->twin);
    free(f);
    return 0;
}

picture draw_subject(conformance_test *f, r3d_scene scene) {
    if (!f->backend)
        f->backend = f->subject->create(f->subject->user, f->width, f->height);
    assert_non_null(f->backend);
    scene.order = f->subject->order;
    must_render(f->renderer, &scene, f->backend);
    const picture image = picture_blank(f->width, f->height);
    f->subject->read(f->subject->user, f->backend, image.pixels);
    for (size_t i = 0; i < (size_t)f->width * f->height; i++)
        image.pixels[4 * i + 3] = 255;
    return image;
}

/* A copy of the reference's picture, which is drawn once for all of a program's subjects. */
picture reference_picture(const conformance_test *f, r3d_scene scene, const char *what) {
    static struct {
        char key[64];
        picture image;
    } kept[256];
    char key[sizeof kept->key];
    snprintf(key, sizeof key, "%s %u %u %d", what, (unsigned)f->width,
             (unsigned)f->subject->samples, (int)scene.shading);
    size_t i = 0;
    while (kept[i].image.pixels && strcmp(kept[i].key, key) != 0)
        assert_true(++i < COUNT(kept));
    if (!kept[i].image.pixels) {
        kept[i].image = draw_reference(scene, f->width, f->height, f->subject->samples);
        memcpy(kept[i].key, key, sizeof key);
    }
    const picture copy = picture_blank(f->width, f->height);
    memcpy(copy.pixels, kept[i].image.pixels, (size_t)4 * f->width * f->height);
    return copy;
}

void compare_with(conformance_test *f, r3d_scene scene, r3d_scene twin, scene_kind kind,
                  const char *what) {
    const conformance_subject *subject = f->subject;
    tolerance split_lines = subject->lines;
    split_lines.share += 8.0 / WIDTH / HEIGHT;
    const struct {
        tolerance allowed;
        double error;
    } kinds[] = {[PLAIN] = {subject->plain, ERROR_PLAIN},
                 [LINES] = {subject->lines, ERROR_PLAIN},
                 [SPLIT_LINES] = {split_lines, ERROR_PLAIN},
                 [SMOOTH] = {subject->shaded, ERROR_SMOOTH},
                 [PHYSICAL] = {subject->shaded, ERROR_PHYSICAL},
                 [TEXTURED] = {subject->textured, ERROR_TEXTURED},
                 [WRAPPED] = {subject->wrapped, ERROR_TEXTURED},
                 [CUT_OUT] = {subject->textured, ERROR_CUT_OUT},
                 [BLENDED] = {subject->plain, ERROR_BLENDED},
                 [BLENDED_SMOOTH] = {subject->shaded, ERROR_BLENDED},
                 [FADED] = {subject->textured, ERROR_TEXTURED + ERROR_BLENDED}};
    const picture actual = draw_subject(f, scene);
    if (twin.shading == R3D_SHADING_PHONG && !subject->lights_pixels)
        twin.shading = R3D_SHADING_GOURAUD;
    const picture expected = reference_picture(f, twin, what);
    const uint32_t blank = picture_count(expected, 0, 0, f->width, f->height, 0x101010, 0);
    assert_true(blank <= f->width * f->height * 0.97);
    char name[128];
    snprintf(name, sizeof name, "%s-%s", subject->name, what);
    assert_rules_allow(twin, subject->samples, actual, expected, kinds[kind].error,
                       kinds[kind].allowed, name);
}
