/* r3d-view: shows a model in a window. */
#include "aids.h"
#include "commands.h"
#include "paint.h"
#include "panel.h"
#include "parts.h"
#include "section.h"

#include "common/path.h"
#include "common/program.h"
#include "programs/flags.h"
#include "programs/model.h"
#include "window/font.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { TICKS_TO_SETTLE = 4 };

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
}

static void show_model(viewer *v, r3d_mesh *mesh) {
    if (!parts_reset(v, mesh)) {
        r3d_mesh_destroy(mesh);
        r3d_error_set(&v->status, R3D_ERROR_MEMORY, "out of memory for %s", v->next_name.message);
        return;
    }
    r3d_mesh_destroy(v->mesh);
    v->mesh = mesh;
    v->scene.object_count = 1;
    v->name = v->next_name;
    const r3d_mesh_info *info = r3d_mesh_get_info(mesh);
    const char *variant = v->options->variant;
    const bool lacks_variant = variant && r3d_mesh_find_variant(mesh, variant) == R3D_NONE;
    v->object.variant = lacks_variant ? NULL : variant;
    v->scene.up = v->scene.camera.up = options_up_axis(v->options, mesh);
    command_run(v, '0');
    section_apply(v);

    const char *hint = model_print_warnings("r3d-view", info);
    if (info->warning_count)
        SET_STATUS(v, "Warning 1 of %u: %s%s%s", (unsigned)info->warning_count, info->warnings[0],
                   hint ? "; " : "", hint ? hint : "");
    else if (lacks_variant)
        SET_STATUS(v, "This model has no variant named \"%s\"", variant);
    else
        SET_STATUS(v, "Drag to turn, scroll to zoom, click to choose a part%s",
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
    if (mesh)
        show_model(v, mesh);
    else if (v->status.code == R3D_ERROR_CANCELLED)
        SET_STATUS(v, "Stopped loading %s", v->next_name.message);
    else
        fprintf(stderr, "r3d-view: %s\n", v->status.message);
    fflush(stderr);
    return true;
}

static bool is_held(const viewer *v) { return v->controls.pressed || v->section.grip != NOT_HELD; }

/* Returns whether the picture has just come to rest. */
static bool settle(viewer *v) {
    return v->draft.ticks_left && !is_held(v) && --v->draft.ticks_left == 0;
}

/* Returns whether anything has changed. */
static bool take_input(viewer *v, const ui_event *e) {
    if (v->shows_help && e->kind == EVENT_PRESS) {
        v->shows_help = false;
        return true;
    }
    const double share = v->section.share;
    orbit_result result = ORBIT_NOTHING;
    bool changed = section_drag(v, e) || panel_handle(v, window_canvas(), e);
    if (!changed)
        result = orbit_controls_handle(&v->controls, &v->scene.camera, v->view.area, e);
    if (result == ORBIT_CLICKED)
        parts_click(v, e->x, e->y);
    else if (result == ORBIT_NOTHING && e->kind == EVENT_KEY)
        changed = command_run(v, e->key < 128 ? tolower(e->key) : e->key);
    v->fitted &= result != ORBIT_MOVED;
    if (result == ORBIT_MOVED || (share != v->section.share && is_held(v)))
        v->draft.ticks_left = TICKS_TO_SETTLE;
    return changed || result != ORBIT_NOTHING;
}

static void handle(void *user, const ui_event *e) {
    viewer *v = user;
    bool changed = true;
    if (e->kind == EVENT_DROP) {
        start_loading(v, e->path);
    } else if (e->kind == EVENT_TICK) {
        changed = follow_loading(v);
        changed |= settle(v);
    } else {
        changed = take_input(v, e);
    }
    window_set_ticking(v->loader || (v->draft.ticks_left && !is_held(v)));
    if (changed) {
        viewer_lay_out(v); /* now, because more input may come before the next paint */
        window_repaint();
    }
}

static int view(const program_options *options) {
    viewer v = {.options = options,
                .scene = options_scene(options),
                .parts.chosen = R3D_NONE,
                .fitted = true,
                .shows_panel = true,
                .shows_grid = true,
                .shows_axes = true};
    v.scene.objects = &v.object;
    look_apply(options, &v.scene, &v.lights);
    v.scene.background = r3d_color_hex(0x343a44);
    const window_desc desc = {"r3d-view", 900 + PANEL_WIDTH, 660,    320,
                              240,        viewer_paint,      handle, &v};
    r3d_error error;
    v.renderer = r3d_renderer_create(&options->renderer, &error);
    v.aids = v.renderer ? aids_create(&error) : NULL;
    const bool opened = v.aids && window_open(&desc, &error);
    if (opened) {
        font_open(desc.title);
        if (options->model_count)
            start_loading(&v, options->models[0]);
        window_set_ticking(v.loader != NULL);
        window_run();
        stop_loading(&v);
    } else {
        fprintf(stderr, "r3d-view: %s\n", error.message);
    }
    aids_destroy(v.aids);
    r3d_renderer_destroy(v.renderer);
    r3d_mesh_destroy(v.mesh);
    free(v.parts.hidden);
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
