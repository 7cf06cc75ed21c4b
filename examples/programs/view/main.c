/* r3d-view: shows a model in a window. */
#include "paint.h"

#include "common/path.h"
#include "common/program.h"
#include "common/screenshot.h"
#include "programs/flags.h"
#include "programs/model.h"
#include "window/font.h"

#include <ctype.h>
#include <stdio.h>

#define SET_STATUS(v, ...) r3d_error_set(&(v)->status, R3D_OK, __VA_ARGS__)

static void stop_loading(viewer *v) {
    if (v->loader) {
        load_thread_cancel(v->loader);
        load_thread_finish(v->loader, NULL);
    }
    v->loader = NULL;
}

static void start_loading(viewer *v, const char *path) {
    stop_loading(v);
    r3d_error_set(&v->next_name, R3D_OK, "%s", path_base_name(path));
    SET_STATUS(v, "Loading %s", v->next_name.message);
    v->percent = 0;
    v->loader = load_thread_start(v->options, path, &v->status);
    window_set_ticking(v->loader != NULL);
}

/* Back to the three-quarter view. */
static void reset_view(viewer *v) {
    v->scene.camera.eye = v->scene.camera.target;
    v->fitted = true;
}

static void show_model(viewer *v, r3d_mesh *mesh) {
    r3d_mesh_destroy(v->mesh);
    v->object.mesh = v->mesh = mesh;
    v->scene.object_count = 1;
    v->name = v->next_name;
    v->picked = NULL;
    const r3d_mesh_info *info = r3d_mesh_get_info(mesh);
    const char *variant = v->options->variant;
    const bool lacks_variant = variant && r3d_mesh_find_variant(mesh, variant) == R3D_NONE;
    v->object.variant = lacks_variant ? NULL : variant;
    v->scene.up = v->scene.camera.up = options_up_axis(v->options, mesh);
    reset_view(v);

    const char *hint = model_print_warnings("r3d-view", info);
    if (info->warning_count)
        SET_STATUS(v, "Warning 1 of %u: %s%s%s", (unsigned)info->warning_count, info->warnings[0],
                   hint ? "; " : "", hint ? hint : "");
    else if (lacks_variant)
        SET_STATUS(v, "This model has no variant named \"%s\"", variant);
    else
        SET_STATUS(v, "Drag to turn, scroll to zoom, click to name a part%s",
                   info->variant_count ? ", V for a variant" : "");
}

/* Returns whether anything has changed. */
static bool follow_loading(viewer *v) {
    if (!v->loader)
        return false;
    if (!load_thread_is_done(v->loader)) {
        const int before = v->percent;
        v->percent = load_thread_percent(v->loader);
        SET_STATUS(v, "Loading %s: %d%%", v->next_name.message, v->percent);
        return v->percent != before;
    }
    r3d_mesh *mesh = load_thread_finish(v->loader, &v->status);
    v->loader = NULL;
    window_set_ticking(false);
    if (mesh)
        show_model(v, mesh);
    else if (v->status.code == R3D_ERROR_CANCELLED)
        SET_STATUS(v, "Stopped loading %s", v->next_name.message);
    else
        fprintf(stderr, "r3d-view: %s\n", v->status.message);
    fflush(stderr);
    return true;
}

static void name_part(viewer *v, int x, int y) {
    r3d_hit hit;
    v->picked = NULL;
    if (r3d_pick(&v->scene, (uint32_t)v->view.area.width, (uint32_t)v->view.area.height, x + 0.5,
                 y + 0.5, &hit, &v->status))
        return;
    if (!hit.found) {
        SET_STATUS(v, "Nothing is there");
        return;
    }
    static const char *const kinds[] = {"", "point", "line", "triangle"};
    const r3d_mesh_info *info = r3d_mesh_get_info(v->mesh);
    const char *material = info->materials[hit.material].name;
    v->picked = info->parts[hit.part];
    SET_STATUS(v, "Part %s, material %s, %s %u, at %.7g, %.7g, %.7g", v->picked,
               material && *material ? material : "default", kinds[hit.kind],
               (unsigned)hit.triangle, hit.position.x, hit.position.y, hit.position.z);
}

static void save_screenshot(viewer *v) {
    const file_name name = screenshot_unused_name("r3d-view");
    if (!screenshot_save(v->renderer, &v->scene, (uint32_t)v->view.area.width,
                         (uint32_t)v->view.area.height, name.text, &v->status))
        SET_STATUS(v, "Saved %s in the current folder", name.text);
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

/* Returns whether the key meant anything. */
static bool press_key(viewer *v, int key) {
    static const char *const modes[] = {"solid", "wireframe", "solid with wireframe",
                                        "hidden-line"};
    static const char *const shadings[] = {"Phong", "Gouraud", "flat", "unlit"};
    r3d_scene *scene = &v->scene;
    if (key == 'p') {
        const bool flat = scene->camera.projection == R3D_PERSPECTIVE;
        r3d_orbit_set_projection(&scene->camera, flat ? R3D_ORTHOGRAPHIC : R3D_PERSPECTIVE);
        SET_STATUS(v, "Projection: %s", flat ? "orthographic" : "perspective");
    } else if (key == 'm') {
        scene->mode = (r3d_mode)((scene->mode + 1) % 4);
        SET_STATUS(v, "Drawing mode: %s", modes[scene->mode]);
    } else if (key == 's') {
        scene->shading = (r3d_shading)((scene->shading + 1) % 4);
        SET_STATUS(v, "Shading: %s", shadings[scene->shading]);
    } else if (key == 'v') {
        next_variant(v);
    } else if (key == 'u') {
        const bool z = scene->camera.up.z == 0;
        scene->up = scene->camera.up = (r3d_vec3){0, !z, z};
        reset_view(v);
        SET_STATUS(v, "Up axis: %s", z ? "z" : "y");
    } else if (key == 'b' || key == 'n') {
        v->view.backend = (window_backend)((v->view.backend + (key == 'b')) % WINDOW_BACKEND_COUNT);
        v->view.native ^= key == 'n';
        SET_STATUS(v, "Backend: %s%s", viewer_backend_name(v->view),
                   WINDOW_BACKEND_COUNT == 1 ? " (GDI and Direct2D are on Windows)" : "");
    } else if (key == 'f') {
        v->fitted = true;
    } else if (key == 'c') {
        save_screenshot(v);
    } else if (key == 'h' || key == '?' || key == KEY_F1) {
        v->shows_help = !v->shows_help;
    } else if (key == KEY_ESCAPE) {
        v->shows_help = false;
        if (v->loader)
            load_thread_cancel(v->loader);
    } else if (key == 'q') {
        window_close();
    } else {
        return false;
    }
    return true;
}

static void handle(void *user, const ui_event *e) {
    viewer *v = user;
    const orbit_result result =
        orbit_controls_handle(&v->controls, &v->scene.camera, v->view.area, e);
    bool changed = result != ORBIT_NOTHING || e->kind == EVENT_DROP;
    if (result == ORBIT_MOVED)
        v->fitted = false;
    else if (result == ORBIT_CLICKED)
        name_part(v, e->x, e->y);
    else if (e->kind == EVENT_KEY)
        changed = press_key(v, e->key < 128 ? tolower(e->key) : e->key);
    else if (e->kind == EVENT_DROP)
        start_loading(v, e->path);
    else if (e->kind == EVENT_TICK)
        changed = follow_loading(v);
    if (changed) {
        viewer_lay_out(v); /* now, because more input may come before the next paint */
        window_repaint();
    }
}

static int view(const program_options *options) {
    viewer v = {.options = options, .scene = options->style, .fitted = true};
    v.scene.objects = &v.object;
    look_apply(options, &v.scene, &v.lights);
    v.scene.background = r3d_color_hex(0x343a44);
    const window_desc desc = {"r3d-view", 900, 660, 320, 240, viewer_paint, handle, &v};
    r3d_error error;
    v.renderer = r3d_renderer_create(&options->renderer, &error);
    const bool opened = v.renderer && window_open(&desc, &error);
    if (opened) {
        font_open(desc.title);
        if (options->model_count)
            start_loading(&v, options->models[0]);
        window_run();
        stop_loading(&v);
    } else {
        fprintf(stderr, "r3d-view: %s\n", error.message);
    }
    r3d_renderer_destroy(v.renderer);
    r3d_mesh_destroy(v.mesh);
    return opened ? 0 : 1;
}

static void print_help(void) {
    puts("Usage: r3d-view [MODEL] [flags]\n\nShows a model in a window.\n");
    flags_print_help(FOR_VIEW);
    putchar('\n');
    for (const help_line *line = viewer_help; line->input; line++)
        printf("  %-14s%s\n", line->input, line->effect);
}

static int view_main(int count, char *const *words) {
    program_options options;
    r3d_error error;
    int status = 0;
    if (flags_parse(&options, FOR_VIEW, count, words, &error)) {
        fprintf(stderr, "r3d-view: %s\nUsage: r3d-view [MODEL] [flags]. See r3d-view --help.\n",
                error.message);
        status = error.code == R3D_ERROR_ARGUMENT ? 2 : 1;
    } else if (options.action == ACTION_HELP) {
        print_help();
    } else if (options.action == ACTION_VERSION) {
        puts("r3d-view " R3D_VERSION);
    } else if (look_load_panorama(&options, &error)) {
        fprintf(stderr, "r3d-view: %s\n", error.message);
        status = 1;
    } else {
        status = view(&options);
    }
    flags_free(&options);
    return status;
}

int PROGRAM_MAIN(int argc, native_char **argv) { return program_run(argc, argv, view_main); }
