/* A part previewer: r3d-previewer MODEL [PART] lists the parts' sizes, and writes three views to
 * the current folder. PART is highlighted. */
#include <r3d/r3d.h>
#include <r3d/svg.h>

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 800, HEIGHT = 600 };

static r3d_error error = {R3D_ERROR_MEMORY, "out of memory"};

static bool save(r3d_renderer *renderer, r3d_scene scene, const char *path) {
    const bool is_drawing = scene.mode == R3D_MODE_DRAWING;
    const r3d_svg_desc svg = {.width = WIDTH, .height = HEIGHT, .path = path};
    const r3d_memory_desc pixels = {.width = WIDTH, .height = HEIGHT};
    r3d_backend *backend =
        is_drawing ? r3d_svg_backend(&svg, &error) : r3d_memory_backend(&pixels, &error);
    scene.camera = r3d_camera_fit(&scene, (double)WIDTH / HEIGHT);
    const bool saved = backend && !r3d_render(renderer, &scene, backend, &error) &&
                       (is_drawing || !r3d_memory_save_png(backend, path, &error));
    r3d_backend_destroy(backend);
    return saved;
}

static r3d_vec3 middle_of(r3d_box box) {
    return r3d_vec3_scale(r3d_vec3_add(box.low, box.high), 0.5);
}

static bool preview(r3d_renderer *renderer, r3d_object object, r3d_box *boxes, r3d_mat4 *moves) {
    const r3d_mesh_info *info = r3d_mesh_get_info(object.mesh);
    const r3d_vec3 middle = middle_of(info->bounds);
    r3d_mesh_read_bounds(object.mesh, boxes);
    for (uint32_t i = 0; i < info->part_count; i++) {
        const r3d_vec3 size = r3d_vec3_sub(boxes[i].high, boxes[i].low);
        printf("%s: %g x %g x %g\n", info->parts[i], size.x, size.y, size.z);
        moves[i] = r3d_mat4_translation(r3d_vec3_sub(middle_of(boxes[i]), middle));
    }

    r3d_scene scene = {.objects = &object,
                       .object_count = 1,
                       .up = info->up,
                       .background = {1, 1, 1},
                       .camera.projection = R3D_ORTHOGRAPHIC,
                       .mode = R3D_MODE_SOLID_EDGES};
    r3d_scene_use_studio(&scene);
    r3d_scene drawing = scene, section = scene;
    drawing.mode = R3D_MODE_DRAWING;
    drawing.dashes_hidden_edges = true;
    const r3d_vec3 front = r3d_view_direction(info->up, (r3d_view_angles){0, 0});
    const r3d_section_plane plane = {front, r3d_vec3_dot(front, middle)};
    section.section_planes = &plane;
    section.section_plane_count = 1;
    if (!save(renderer, drawing, "drawing.svg") || !save(renderer, section, "section.png"))
        return false;
    object.part_matrices = moves;
    return save(renderer, scene, "exploded.png");
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) {
        fputs("Usage: r3d-previewer MODEL [PART]\n", stderr);
        return 2;
    }
    r3d_mesh *mesh = r3d_load(argv[1], NULL, &error);
    r3d_renderer *renderer = mesh ? r3d_renderer_create(NULL, &error) : NULL;
    const size_t room = mesh ? r3d_mesh_get_info(mesh)->part_count + 1u : 1;
    r3d_box *boxes = calloc(room, sizeof *boxes);
    r3d_mat4 *moves = calloc(room, sizeof *moves);
    bool *chosen = calloc(room, sizeof *chosen), done = renderer && boxes && moves && chosen;
    const uint32_t part = r3d_mesh_find_part(mesh, argv[2]);
    if (done && part != R3D_NONE)
        chosen[part] = true;
    else if (done && argv[2])
        done = !r3d_error_set(&error, R3D_ERROR_ARGUMENT, "the model has no part \"%s\"", argv[2]);
    done = done &&
           preview(renderer, (r3d_object){.mesh = mesh, .highlighted_parts = chosen}, boxes, moves);
    if (!done)
        fprintf(stderr, "r3d-previewer: %s\n", error.message);
    free(boxes);
    free(moves);
    free(chosen);
    r3d_renderer_destroy(renderer);
    r3d_mesh_destroy(mesh);
    return !done;
}
