/* Whole processes: a thumbnail from start to finish, and many of them at once. */
#include "scenes.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIDE = 512, RUNS = 15, CROWD = 8 };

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

/* Runs `count` of the command at once. Returns the time, and notes the most memory that one took.
 */
static double run(char *const *command, int count, double *megabytes) {
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    const double start = now_ms();
    pid_t child;
    for (int i = 0; i < count; i++)
        if (posix_spawn(&child, command[0], &quiet, NULL, command, environ) != 0)
            die("cannot start %s", command[0]);
    for (int i = 0, status; i < count; i++) {
        struct rusage usage;
        if (wait3(&status, 0, &usage) < 0 || status != 0)
            die("%s failed", command[0]);
        *megabytes = fmax(*megabytes, (double)usage.ru_maxrss * 1024 / 1e6);
    }
    posix_spawn_file_actions_destroy(&quiet);
    return now_ms() - start;
}

void report_processes(const settings *setup, char *self_path, char *render_path) {
    char folder[900], model_path[1024], picture[1024];
    (void)snprintf(folder, sizeof folder, "%s", setup->folder);
    (void)snprintf(model_path, sizeof model_path, "%s/spot.obj", folder);
    (void)snprintf(picture, sizeof picture, "%s/thumbnail.png", folder);
    char *const ours[] = {render_path, model_path, "--size", "512x512", "-o", picture, NULL};
    char *const theirs[] = {self_path, folder, render_path, "peer-thumbnail", picture, NULL};
    double times[2][RUNS], megabytes[3] = {0};
    for (int i = 0; i < RUNS; i++) {
        times[0][i] = run(ours, 1, &megabytes[0]);
        times[1][i] = run(theirs, 1, &megabytes[1]);
    }
    const double our_ms = median(times[0], RUNS), their_ms = median(times[1], RUNS);
    printf("thumbnail: r3d %.1f ms in %.0f MB, llvmpipe %.1f ms in %.0f MB; ratio %.1f\n", our_ms,
           megabytes[0], their_ms, megabytes[1], their_ms / our_ms);

    char *const frames[] = {render_path, model_path, "--size", "640x480", "--bench", "300", NULL};
    const double alone = run(frames, 1, &megabytes[2]),
                 together = run(frames, CROWD, &megabytes[2]);
    printf("%d processes of 300 frames at once: %.0f ms, %.2f times as long as one after another\n",
           CROWD, together, together / (CROWD * alone));
}
