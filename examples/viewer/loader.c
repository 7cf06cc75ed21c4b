#include "loader.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
typedef HANDLE thread;
typedef LONG shared_int;
static void put(shared_int *cell, int value) { InterlockedExchange(cell, value); }
static int get(shared_int *cell) { return InterlockedExchangeAdd(cell, 0); }
#else
#include <pthread.h>
typedef pthread_t thread;
typedef _Atomic int shared_int;
static void put(shared_int *cell, int value) { *cell = value; }
static int get(shared_int *cell) { return *cell; }
#endif

struct loader {
    thread thread;
    shared_int percent, cancelled, done;
    r3d_mesh *mesh;
    r3d_error error;
    r3d_load_options options;
    char path[];
};

static bool on_progress(void *user, float fraction) {
    loader *l = user;
    put(&l->percent, (int)(fraction * 100));
    return !get(&l->cancelled);
}

static void load(loader *l) {
    l->options.progress = on_progress;
    l->options.progress_user = l;
    l->mesh = r3d_load(l->path, &l->options, &l->error);
    put(&l->done, 1);
}

#ifdef _WIN32
static DWORD WINAPI run(void *l) {
    load(l);
    return 0;
}
static bool start(loader *l) {
    l->thread = CreateThread(NULL, 0, run, l, 0, NULL);
    return l->thread != NULL;
}
static void join(loader *l) {
    WaitForSingleObject(l->thread, INFINITE);
    CloseHandle(l->thread);
}
#else
static void *run(void *l) {
    load(l);
    return NULL;
}
static bool start(loader *l) { return pthread_create(&l->thread, NULL, run, l) == 0; }
static void join(loader *l) { pthread_join(l->thread, NULL); }
#endif

loader *loader_start(const char *path, const r3d_load_options *options, r3d_error *error) {
    const size_t size = strlen(path) + 1;
    loader *l = calloc(1, sizeof *l + size);
    if (l) {
        l->options = *options;
        memcpy(l->path, path, size);
        if (start(l))
            return l;
    }
    free(l);
    r3d_error_set(error, R3D_ERROR_MEMORY, "cannot start a thread to load %s", path);
    return NULL;
}

int loader_percent(loader *l) { return get(&l->percent); }
bool loader_is_done(loader *l) { return get(&l->done); }
void loader_cancel(loader *l) { put(&l->cancelled, 1); }

r3d_mesh *loader_finish(loader *l, r3d_error *error) {
    join(l);
    r3d_mesh *mesh = l->mesh;
    if (mesh && get(&l->cancelled)) {
        r3d_mesh_destroy(mesh);
        mesh = NULL;
        r3d_error_set(error, R3D_ERROR_CANCELLED, "loading was cancelled");
    } else if (!mesh && error) {
        *error = l->error;
    }
    free(l);
    return mesh;
}
