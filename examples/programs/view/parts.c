#include "parts.h"

#include <stdlib.h>

static const char *name_of(const viewer *v, uint32_t part) {
    return r3d_mesh_get_info(v->mesh)->parts[part];
}

bool parts_reset(viewer *v, const r3d_mesh *mesh) {
    const size_t count = r3d_mesh_get_info(mesh)->part_count;
    bool *flags = calloc(3 * count + 1, sizeof *flags);
    if (!flags)
        return false;
    free(v->parts.hidden);
    v->parts = (part_flags){flags, flags + count, flags + 2 * count, R3D_NONE};
    v->object = (r3d_object){.mesh = mesh, .hidden_parts = flags};
    v->tape.count = 0;
    return true;
}

void parts_choose(viewer *v, uint32_t part) {
    if (v->parts.chosen != R3D_NONE)
        v->parts.highlighted[v->parts.chosen] = false;
    v->parts.chosen = part;
    v->object.highlighted_parts = part == R3D_NONE ? NULL : v->parts.highlighted;
    if (part != R3D_NONE) {
        v->parts.highlighted[part] = true;
        SET_STATUS(v, "Part %s", name_of(v, part));
    }
}

/* While parts are isolated, this adds one to them or takes it away. */
void parts_toggle(viewer *v, uint32_t part) {
    bool *flag = v->object.isolated_parts ? &v->parts.isolated[part] : &v->parts.hidden[part];
    *flag = !*flag;
    v->fitted = false;
    SET_STATUS(v, "%s %s", *flag == !v->object.isolated_parts ? "Hid" : "Showing",
               name_of(v, part));
}

void parts_show_all(viewer *v) {
    if (v->mesh)
        memset(v->parts.hidden, 0, viewer_part_count(v) * sizeof(bool));
    v->object.isolated_parts = NULL;
    SET_STATUS(v, "Showing all parts");
}

void parts_isolate(viewer *v) {
    const uint32_t part = v->parts.chosen;
    if (part == R3D_NONE && !v->object.isolated_parts) {
        SET_STATUS(v, "Click a part first");
        return;
    }
    parts_show_all(v);
    v->fitted = true;
    if (part == R3D_NONE)
        return;
    memset(v->parts.isolated, 0, viewer_part_count(v) * sizeof(bool));
    v->parts.isolated[part] = true;
    v->object.isolated_parts = v->parts.isolated;
    parts_choose(v, R3D_NONE);
    SET_STATUS(v, "Showing only %s", name_of(v, part));
}

/* What is only rounding counts as 0. */
static double share_of(double step, double length) {
    return fabs(step) > 1e-5 * length ? fabs(step) : 0;
}

static void measure_to(viewer *v, r3d_vec3 point) {
    viewer_tape *tape = &v->tape;
    tape->count %= 2;
    tape->ends[tape->count++] = point;
    const r3d_vec3 run = r3d_vec3_sub(point, tape->ends[0]);
    const double length = r3d_vec3_length(run);
    if (tape->count == 1)
        SET_STATUS(v, "From %.7g, %.7g, %.7g. Click the other end", point.x, point.y, point.z);
    else
        SET_STATUS(v, "Distance %.5g, of which %.5g along x, %.5g along y and %.5g along z", length,
                   share_of(run.x, length), share_of(run.y, length), share_of(run.z, length));
}

void parts_click(viewer *v, int x, int y) {
    static const char *const kinds[] = {"", "point", "line", "triangle"};
    r3d_hit hit;
    if (r3d_pick(&v->scene, (uint32_t)v->view.area.width, (uint32_t)v->view.area.height, x + 0.5,
                 y + 0.5, &hit, &v->status))
        return;
    parts_choose(v, v->tape.is_on ? R3D_NONE : hit.part);
    if (!hit.found) {
        SET_STATUS(v, "Nothing is there");
    } else if (v->tape.is_on) {
        measure_to(v, hit.position);
    } else {
        const char *material = r3d_mesh_get_info(v->mesh)->materials[hit.material].name;
        r3d_error what = {R3D_OK, "the section"};
        if (!hit.is_cap)
            r3d_error_set(&what, R3D_OK, "%s %u", kinds[hit.kind], (unsigned)hit.triangle);
        SET_STATUS(v, "Part %s, material %s, %s, at %.7g, %.7g, %.7g", name_of(v, hit.part),
                   material && *material ? material : "default", what.message, hit.position.x,
                   hit.position.y, hit.position.z);
    }
}
