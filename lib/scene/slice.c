/* An edge is always cut from the end that stays, so the faces on its two sides and the cap all get
 * the very same new corner, and no crack opens. */
#include "scene/slice.h"

enum { VERTICES = R3D_MESHLET_VERTICES, NO_VERTEX = 255 };

/* A primitive needs at most four vertices. */
enum { MOST_PIECES = R3D_MESHLET_PRIMITIVES / (VERTICES / 4) + 1 };

typedef struct slicer {
    r3d_sliced *sliced;
    const r3d_shells *shells;
    uint32_t instance;
    const r3d_meshlet *meshlet;
    double heights[VERTICES];
    /* The writer's vertex between one that stays and one that goes; on the diagonal, at the first.
     */
    uint8_t made[VERTICES][VERTICES];
    r3d_meshlet_writer writer;
} slicer;

r3d_knife r3d_knife_of(r3d_section_plane plane, const r3d_object *object,
                       const r3d_instance *instance) {
    r3d_mat4 place;
    r3d_instance_matrix(&place, object, instance);
    const r3d_vec3 normal = r3d_matrix_pull_back(&place, plane.normal);
    const double length = r3d_vec3_length(normal), scale = length > 0 ? 1 / length : 1;
    return (r3d_knife){r3d_vec3_scale(normal, scale),
                       (plane.distance - r3d_vec3_dot(plane.normal, r3d_matrix_column(&place, 3))) *
                           scale,
                       r3d_node_rounding(&object->mesh->nodes[instance->node]) / 4};
}

r3d_fate r3d_fate_of_meshlet(const r3d_knife *knife, const r3d_meshlet *meshlet) {
    return r3d_fate_of_box(knife, r3d_vec3_load(meshlet->center), r3d_vec3_load(meshlet->extent));
}

static uint8_t make_vertex(slicer *s, uint32_t stays, uint32_t goes) {
    const size_t stride = s->meshlet->vertex_count;
    const float *from = s->meshlet->data + stays, *to = s->meshlet->data + goes;
    if (stays == goes)
        return r3d_meshlet_writer_vertex(&s->writer, from, stride);
    const double share = s->heights[stays] / (s->heights[stays] - s->heights[goes]);
    const uint8_t vertex = s->writer.open.vertex_count++;
    for (size_t row = 0, at = 0, count = s->meshlet->row_count; row < count; row++, at += stride)
        s->writer.rows[row][vertex] =
            (float)(from[at] + ((double)to[at] - from[at]) * share) + 0.0f;
    return vertex;
}

static inline uint32_t vertex_at(slicer *s, uint32_t stays, uint32_t goes) {
    goes = s->heights[stays] == 0 ? stays : goes;
    if (s->made[stays][goes] == NO_VERTEX)
        s->made[stays][goes] = make_vertex(s, stays, goes);
    return s->made[stays][goes];
}

static inline void add_triangle(slicer *s, uint32_t a, uint32_t b, uint32_t c, uint32_t edges,
                                uint32_t source) {
    if (a != b && b != c && c != a)
        r3d_meshlet_writer_add(&s->writer, a | b << 8 | c << 16 | edges << R3D_EDGE_SHIFT, source);
}

static void add_segment(slicer *s, uint32_t from, uint32_t to, uint32_t source) {
    r3d_prefetch(&s->shells->of_source[source]);
    r3d_segment *segment = &s->sliced->segments[s->sliced->segment_count];
    const bool has_color = s->sliced->rest.group.attributes & R3D_HAS_COLOR;
    bool has_length = false;
    for (size_t k = 0; k < 3; k++) {
        segment->ends[0][k] = s->writer.rows[k][from];
        segment->ends[1][k] = s->writer.rows[k][to];
        segment->color[k] = has_color ? s->writer.rows[R3D_RED + k][from] : 1;
        has_length |= segment->ends[0][k] != segment->ends[1][k];
    }
    segment->source = source;
    segment->instance = s->instance;
    s->sliced->segment_count += has_length;
}

/* Left until last, when the marks have come from memory. */
static void assign_shells(r3d_sliced *sliced, const r3d_shells *shells) {
    for (uint32_t i = 0; i < sliced->segment_count; i++) {
        r3d_segment *segment = &sliced->segments[i];
        const uint32_t mark = shells->of_source[segment->source];
        segment->shell = mark == R3D_NONE ? mark : mark / 2;
        const bool reverses = mark % 2 && sliced->rest.role != R3D_ROLE_CAP;
        for (size_t k = 0; reverses && k < 3; k++) {
            const float start = segment->ends[0][k];
            segment->ends[0][k] = segment->ends[1][k];
            segment->ends[1][k] = start;
        }
    }
}

/* `gone` has a bit for each corner that is removed, which is one or two of them. */
static void cut_triangle(slicer *s, uint32_t word, uint32_t gone, uint32_t source) {
    const bool keeps_two = !(gone & (gone - 1));
    const uint32_t odd = r3d_lowest_bit(keeps_two ? gone : ~gone);
    const uint32_t a = word >> 8 * odd & 255, b = word >> 8 * ((odd + 1) % 3) & 255,
                   c = word >> 8 * ((odd + 2) % 3) & 255;
    const uint32_t edges = (word >> R3D_EDGE_SHIFT & 7) * 9 >> odd & 7; /* ab, bc and ca */
    if (!keeps_two) {
        const uint32_t exit = vertex_at(s, a, b), entry = vertex_at(s, a, c);
        add_triangle(s, vertex_at(s, a, a), exit, entry, edges | 2, source);
        add_segment(s, entry, exit, source);
        return;
    }
    const uint32_t entry = vertex_at(s, b, a), exit = vertex_at(s, c, a);
    const uint32_t first = vertex_at(s, b, b), second = vertex_at(s, c, c);
    /* Where one of the two has no area, the side between them is the other's edge. */
    add_triangle(s, entry, first, second, (edges & 3) | (second == exit ? 4u : 0), source);
    add_triangle(s, entry, second, exit,
                 (entry == first ? edges >> 1 & 1 : 0) | (edges >> 1 & 2) | 4, source);
    add_segment(s, entry, exit, source);
}

static void cut_primitive(slicer *s, uint32_t word, uint32_t gone, uint32_t source) {
    const uint32_t kind = s->meshlet->kind;
    if (gone && kind == R3D_TRIANGLES) {
        cut_triangle(s, word, gone, source);
        return;
    }
    uint32_t made = word & 0xFF000000;
    for (uint32_t k = 0; k < kind; k++) {
        const uint32_t own = word >> 8 * k & 255;
        made |= vertex_at(s, gone >> k & 1 ? word >> 8 * (1 - k) & 255 : own, own) << 8 * k;
    }
    if (!gone || (made & 255) != made >> 8)
        r3d_meshlet_writer_add(&s->writer, made, source);
}

static void start_piece(slicer *s) {
    r3d_meshlet_writer_flush(&s->writer);
    memset(s->made, NO_VERTEX, s->meshlet->vertex_count * sizeof *s->made);
}

static void keep_whole(r3d_meshlet_writer *writer, const r3d_meshlet *meshlet) {
    writer->meshlets[writer->meshlet_count++] = *meshlet;
    writer->primitive_count += meshlet->primitive_count;
}

static void cut_meshlet(slicer *s, const r3d_meshlet *meshlet, const r3d_knife *knife) {
    uint64_t removed = 0;
    for (uint32_t i = 0; i < meshlet->vertex_count; i++) {
        s->heights[i] = r3d_knife_height(knife, r3d_meshlet_position(meshlet, i));
        removed |= (uint64_t)(s->heights[i] > 0) << i;
    }
    if (!removed) {
        keep_whole(&s->writer, meshlet);
        return;
    }
    s->meshlet = meshlet;
    s->writer.open = *meshlet;
    s->writer.open.vertex_count = s->writer.open.primitive_count = 0;
    start_piece(s);
    const uint32_t *words = r3d_meshlet_primitives(meshlet), all = (1u << meshlet->kind) - 1;
    for (uint32_t i = 0, count = meshlet->primitive_count; i < count; i++) {
        const uint32_t word = words[i];
        const uint32_t gone =
            (uint32_t)((removed >> (word & 63) & 1) | (removed >> (word >> 8 & 63) & 1) << 1 |
                       (removed >> (word >> 16 & 63) & 1) << 2) &
            all;
        if (gone == all)
            continue;
        if (!r3d_meshlet_writer_fits(&s->writer, 4, 2))
            start_piece(s);
        cut_primitive(s, word, gone, words[count + i]);
    }
    r3d_meshlet_writer_flush(&s->writer);
}

static void write_rim(r3d_sliced *sliced, r3d_meshlet_writer *writer) {
    if (!r3d_meshlet_writer_start(writer, writer->cursor,
                                  sliced->segment_count / (VERTICES / 2) + 1))
        return;
    writer->open = (r3d_meshlet){.row_count = 3, .kind = R3D_LINES};
    for (const r3d_segment *segment = sliced->segments;
         segment < sliced->segments + sliced->segment_count; segment++) {
        if (!r3d_meshlet_writer_fits(writer, 2, 1))
            r3d_meshlet_writer_flush(writer);
        const uint32_t from = r3d_meshlet_writer_vertex(writer, segment->ends[0], 1);
        const uint32_t to = r3d_meshlet_writer_vertex(writer, segment->ends[1], 1);
        r3d_meshlet_writer_add(writer, from | to << 8, segment->source);
    }
    sliced->rim = (r3d_slice_run){sliced->rest.instance,
                                  NULL,
                                  {.kind = R3D_LINES, .attributes = R3D_HAS_POSITION},
                                  R3D_ROLE_RIM};
    r3d_run_take(&sliced->rim, writer);
}

void r3d_slice_run_with(r3d_sliced *sliced, const r3d_knife *knife, const r3d_mesh *mesh,
                        const r3d_shells *shells, bool needs_rim, r3d_cursor *cursor) {
    r3d_slice_run *run = &sliced->rest;
    const r3d_meshlet *const first = run->meshlets, *const end = first + run->group.meshlet_count;
    size_t counts[R3D_REMOVED + 1] = {0}, primitives = 0;
    for (const r3d_meshlet *meshlet = first; meshlet < end; meshlet++) {
        const r3d_fate fate = r3d_fate_of_meshlet(knife, meshlet);
        counts[fate]++;
        if (fate == R3D_STRADDLES) {
            primitives += meshlet->primitive_count;
            r3d_meshlet_prefetch(meshlet, true);
        }
    }
    if (counts[R3D_KEPT] == run->group.meshlet_count)
        return;
    run->group.meshlet_count = 0;
    slicer s;
    s.sliced = sliced;
    s.shells = shells;
    s.instance = (uint32_t)(run->instance - mesh->instances);
    sliced->segments = r3d_cursor_alloc(
        cursor, run->group.kind == R3D_TRIANGLES ? primitives * sizeof *sliced->segments : 0);
    if (!sliced->segments ||
        !r3d_meshlet_writer_start(&s.writer, cursor,
                                  counts[R3D_KEPT] + counts[R3D_STRADDLES] * MOST_PIECES))
        return;
    for (const r3d_meshlet *meshlet = first; meshlet < end; meshlet++) {
        const r3d_fate fate = r3d_fate_of_meshlet(knife, meshlet);
        if (fate == R3D_KEPT)
            keep_whole(&s.writer, meshlet);
        else if (fate == R3D_STRADDLES)
            cut_meshlet(&s, meshlet, knife);
    }
    r3d_run_take(run, &s.writer);
    assign_shells(sliced, shells);
    if (needs_rim && sliced->segment_count)
        write_rim(sliced, &s.writer);
}
