/* Loads a model on a thread of its own, so that the window goes on answering. */
#ifndef VIEW_LOAD_THREAD_H
#define VIEW_LOAD_THREAD_H

#include "programs/options.h"

typedef struct load_thread load_thread;

/* The options must outlive it. Returns NULL on failure. */
load_thread *load_thread_start(const program_options *options, const char *path, r3d_error *error);
int load_thread_percent(load_thread *l);
bool load_thread_is_done(load_thread *l);
/* Asks it to stop soon, without waiting. */
void load_thread_cancel(load_thread *l);
/* Waits for the end, frees `l` and hands over the mesh, or NULL with an error. */
r3d_mesh *load_thread_finish(load_thread *l, r3d_error *error);

#endif
