#include "section.h"

#define KNOB_REACH 14 /* pixels at 96 DPI */

static double span_of(const viewer *v) {
    const r3d_box box = r3d_mesh_get_info(v->mesh)->bounds;
    return r3d_vec3_dot(r3d_vec3_sub(box.high, box.low), viewer_axis(v->section.axis));
}

r3d_vec3 section_knob(const viewer *v) {
    const r3d_box box = r3d_mesh_get_info(v->mesh)->bounds;
    const r3d_vec3 step =
        r3d_vec3_scale(viewer_axis(v->section.axis), (v->section.share - 0.5) * span_of(v));
    return r3d_vec3_add(r3d_vec3_scale(r3d_vec3_add(box.low, box.high), 0.5), step);
}

void section_apply(viewer *v) {
    viewer_section *s = &v->section;
    uint32_t count = v->options->section_count;
    memcpy(s->planes, v->options->sections, sizeof s->planes);
    s->is_on &= v->mesh != NULL;
    if (s->is_on) {
        const r3d_vec3 normal = r3d_vec3_scale(viewer_axis(s->axis), s->keeps_high ? -1 : 1);
        count += count < R3D_MAX_SECTION_PLANES;
        s->planes[count - 1] = (r3d_section_plane){normal, r3d_vec3_dot(normal, section_knob(v))};
    }
    v->scene.section_planes = s->planes;
    v->scene.section_plane_count = count;
}

void section_move_to(viewer *v, double share) {
    v->section.share = fmax(0, fmin(share, 1));
    section_apply(v);
    if (v->section.is_on)
        SET_STATUS(v, "Section at %c = %.6g. Drag its knob to move it", "xyz"[v->section.axis],
                   r3d_vec3_dot(section_knob(v), viewer_axis(v->section.axis)));
    else
        SET_STATUS(v, "No section");
}

void section_toggle(viewer *v, uint32_t axis) {
    const r3d_vec3 back = r3d_vec3_sub(v->scene.camera.eye, v->scene.camera.target);
    v->section = (viewer_section){.is_on = !v->section.is_on || v->section.axis != axis,
                                  .axis = axis,
                                  .keeps_high = r3d_vec3_dot(back, viewer_axis(axis)) < 0};
    section_move_to(v, 0.5);
}

/* How far the knob goes in the picture over the whole box. If its way points at the eye, a drag up
 * or down moves it. */
static r3d_vec3 knob_travel(const viewer *v, r3d_vec3 pixel) {
    const r3d_vec3 step = r3d_vec3_scale(viewer_axis(v->section.axis), span_of(v) / 100);
    r3d_vec3 next = pixel;
    (void)viewer_project(v, r3d_vec3_add(section_knob(v), step), &next);
    const r3d_vec3 travel = {(next.x - pixel.x) * 100, (next.y - pixel.y) * 100, 0};
    return r3d_vec3_length(travel) > 20 ? travel : (r3d_vec3){0, -v->view.area.height / 2.0, 0};
}

bool section_drag(viewer *v, const ui_event *e) {
    viewer_section *s = &v->section;
    r3d_vec3 knob;
    if (!s->is_on || e->kind > EVENT_RELEASE || !viewer_project(v, section_knob(v), &knob))
        return false;
    if (e->kind == EVENT_PRESS) {
        const bool takes =
            !e->secondary && rect_contains(v->view.area, e->x, e->y) &&
            hypot(e->x - knob.x, e->y - knob.y) < canvas_px(window_canvas(), KNOB_REACH);
        s->grip = takes ? HELD_BY_KNOB : NOT_HELD;
    }
    if (s->grip != HELD_BY_KNOB)
        return false;
    const r3d_vec3 travel = knob_travel(v, knob), moved = {e->x - s->x, e->y - s->y, 0};
    if (e->kind != EVENT_PRESS)
        section_move_to(v, s->share + r3d_vec3_dot(moved, travel) / r3d_vec3_dot(travel, travel));
    s->grip = e->kind == EVENT_RELEASE ? NOT_HELD : s->grip;
    s->x = e->x;
    s->y = e->y;
    return true;
}
