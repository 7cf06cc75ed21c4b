/* The scenes of scenes.tsv and wide.tsv, and timing several ways of drawing by turns. */
#ifndef BENCH_SCENES_H
#define BENCH_SCENES_H

#include "peer.h"
#include "programs/flags.h"
#include "programs/model_scene.h"

typedef struct settings {
    const char *folder; /* holds the two tables and the OBJ files */
    char *const *flags; /* added to each scene's own, NULL-terminated */
    const char *only;   /* a scene's name, or NULL for all */
} settings;

/* One way of drawing one scene. It must stay where it is. */
typedef struct contender {
    char words[1024];
    program_options options;
    model_scene shown;
    r3d_renderer *renderer;
    r3d_backend *backend;
    bool is_peer;
    double ms; /* the median frame, after race() */
} contender;

r3d_mesh *load_scene(const settings *setup, const char *name);
model read_scene(const settings *setup, const char *name);
/* Sets up with the scene's flags, the command line's, and then `extra`. */
void contender_start(contender *self, const settings *setup, const char *name, const r3d_mesh *mesh,
                     const char *extra);
void contender_finish(contender *self);
void contender_draw(contender *self);
/* Each in turn takes the eye once round the target, several times over. */
void race(contender *all, size_t count);

double now_ms(void);
double median(double *values, size_t count);

/* engineering.c */
void report_engineering(const settings *setup);
/* scale.c */
void report_scale(const settings *setup);
/* processes.c */
void report_processes(const settings *setup, char *self_path, char *render_path);
void draw_peer_thumbnail(const settings *setup, const char *path);

#endif
