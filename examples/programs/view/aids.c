#include "aids.h"

#include "section.h"

#include <stdlib.h>

enum { GRID_REACH = 10, GRID_LINES = 2 * GRID_REACH + 1, MOST_OBJECTS = 32 };
/* At 96 DPI. */
enum { AXES_CORNER = 52, AXIS_LENGTH = 28, LETTER_SIZE = 4 };

struct viewer_aids {
    r3d_mesh *line, *grid; /* from 0 to 1 along x; and in the plane of x and y, with a step of 1 */
    r3d_object objects[MOST_OBJECTS];
    r3d_style styles[MOST_OBJECTS];
    r3d_color colors[MOST_OBJECTS];
    uint32_t count;
    double scale;
};

static r3d_mesh *lines_of(const float *positions, uint32_t count, r3d_error *error) {
    const r3d_mesh_section lines = {.index_count = count, .corners = 2};
    return r3d_mesh_create(
        &(r3d_mesh_desc){
            .vertex_count = count, .positions = positions, .section_count = 1, .sections = &lines},
        error);
}

viewer_aids *aids_create(r3d_error *error) {
    viewer_aids *aids = calloc(1, sizeof *aids);
    if (!aids) {
        r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    float ends[GRID_LINES][4][3] = {{{0}}};
    for (int i = 0; i < GRID_LINES; i++) {
        for (int k = 0; k < 4; k++) {
            ends[i][k][k / 2] = (float)(i - GRID_REACH);
            ends[i][k][1 - k / 2] = k % 2 ? GRID_REACH : -GRID_REACH;
        }
    }
    aids->line = lines_of((const float[]){0, 0, 0, 1, 0, 0}, 2, error);
    aids->grid = aids->line ? lines_of(ends[0][0], 4 * GRID_LINES, error) : NULL;
    if (aids->grid)
        return aids;
    aids_destroy(aids);
    return NULL;
}

void aids_destroy(viewer_aids *aids) {
    if (!aids)
        return;
    r3d_mesh_destroy(aids->line);
    r3d_mesh_destroy(aids->grid);
    free(aids);
}

typedef struct pen {
    uint32_t color;
    double width; /* at 96 DPI */
    bool on_top;
} pen;

static void add(viewer_aids *aids, const r3d_mesh *mesh, pen with, r3d_vec3 origin, r3d_vec3 x,
                r3d_vec3 y) {
    const uint32_t i = aids->count++;
    aids->colors[i] = r3d_color_hex(with.color);
    aids->styles[i] = (r3d_style){.line_color = &aids->colors[i],
                                  .line_width = (float)fmax(with.width * aids->scale, 1),
                                  .on_top = with.on_top,
                                  .unfitted = true,
                                  .uncut = true};
    aids->objects[i] = (r3d_object){.mesh = mesh,
                                    .world = {{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, 0, 0, 0, 0,
                                               origin.x, origin.y, origin.z, 1}},
                                    .style = &aids->styles[i]};
}

static void add_line(viewer_aids *aids, pen with, r3d_vec3 from, r3d_vec3 to) {
    add(aids, aids->line, with, from, r3d_vec3_sub(to, from), (r3d_vec3){0, 0, 0});
}

double aids_grid_step(const viewer *v) {
    const r3d_box box = r3d_mesh_get_info(v->mesh)->bounds;
    const double least =
        fmax(r3d_vec3_length(r3d_vec3_sub(box.high, box.low)) * 0.6 / GRID_REACH, 1e-30);
    const double power = pow(10, floor(log10(least)));
    return power * (least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

/* It lies under the model, and its lines are at round coordinates. */
static void add_grid(const viewer *v) {
    const r3d_box box = r3d_mesh_get_info(v->mesh)->bounds;
    const r3d_vec3 up = v->scene.up;
    const double step = aids_grid_step(v);
    const uint32_t level = up.x != 0 ? 0 : up.y != 0 ? 1 : 2;
    r3d_vec3 origin =
        r3d_vec3_scale(up, fmin(r3d_vec3_dot(box.low, up), r3d_vec3_dot(box.high, up)));
    r3d_vec3 sides[2];
    for (uint32_t k = 0; k < 2; k++) {
        const r3d_vec3 axis = viewer_axis((level + 1 + k) % 3);
        const double middle = r3d_vec3_dot(r3d_vec3_add(box.low, box.high), axis) / 2;
        sides[k] = r3d_vec3_scale(axis, step);
        origin = r3d_vec3_add(origin, r3d_vec3_scale(sides[k], round(middle / step)));
    }
    add(v->aids, v->aids->grid, (pen){0x4a515d, 1, false}, origin, sides[0], sides[1]);
}

/* The point of the world, as far away as the target, that lies so far right of and above the middle
 * of the axes. */
static r3d_vec3 in_corner(const viewer *v, double x, double y) {
    const double scale = window_canvas()->scale;
    r3d_camera camera = v->scene.camera;
    r3d_orbit_pan(&camera, (uint32_t)v->view.area.height,
                  v->view.area.width / 2.0 - (AXES_CORNER + x) * scale,
                  (AXES_CORNER + y) * scale - v->view.area.height / 2.0);
    return camera.target;
}

static void add_axes(const viewer *v) {
    static const uint32_t colors[3] = {0xf0645a, 0x7ccf5c, 0x5aa2f5};
    /* The strokes of X, Y and Z. */
    static const double letters[3][3][4] = {{{-1, -1, 1, 1}, {-1, 1, 1, -1}, {0, 0, 0, 0}},
                                            {{-1, 1, 0, 0}, {1, 1, 0, 0}, {0, 0, 0, -1}},
                                            {{-1, 1, 1, 1}, {1, 1, -1, -1}, {-1, -1, 1, -1}}};
    const r3d_camera *camera = &v->scene.camera;
    const r3d_mat4 view = r3d_mat4_look_at(camera->eye, camera->target, camera->up);
    for (uint32_t i = 0; i < 3; i++) {
        const r3d_vec3 way = r3d_mat4_direction(view, viewer_axis(i));
        const double length = hypot(way.x, way.y), far = AXIS_LENGTH + 10 / fmax(length, 0.1);
        if (length < 0.1)
            continue;
        add_line(v->aids, (pen){colors[i], 2, true}, in_corner(v, 0, 0),
                 in_corner(v, way.x * AXIS_LENGTH, way.y * AXIS_LENGTH));
        for (uint32_t k = 0; k < 3; k++) {
            const double *stroke = letters[i][k];
            r3d_vec3 ends[2];
            for (size_t end = 0; end < 2; end++)
                ends[end] = in_corner(v, way.x * far + stroke[2 * end] * 0.8 * LETTER_SIZE,
                                      way.y * far + stroke[2 * end + 1] * LETTER_SIZE);
            add_line(v->aids, (pen){colors[i], 1.4, true}, ends[0], ends[1]);
        }
    }
}

static void add_section(const viewer *v) {
    const r3d_box box = r3d_mesh_get_info(v->mesh)->bounds;
    const r3d_vec3 size = r3d_vec3_sub(box.high, box.low), knob = section_knob(v);
    const double margin = 0.03 * r3d_vec3_length(size);
    r3d_vec3 corners[5] = {knob, knob, knob, knob, knob};
    for (uint32_t k = 0; k < 2; k++) {
        const r3d_vec3 axis = viewer_axis((v->section.axis + 1 + k) % 3);
        const double half = r3d_vec3_dot(size, axis) / 2 + margin;
        for (uint32_t i = 0; i < 5; i++)
            corners[i] =
                r3d_vec3_add(corners[i], r3d_vec3_scale(axis, (i + k) / 2 % 2 ? half : -half));
    }
    for (uint32_t i = 0; i < 4; i++)
        add_line(v->aids, (pen){0x4c9be8, 1, false}, corners[i], corners[i + 1]);
    add_line(v->aids, (pen){0xffffff, 16, true}, knob, knob);
    add_line(v->aids, (pen){0x4c9be8, 12, true}, knob, knob);
}

static void add_tape(const viewer *v) {
    const r3d_vec3 *ends = v->tape.ends;
    if (v->tape.count == 2)
        add_line(v->aids, (pen){0xffd23c, 2, true}, ends[0], ends[1]);
    for (uint32_t i = 0; i < v->tape.count; i++)
        add_line(v->aids, (pen){0xffd23c, 7, true}, ends[i], ends[i]);
}

r3d_scene aids_scene(const viewer *v, double scale) {
    viewer_aids *aids = v->aids;
    r3d_scene scene = v->scene;
    if (!v->mesh)
        return scene;
    aids->objects[0] = v->object;
    aids->count = 1;
    aids->scale = scale;
    if (v->shows_grid)
        add_grid(v);
    if (v->section.is_on)
        add_section(v);
    add_tape(v);
    if (v->shows_axes)
        add_axes(v);
    scene.objects = aids->objects;
    scene.object_count = aids->count;
    scene.line_width = (float)fmin(fmax((scene.line_width > 0 ? scene.line_width : 1) * scale, 1),
                                   R3D_MAX_LINE_WIDTH);
    return scene;
}
