#include "load_thread.h"

#include "common/thread.h"
#include "programs/model.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
typedef LONG shared_int;
static void store(shared_int *cell, int value) { InterlockedExchange(cell, value); }
static int fetch(shared_int *cell) { return InterlockedExchangeAdd(cell, 0); }
#else
typedef _Atomic int shared_int;
static void store(shared_int *cell, int value) { *cell = value; }
static int fetch(shared_int *cell) { return *cell; }
#endif

struct load_thread {
    native_thread *thread;
    shared_int percent, cancelled, done;
    r3d_mesh *mesh;
    r3d_error error;
    const program_options *options;
    char path[];
};

static bool on_progress(void *user, float fraction) {
    load_thread *l = user;
    store(&l->percent, (int)(fraction * 100));
    return !fetch(&l->cancelled);
}

static void load(void *user) {
    load_thread *l = user;
    const r3d_load_options watched = {.progress = on_progress, .progress_user = l};
    l->mesh = model_load(l->options, l->path, watched, &l->error);
    store(&l->done, 1);
}

load_thread *load_thread_start(const program_options *options, const char *path, r3d_error *error) {
    const size_t size = strlen(path) + 1;
    load_thread *l = calloc(1, sizeof *l + size);
    if (l) {
        l->options = options;
        memcpy(l->path, path, size);
        l->thread = thread_start(load, l);
        if (l->thread)
            return l;
    }
    free(l);
    r3d_error_set(error, R3D_ERROR_MEMORY, "cannot start a thread to load %s", path);
    return NULL;
}

int load_thread_percent(load_thread *l) { return fetch(&l->percent); }
bool load_thread_is_done(load_thread *l) { return fetch(&l->done); }
void load_thread_cancel(load_thread *l) { store(&l->cancelled, 1); }

r3d_mesh *load_thread_finish(load_thread *l, r3d_error *error) {
    thread_join(l->thread);
    r3d_mesh *mesh = l->mesh;
    if (mesh && fetch(&l->cancelled)) {
        r3d_mesh_destroy(mesh);
        mesh = NULL;
        r3d_error_set(error, R3D_ERROR_CANCELLED, "loading was cancelled");
    } else if (!mesh && error) {
        *error = l->error;
    }
    free(l);
    return mesh;
}
