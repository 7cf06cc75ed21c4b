/* One test of the conformance suite, on one backend. */
#ifndef TESTS_TRIAL_H
#define TESTS_TRIAL_H

#include "conformance/conformance.h"
#include "conformance/sketch.h"

enum { WIDTH = 240, HEIGHT = 180 };

/* What a scene shows, which picks its tolerance. */
typedef enum scene_kind {
    PLAIN,
    LINES,
    SPLIT_LINES, /* that end at other places than the twin's do, and so have other caps */
    SMOOTH,
    PHYSICAL,
    TEXTURED,
    WRAPPED,
    CUT_OUT,
    BLENDED,
    BLENDED_SMOOTH,
    FADED
} scene_kind;

typedef struct conformance_test {
    const conformance_subject *subject;
    r3d_renderer *renderer;
    r3d_backend *backend;
    uint32_t width, height;
    sketch *model;
    sketch *twin; /* shows the same in ways that the reference knows */
} conformance_test;

#define CLAIM(name, subject)                                                                       \
    cmocka_unit_test_prestate_setup_teardown(name, trial_start, trial_end, subject)
int trial_start(void **state);
int trial_end(void **state);
void destroy_backend(conformance_test *f);

picture draw_subject(conformance_test *f, r3d_scene scene);
picture reference_picture(const conformance_test *f, r3d_scene scene, const char *what);

/* The subject draws `scene`, and the reference `twin`. `what` is a name that no other scene has. */
void compare_with(conformance_test *f, r3d_scene scene, r3d_scene twin, scene_kind kind,
                  const char *what);

static inline void compare(conformance_test *f, r3d_scene scene, scene_kind kind,
                           const char *what) {
    compare_with(f, scene, scene, kind, what);
}

/* The claims about edges, sections, styles and parts. Returns how many failed. */
int run_engineering_claims(conformance_subject *subject);

#endif
