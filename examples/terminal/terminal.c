/* A backend of your own, which draws a model as text:  terminal MODEL */
#include <r3d/r3d.h>

#include <stdio.h>

/* A character is about twice as tall as it is wide, so it stands for two rows of pixels. */
enum { COLUMNS = 78, ROWS = 32 };

static r3d_status begin(void *user, const r3d_frame *frame, r3d_target *target, r3d_error *error) {
    (void)user, (void)frame, (void)error;
    *target = (r3d_target){.width = COLUMNS, .height = 2 * ROWS};
    return R3D_OK;
}

static void fill(char *cells, r3d_triangle t) {
    for (int cell = 0; cell < ROWS * COLUMNS && t.a > 127; cell++) {
        const int row = cell / COLUMNS;
        const double x = cell % COLUMNS + 0.5, y = 2 * row + 1;
        bool inside = true;
        for (int a = 2, b = 0; b < 3 && inside; a = b++)
            inside = (t.x[b] - t.x[a]) * (y - t.y[a]) >= (t.y[b] - t.y[a]) * (x - t.x[a]);
        if (inside)
            cells[cell] = ".,:-=+*#%@"[(t.r + 2 * t.g + t.b) * 10 / 1024];
    }
}

static r3d_status draw(void *user, const r3d_draw_list *list, r3d_error *error) {
    (void)error;
    for (uint32_t b = 0; b < list->batch_count; b++)
        for (uint32_t i = 0; i < list->batches[b].count; i++)
            fill(user, r3d_batch_triangle(&list->batches[b], i));
    return R3D_OK;
}

static r3d_status end(void *user, bool complete, r3d_error *error) {
    const char *cells = user;
    for (int cell = 0; complete && cell < ROWS * COLUMNS; cell++)
        printf((cell + 1) % COLUMNS ? "%c" : "%c\n", cells[cell] ? cells[cell] : ' ');
    return fflush(stdout) ? r3d_error_set(error, R3D_ERROR_FILE, "cannot write the text") : R3D_OK;
}

int main(int argc, char **argv) {
    char cells[ROWS * COLUMNS] = {0};
    r3d_backend backend = {.begin = begin, .draw = draw, .end = end, .user = cells};
    r3d_error error = {.message = "usage: terminal MODEL"};
    r3d_mesh *mesh = argc == 2 ? r3d_load(argv[1], NULL, &error) : NULL;
    r3d_renderer *renderer = mesh ? r3d_renderer_create(NULL, &error) : NULL;
    r3d_scene scene = {.objects = &(r3d_object){.mesh = mesh}, .object_count = mesh != NULL};
    if (mesh)
        scene.camera.up = r3d_mesh_get_info(mesh)->up;
    scene.camera = r3d_camera_fit(&scene, COLUMNS / (2.0 * ROWS));
    const bool drawn = renderer && r3d_render(renderer, &scene, &backend, &error) == R3D_OK;
    if (!drawn)
        fprintf(stderr, "%s\n", error.message);
    r3d_renderer_destroy(renderer);
    r3d_mesh_destroy(mesh);
    return !drawn;
}
