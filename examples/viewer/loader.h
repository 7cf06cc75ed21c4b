/* Loads a model on a thread of its own, so that the window goes on answering. */
#ifndef VIEWER_LOADER_H
#define VIEWER_LOADER_H

#include <r3d/r3d.h>

typedef struct loader loader;

/* What the options point to must outlive the loader. Returns NULL on failure. */
loader *loader_start(const char *path, const r3d_load_options *options, r3d_error *error);
int loader_percent(loader *l);
bool loader_is_done(loader *l);
/* Asks it to stop soon, without waiting. */
void loader_cancel(loader *l);
/* Waits for the end, frees the loader and hands over the mesh, or NULL with an error. */
r3d_mesh *loader_finish(loader *l, r3d_error *error);

#endif
