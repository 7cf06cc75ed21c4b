/* Whole processes: a thumbnail from start to finish, many at once, a batch, and many parts. */
#include "scale.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIDE = 512, RUNS = 15, CROWD = 8, BATCH = 1000, LONG_RUNS = 3 };

void draw_peer_thumbnail(const settings *setup, const char *path) {
    const r3d_light lights[] = {{R3D_LIGHT_AMBIENT, {0, 0, 0}, {0.2f, 0.2f, 0.2f}, false},
                                {R3D_LIGHT_DIRECTIONAL, {1, 2, -1}, {1, 1, 1}, false}};
    const r3d_scene scene = {.camera = {.eye = {2.2, 0.8, -2}, .fov_degrees = 45},
                             .lights = lights,
                             .light_count = 2,
                             .background = r3d_color_hex(0x203040)};
    model source = model_read(setup->folder, "spot");
    peer_start((uint32_t)sysconf(_SC_NPROCESSORS_ONLN));
    peer_load(&source, &scene);
    peer_resize(SIDE, SIDE, 1);
    peer_draw(&scene);
    /* The peer gets r3d's PNG encoder, so that only the drawing differs. */
    static uint8_t rows[SIDE][SIDE * 4];
    peer_read(rows[0]);
    const r3d_memory_desc desc = {.width = SIDE,
                                  .height = SIDE,
                                  .pixels = rows[SIDE - 1],
                                  .stride = -(ptrdiff_t)sizeof *rows};
    r3d_error error;
    r3d_backend *picture = r3d_memory_backend(&desc, &error);
    if (r3d_memory_save_png(picture, path, &error))
        die("%s", error.message);
    r3d_backend_destroy(picture);
    model_free(&source);
}

/* Over all the processes that it is given to. */
typedef struct process_use {
    double megabytes; /* the most that one took */
    double processor_ms, wall_ms;
} process_use;

static double in_ms(struct timeval time) {
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

/* Runs `count` of the command at once, and returns the time. */
static double run(char *const *command, int count, process_use *use) {
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&quiet, STDOUT_FILENO, STDERR_FILENO);
    const double start = now_ms();
    pid_t child;
    for (int i = 0; i < count; i++)
        if (posix_spawn(&child, command[0], &quiet, NULL, command, environ) != 0)
            die("cannot start %s", command[0]);
    for (int i = 0, status; i < count; i++) {
        struct rusage usage;
        if (wait3(&status, 0, &usage) < 0 || status != 0)
            die("%s failed", command[0]);
        use->megabytes = fmax(use->megabytes, (double)usage.ru_maxrss * 1024 / 1e6);
        use->processor_ms += in_ms(usage.ru_utime) + in_ms(usage.ru_stime);
    }
    posix_spawn_file_actions_destroy(&quiet);
    const double ms = now_ms() - start;
    use->wall_ms += ms;
    return ms;
}

static void report_thumbnails(const settings *setup, char *self_path, char *render_path) {
    char folder[900], model_path[1024], picture[1024];
    (void)snprintf(folder, sizeof folder, "%s", setup->folder);
    (void)snprintf(model_path, sizeof model_path, "%s/spot.obj", folder);
    (void)snprintf(picture, sizeof picture, "%s/thumbnail.png", folder);
    char *const ours[] = {render_path, model_path, "--size", "512x512", "-o", picture, NULL};
    char *const theirs[] = {self_path, folder, render_path, "peer-thumbnail", picture, NULL};
    double times[2][RUNS];
    process_use uses[3] = {0};
    for (int i = 0; i < RUNS; i++) {
        times[0][i] = run(ours, 1, &uses[0]);
        times[1][i] = run(theirs, 1, &uses[1]);
    }
    const double our_ms = median(times[0], RUNS), their_ms = median(times[1], RUNS);
    printf("thumbnail: r3d %.1f ms in %.0f MB, llvmpipe %.1f ms in %.0f MB; ratio %.1f\n", our_ms,
           uses[0].megabytes, their_ms, uses[1].megabytes, their_ms / our_ms);

    char *const frames[] = {render_path, model_path, "--size", "640x480", "--bench", "300", NULL};
    const double alone = run(frames, 1, &uses[2]), together = run(frames, CROWD, &uses[2]);
    printf("%d processes of 300 frames at once: %.0f ms, %.2f times as long as one after another\n",
           CROWD, together, together / (CROWD * alone));
}

/* By turns on one thread and on all. The command ends with the size, and has room for more. With
 * `fresh`, the pictures are not there yet. */
static void time_batch(char **command, size_t length, const char *folder, bool fresh) {
    static char *const counts[] = {"1", NULL};
    double times[2][LONG_RUNS];
    process_use uses[2] = {0};
    for (int i = 0; i < 2 * LONG_RUNS; i++) {
        for (int k = 0; fresh && k < BATCH; k++) {
            char picture[1024];
            (void)snprintf(picture, sizeof picture, "%s/%d-render.png", folder, k);
            (void)remove(picture);
        }
        command[length] = counts[i % 2] ? "--threads" : NULL;
        command[length + 1] = counts[i % 2];
        times[i % 2][i / 2] = run(command, 1, &uses[i % 2]);
    }
    const double alone = median(times[0], LONG_RUNS), ms = median(times[1], LONG_RUNS);
    printf("%d models at %s, %s: %.0f a second in %.0f MB, with %.2f cores busy; %.2f times the "
           "%.0f of one thread\n",
           BATCH, command[length - 1], fresh ? "new pictures" : "over old pictures",
           BATCH * 1e3 / ms, uses[1].megabytes, uses[1].processor_ms / uses[1].wall_ms, alone / ms,
           BATCH * 1e3 / alone);
    (void)fflush(stdout);
}

/* Models of 24 to 1,200 triangles, each with a material file. */
static void report_batch(char *folder, char *render_path) {
    static char paths[BATCH][1024];
    char *command[BATCH + 8] = {render_path};
    size_t length = 1;
    for (int i = 0; i < BATCH; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "%d", i);
        write_crowd(folder, name, 2 + (uint32_t)i * 37 % 99);
        (void)snprintf(paths[i], sizeof *paths, "%s/%s.obj", folder, name);
        command[length++] = paths[i];
    }
    command[length++] = "--out-dir";
    command[length++] = folder;
    command[length++] = "--size";
    command[length++] = "256x256";
    time_batch(command, length, folder, true);
    time_batch(command, length, folder, false);
}

static void report_parts(const char *folder, char *render_path) {
    char model_path[1024], picture[1024];
    (void)snprintf(model_path, sizeof model_path, "%s/parts.obj", folder);
    (void)snprintf(picture, sizeof picture, "%s/parts.png", folder);
    char *const command[] = {render_path, model_path, "--hide", "box1", "-o", picture, NULL};
    double ms[2];
    process_use uses[2] = {0};
    for (int many = 0; many < 2; many++) {
        write_crowd(folder, "parts", many ? 100000 : 10000);
        double times[LONG_RUNS];
        for (int i = 0; i < LONG_RUNS; i++)
            times[i] = run(command, 1, &uses[many]);
        ms[many] = median(times, LONG_RUNS);
    }
    printf("an OBJ of 10,000 parts with a material each, to a PNG: %.0f ms in %.0f MB; ten times "
           "as many take %.1f times as long, in %.0f MB\n",
           ms[0], uses[0].megabytes, ms[1] / ms[0], uses[1].megabytes);
}

void report_processes(const settings *setup, char *self_path, char *render_path) {
    char folder[900];
    (void)snprintf(folder, sizeof folder, "%s/crowds", setup->folder);
    (void)mkdir(folder, 0777);
    if (is_wanted(setup, "thumbnails"))
        report_thumbnails(setup, self_path, render_path);
    if (is_wanted(setup, "batch"))
        report_batch(folder, render_path);
    if (is_wanted(setup, "parts"))
        report_parts(folder, render_path);
}
