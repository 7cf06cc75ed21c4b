#include "commands.h"

#include "aids.h"
#include "parts.h"
#include "section.h"

#include "common/screenshot.h"

/* At a pole the camera would need another up, about which it would then turn. */
#define STEEPEST 89.995
#define SECTION_STEP 0.02

const help_line viewer_help[] = {
    {"Drag, arrows", "Turn"},
    {"Right drag", "Pan (or hold Shift)"},
    {"Wheel, + -", "Zoom"},
    {"Click", "Choose a part"},
    {"Drop a file", "Open it"},
    {"1 to 6, 0", "Standard views"},
    {"F", "Fit"},
    {"P", "Projection"},
    {"U", "Up axis: y or z"},
    {"A, G", "Axes, grid"},
    {"E, K", "Edges, line drawing"},
    {"D", "Dash hidden edges"},
    {"M, S", "Drawing mode, shading"},
    {"L", "Studio look"},
    {"V", "Material variant"},
    {"X, Y, Z", "Section across an axis"},
    {"[ ], R", "Move, reverse the section"},
    {"T", "Measure"},
    {"Delete, I", "Hide, isolate the part"},
    {"W", "Show all parts"},
    {"C", "Save a picture"},
#ifdef _WIN32
    {"B, N", "Backend, native primitives"},
#else
    {"B", "Draw with OpenGL ES"},
#endif
    {"Tab", "Panel"},
    {"H, F1", "Help"},
    {"Esc", "Cancel"},
    {"Q", "Quit"},
    {NULL, NULL},
};

/* Side 0 is the three-quarter view. */
static void look_from(viewer *v, int side) {
    static const r3d_view_angles sides[] = {{0, 0},  {180, 0},      {-90, 0},
                                            {90, 0}, {0, STEEPEST}, {0, -STEEPEST}};
    v->scene.camera.target = (r3d_vec3){0, 0, 0};
    v->scene.camera.eye =
        side ? r3d_view_direction(v->scene.up, sides[side - 1]) : (r3d_vec3){0, 0, 0};
    v->fitted = true;
}

static bool change_view(viewer *v, int key) {
    r3d_scene *scene = &v->scene;
    if (key >= '0' && key <= '6') {
        look_from(v, key - '0');
    } else if (key == 'f') {
        v->fitted = true;
    } else if (key == 'p') {
        const bool flat = scene->camera.projection == R3D_PERSPECTIVE;
        r3d_orbit_set_projection(&scene->camera, flat ? R3D_ORTHOGRAPHIC : R3D_PERSPECTIVE);
        SET_STATUS(v, "Projection: %s", flat ? "orthographic" : "perspective");
    } else if (key == 'u') {
        const bool z = scene->camera.up.z == 0;
        scene->up = scene->camera.up = (r3d_vec3){0, !z, z};
        look_from(v, 0);
        SET_STATUS(v, "Up axis: %s", z ? "z" : "y");
    } else if (key == 'a') {
        v->shows_axes = !v->shows_axes;
    } else if (key == 'g') {
        v->shows_grid = !v->shows_grid;
        if (v->shows_grid && v->mesh)
            SET_STATUS(v, "A square of the grid is %g across", aids_grid_step(v));
    } else {
        return false;
    }
    return true;
}

/* After the last comes the model's own look. */
static void next_variant(viewer *v) {
    const uint32_t count = v->mesh ? r3d_mesh_get_info(v->mesh)->variant_count : 0;
    const uint32_t next =
        v->object.variant ? r3d_mesh_find_variant(v->mesh, v->object.variant) + 1 : 0;
    v->object.variant = next < count ? r3d_mesh_get_info(v->mesh)->variants[next] : NULL;
    SET_STATUS(v, "Variant: %s",
               v->object.variant ? v->object.variant
               : count           ? "the model's own materials"
                                 : "this model has none");
}

static void set_mode(viewer *v, r3d_mode mode) {
    static const char *const modes[] = {"solid",       "wireframe",        "solid with wireframe",
                                        "hidden-line", "solid with edges", "line drawing"};
    v->scene.mode = mode;
    SET_STATUS(v, "Drawing mode: %s", modes[mode]);
}

static void toggle_studio(viewer *v) {
    r3d_scene *scene = &v->scene;
    const bool was_on = command_is_on(v, 'l');
    r3d_scene_use_studio(scene);
    scene->environment = was_on                 ? NULL
                         : v->options->panorama ? v->options->panorama
                                                : scene->environment;
    if (was_on)
        scene->shadows = scene->occlusion = scene->ground_shadow = 0;
    if (v->options->exposure > 0)
        scene->exposure = (float)v->options->exposure;
    SET_STATUS(v, "Light: %s", was_on ? "plain" : "the studio");
}

static bool change_look(viewer *v, int key) {
    static const char *const shadings[] = {"Phong", "Gouraud", "flat", "unlit"};
    r3d_scene *scene = &v->scene;
    if (key == 'm') {
        set_mode(v, (r3d_mode)((scene->mode + 1) % (R3D_MODE_DRAWING + 1)));
    } else if (key == 'e' || key == 'k') {
        set_mode(v, command_is_on(v, key) ? R3D_MODE_SOLID
                    : key == 'e'          ? R3D_MODE_SOLID_EDGES
                                          : R3D_MODE_DRAWING);
    } else if (key == 'd') {
        scene->dashes_hidden_edges = !scene->dashes_hidden_edges;
        if (scene->dashes_hidden_edges && scene->mode == R3D_MODE_SOLID)
            set_mode(v, R3D_MODE_SOLID_EDGES);
        SET_STATUS(v, "Hidden edges: %s", scene->dashes_hidden_edges ? "dashed" : "left out");
    } else if (key == 's') {
        scene->shading = (r3d_shading)((scene->shading + 1) % (R3D_SHADING_UNLIT + 1));
        SET_STATUS(v, "Shading: %s", shadings[scene->shading]);
    } else if (key == 'l') {
        toggle_studio(v);
    } else if (key == 'v') {
        next_variant(v);
    } else if (key == 'b' || key == 'n') {
        v->view.backend = (window_backend)((v->view.backend + (key == 'b')) % WINDOW_BACKEND_COUNT);
        v->view.native ^= key == 'n';
        SET_STATUS(v, "Backend: %s%s", window_backend_name(v->view.backend),
                   viewer_is_native(v) ? " native" : "");
    } else {
        return false;
    }
    return true;
}

static bool inspect(viewer *v, int key) {
    if (key >= 'x' && key <= 'z') {
        section_toggle(v, (uint32_t)(key - 'x'));
    } else if (key == 'r' || key == '[' || key == ']') {
        v->section.keeps_high ^= key == 'r';
        section_move_to(v, v->section.share + ((key == ']') - (key == '[')) * SECTION_STEP);
    } else if (key == 't') {
        v->tape = (viewer_tape){.is_on = !v->tape.is_on};
        SET_STATUS(v, "%s",
                   v->tape.is_on ? "Click two points to measure between"
                                 : "Click to choose a part");
    } else if (key == KEY_DELETE && v->parts.chosen == R3D_NONE) {
        SET_STATUS(v, "Click a part first");
    } else if (key == KEY_DELETE) {
        parts_toggle(v, v->parts.chosen);
        parts_choose(v, R3D_NONE);
    } else if (key == 'i') {
        parts_isolate(v);
    } else if (key == 'w') {
        parts_show_all(v);
    } else {
        return false;
    }
    return true;
}

static void save_picture(viewer *v) {
    const file_name name = screenshot_unused_name("r3d-view");
    const r3d_scene scene = aids_scene(v, window_canvas()->scale);
    if (!screenshot_save(v->renderer, &scene, (uint32_t)v->view.area.width,
                         (uint32_t)v->view.area.height, name.text, &v->status))
        SET_STATUS(v, "Saved %s in the current folder", name.text);
}

/* One thing at a time. */
static void cancel(viewer *v) {
    if (v->shows_help)
        v->shows_help = false;
    else if (v->loader)
        load_thread_cancel(v->loader);
    else if (v->tape.is_on)
        inspect(v, 't');
    else
        parts_choose(v, R3D_NONE);
}

bool command_run(viewer *v, int key) {
    if (key == 'c')
        save_picture(v);
    else if (key == 'h' || key == '?' || key == KEY_F1)
        v->shows_help = !v->shows_help;
    else if (key == KEY_TAB)
        v->shows_panel = !v->shows_panel;
    else if (key == KEY_ESCAPE)
        cancel(v);
    else if (key == 'q')
        window_close();
    else
        return change_view(v, key) || change_look(v, key) || inspect(v, key);
    return true;
}

bool command_is_on(const viewer *v, int key) {
    const r3d_scene *scene = &v->scene;
    const struct {
        int key;
        bool is_on;
    } switches[] = {{'p', scene->camera.projection == R3D_ORTHOGRAPHIC},
                    {'a', v->shows_axes},
                    {'g', v->shows_grid},
                    {'e', scene->mode == R3D_MODE_SOLID_EDGES},
                    {'k', scene->mode == R3D_MODE_DRAWING},
                    {'d', scene->dashes_hidden_edges},
                    {'l', scene->environment != NULL},
                    {'x' + (int)v->section.axis, v->section.is_on},
                    {'t', v->tape.is_on},
                    {'i', v->object.isolated_parts != NULL},
                    {'h', v->shows_help}};
    for (size_t i = 0; i < sizeof switches / sizeof *switches; i++)
        if (switches[i].key == key)
            return switches[i].is_on;
    return false;
}
