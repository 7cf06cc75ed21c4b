#include "scene/caps.h"

#include "mesh/ears.h"
#include "scene/bridges.h"

typedef struct capper {
    r3d_loops loops;
    /* Of the outline at hand. */
    r3d_ear_corner *outline;
    r3d_ear_node *nodes;
    r3d_ear *ears;
    uint32_t *numbers; /* of its corners, among those of the loops */
    /* By corner: its vertex in the writer, plus the number of the meshlet times 256; or 0. */
    uint32_t *vertices;
    uint32_t meshlet;
    uint32_t *slivers; /* by corner: the one that ends a bridge there, or R3D_NONE */
    float values[9];   /* of a vertex: the position, any colour, and the normal */
    r3d_meshlet_writer writer;
} capper;

static void add_triangle(capper *c, const uint32_t corners[3], uint32_t edges, uint32_t source) {
    if (!r3d_meshlet_writer_fits(&c->writer, 3, 1)) {
        r3d_meshlet_writer_flush(&c->writer);
        c->meshlet++;
    }
    uint32_t word = edges << R3D_EDGE_SHIFT;
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t *vertex = &c->vertices[corners[k]];
        if (*vertex >> 8 != c->meshlet) {
            memcpy(c->values, c->loops.corners[corners[k]].position, 3 * sizeof(float));
            *vertex = c->meshlet << 8 | r3d_meshlet_writer_vertex(&c->writer, c->values, 1);
        }
        word |= (*vertex & 255) << 8 * k;
    }
    r3d_meshlet_writer_add(&c->writer, word, source);
}

/* A lone hole is the outline of a solid that is inside out, and is turned round. */
static uint32_t list_outline(capper *c, const r3d_loop *loop) {
    const r3d_loop_corner *corners = c->loops.corners;
    uint32_t count = 0, corner = loop->first;
    do {
        c->numbers[count++] = corner;
        corner = corners[corner].next;
    } while (corner != loop->first);
    for (uint32_t i = 0; loop->area < 0 && i < count / 2; i++) {
        corner = c->numbers[i];
        c->numbers[i] = c->numbers[count - 1 - i];
        c->numbers[count - 1 - i] = corner;
    }
    for (uint32_t i = 0; i < count; i++)
        memcpy(c->outline[i].at, corners[c->numbers[i]].at, sizeof c->outline->at);
    return count;
}

/* Most outlines are convex. Takes every other corner as an ear, round after round. If no ear is
 * turned over by more than `rounding`, they tile the outline. */
static bool halve_outline(const capper *c, uint32_t count, double rounding) {
    r3d_ear *ear = c->ears;
    for (uint32_t step = 1; 2 * step < count; step *= 2) {
        for (uint32_t i = 0; i + step < count; i += 2 * step) {
            const uint32_t middle = i + step, last = middle + step < count ? middle + step : 0;
            const double *a = c->outline[i].at, *b = c->outline[middle].at,
                         *d = c->outline[last].at;
            const double x = d[0] - a[0], y = d[1] - a[1];
            if ((b[0] - a[0]) * y - (b[1] - a[1]) * x < -rounding * (fabs(x) + fabs(y)))
                return false;
            const uint32_t edges = (step == 1 ? 1u : 0) | ((middle + 1) % count == last ? 2u : 0) |
                                   (last + 1 == count && !i ? 4u : 0);
            *ear++ = (r3d_ear){{i, middle, last}, (uint8_t)edges};
        }
    }
    return true;
}

/* Returns NULL if the outline is too tangled, or memory ran out. */
static r3d_cap *cap_loop(capper *c, const r3d_mesh *mesh, const r3d_loop *loop,
                         const r3d_knife *knife, r3d_cursor *cursor) {
    const uint32_t count = list_outline(c, loop), source = loop->most.source;
    r3d_cap *cap = r3d_cursor_alloc(cursor, sizeof *cap);
    const r3d_vec3 normal = knife->normal;
    if (!cap ||
        !(halve_outline(c, count, knife->rounding) ||
          r3d_clip_ears(c->outline, count, c->nodes, c->ears)) ||
        !r3d_meshlet_writer_start(&c->writer, cursor, count / (R3D_MESHLET_VERTICES / 6) + 1))
        return NULL;
    const r3d_instance *instance = &mesh->instances[loop->most.instance];
    *cap = (r3d_cap){.run = {instance, NULL, mesh->groups[instance->group], R3D_ROLE_CAP},
                     .area = fabs(loop->area)};
    cap->run.group.attributes &= R3D_HAS_POSITION | R3D_HAS_COLOR | R3D_HAS_NORMAL;
    const uint32_t rows = r3d_count_bits(cap->run.group.attributes);
    c->writer.open = (r3d_meshlet){.cone_axis = {(float)normal.x, (float)normal.y, (float)normal.z},
                                   .cone_cos = 0.9999f,
                                   .row_count = (uint8_t)rows,
                                   .kind = R3D_TRIANGLES};
    memcpy(c->values + 3, loop->most.color, sizeof loop->most.color);
    memcpy(c->values + rows - 3, c->writer.open.cone_axis, 3 * sizeof(float));
    c->meshlet++;
    for (const r3d_ear *ear = c->ears; ear < c->ears + count - 2; ear++) {
        const uint32_t corners[3] = {c->numbers[ear->corners[0]], c->numbers[ear->corners[1]],
                                     c->numbers[ear->corners[2]]};
        add_triangle(c, corners, ear->edges, source);
    }
    for (uint32_t i = 0; i < count; i++)
        if (c->slivers[c->numbers[i]] != R3D_NONE)
            add_triangle(c, c->loops.slivers[c->slivers[c->numbers[i]]], 0, source);
    r3d_run_take(&cap->run, &c->writer);
    return cap;
}

r3d_cap *r3d_cap_shell(const r3d_mesh *mesh, const r3d_segment *const *segments, uint32_t count,
                       const r3d_knife *knife, r3d_cursor *cursor, r3d_cursor scratch) {
    capper c;
    if (!r3d_find_loops(&c.loops, segments, count, knife, &scratch) ||
        !r3d_bridge_holes(&c.loops, &scratch))
        return NULL;
    const size_t corners = c.loops.corner_count;
    c.outline = r3d_cursor_alloc(&scratch, corners * sizeof *c.outline);
    c.nodes = r3d_cursor_alloc(&scratch, corners * sizeof *c.nodes);
    c.ears = r3d_cursor_alloc(&scratch, corners * sizeof *c.ears);
    c.numbers = r3d_cursor_alloc(&scratch, 3 * corners * sizeof *c.numbers);
    if (!c.outline || !c.nodes || !c.ears || !c.numbers)
        return NULL;
    c.vertices = memset(c.numbers + corners, 0, corners * sizeof *c.vertices);
    c.slivers = memset(c.vertices + corners, 255, corners * sizeof *c.slivers);
    c.meshlet = 0;
    for (uint32_t i = 0; i < c.loops.sliver_count; i++)
        c.slivers[c.loops.slivers[i][2]] = i;
    r3d_cap *caps = NULL;
    for (const r3d_loop *loop = c.loops.loops; loop < c.loops.loops + c.loops.loop_count; loop++) {
        r3d_cap *cap = loop->is_bridged ? NULL : cap_loop(&c, mesh, loop, knife, cursor);
        if (cap) {
            cap->next = caps;
            caps = cap;
        }
    }
    return caps;
}
