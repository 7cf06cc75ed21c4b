/* r3d-view's command line. */
#ifndef VIEWER_FLAGS_H
#define VIEWER_FLAGS_H

#include <r3d/r3d.h>

typedef struct viewer_flags {
    const char *model; /* may be NULL */
    r3d_load_options load;
    r3d_vec3 up; /* zero for each model's own */
} viewer_flags;

/* Returns false, with an exit status, if it has answered with help, the version or a complaint. */
bool flags_read(viewer_flags *flags, int argc, char **argv, int *status);

#endif
