#include "frame/edges.h"

#include "base/matrix.h"
#include "base/simd.h"
#include "base/sort.h"
#include "frame/clip.h"

enum { VERTICES = R3D_MESHLET_VERTICES, MOST_EDGES = 3 * R3D_MESHLET_PRIMITIVES };

bool r3d_culls_edges(const r3d_emitter *emitter) {
    /* Ordering is spared the edges that a solid's front is sure to hide. */
    return !emitter->plan->scene->dashes_hidden_edges &&
           (emitter->state->hides_backs ||
            (emitter->placement.is_solid && emitter->state->has_faces &&
             !emitter->plan->tests_depth));
}

/* Finds the first vertex at each one's position, so that a seam has one edge and not two. Returns
 * whether any is not its own. */
static bool weld(const r3d_vertex_input *input, uint8_t first[VERTICES]) {
    enum { HASH_BITS = 12 };
    const float *x = input->data, *y = x + input->stride, *z = y + input->stride;
    uint32_t hashes[VERTICES];
    /* Adding 0 turns -0 into 0. */
    for (uint32_t i = 0; i < VERTICES; i++)
        hashes[i] = (r3d_float_key(x[i] + 0.0f) + 3 * r3d_float_key(y[i] + 0.0f) +
                     ((r3d_float_key(z[i] + 0.0f) >> 7) ^ 9 * r3d_float_key(z[i] + 0.0f))) *
                        0x9E3779B1u >>
                    (32 - HASH_BITS);
    /* Only what has been written is read, so this needs no clearing. */
    uint8_t first_with_hash[1 << HASH_BITS];
    for (uint32_t i = input->vertex_count; i-- > 0;)
        first_with_hash[hashes[i]] = (uint8_t)i;
    bool has_seams = false;
    for (uint32_t i = 0; i < input->vertex_count; i++) {
        uint32_t same = first_with_hash[hashes[i]];
        while (same < i && (x[same] != x[i] || y[same] != y[i] || z[same] != z[i]))
            same++;
        first[i] = (uint8_t)same;
        has_seams |= same != i;
    }
    return has_seams;
}

/* Corners are in clip space, which serves for those that are out of view too (Olano and Greer's
 * homogeneous set-up). */
typedef struct clip_corners {
    r3d_vec3 at[VERTICES];   /* x, y and w */
    double depths[VERTICES]; /* times w */
} clip_corners;

static void find_corners(clip_corners *corners, const r3d_emitter *emitter,
                         const r3d_vertex_input *input) {
    const bool perspective = emitter->plan->lens.perspective;
    for (uint32_t i = 0; i < input->vertex_count; i++) {
        const r3d_vec3 clip = r3d_clip_position(&emitter->placement, input, i);
        corners->at[i] = (r3d_vec3){clip.x, clip.y, perspective ? clip.z : 1};
        corners->depths[i] = perspective ? 1 : clip.z;
    }
}

/* Positive if it runs clockwise. */
static inline double face_area(const clip_corners *corners, uint32_t word) {
    const r3d_vec3 *at = corners->at;
    return r3d_vec3_dot(at[word & 255], r3d_vec3_cross(at[word >> 8 & 255], at[word >> 16 & 255]));
}

/* How much nearer than its edge it gets within `reach` pixels. */
static double face_rise(const clip_corners *corners, uint32_t word, double reach) {
    r3d_vec3 gradient = {0, 0, 0};
    double nearest = 0, farthest = INFINITY;
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t own = word >> 8 * k & 255, next = word >> 8 * ((k + 1) % 3) & 255,
                       last = word >> 8 * ((k + 2) % 3) & 255;
        const double w = corners->at[own].z;
        const double depth = w > 0 ? corners->depths[own] / w : (double)INFINITY;
        nearest = depth > nearest ? depth : nearest;
        farthest = depth < farthest ? depth : farthest;
        gradient = r3d_vec3_add_scaled(
            gradient, r3d_vec3_cross(corners->at[next], corners->at[last]), corners->depths[own]);
    }
    const double rise =
        (fabs(gradient.x) + fabs(gradient.y)) * reach / fabs(face_area(corners, word));
    const double bounded = rise < nearest - farthest ? rise : nearest - farthest;
    return isfinite(bounded) ? bounded : 0;
}

/* A side's key is its lower vertex times VERTICES plus its higher; or 0 if it is no edge. */
typedef struct side_keys {
    uint32_t of[3][R3D_MESHLET_PRIMITIVES];
} side_keys;

static inline uint32_t side_key(int32_t from, int32_t to, uint32_t is_edge) {
    return (uint32_t)(from < to ? from * VERTICES + to : to * VERTICES + from) & (0 - is_edge);
}

/* Returns how many of the faces have three different corners; the others have no edges. Compilers
 * turn the loop into vector code, and it reads on to a multiple of four. */
static uint32_t find_keys(side_keys *restrict keys, const uint32_t *restrict faces,
                          uint32_t count) {
    uint32_t kept = 0;
    for (size_t first = 0; first < count; first += 4) {
        for (size_t lane = 0; lane < 4; lane++) {
            const size_t i = first + lane;
            const int32_t a = faces[i] & 255, b = faces[i] >> 8 & 255, c = faces[i] >> 16 & 255;
            const uint32_t counts = (a != b) & (b != c) & (c != a) & ((int32_t)i < (int32_t)count);
            keys->of[0][i] = side_key(a, b, faces[i] >> R3D_EDGE_SHIFT & counts);
            keys->of[1][i] = side_key(b, c, faces[i] >> (R3D_EDGE_SHIFT + 1) & counts);
            keys->of[2][i] = side_key(c, a, faces[i] >> (R3D_EDGE_SHIFT + 2) & counts);
            kept += counts;
        }
    }
    return kept;
}

/* With no branch: whether a side is new is close to random. */
static inline size_t add_edge(uint32_t *edges, size_t count, uint8_t *unseen, uint32_t key) {
    edges[count] = key;
    count += unseen[key];
    unseen[key] = 0;
    return count;
}

static uint32_t list_edges(uint32_t *edges, const side_keys *keys, uint32_t face_count,
                           uint32_t vertex_count) {
    uint8_t unseen[VERTICES * VERTICES];
    memset(unseen, 1, (size_t)vertex_count * VERTICES);
    unseen[0] = 0;
    size_t count = 0;
    for (size_t i = 0; i < face_count; i++) {
        count = add_edge(edges, count, unseen, keys->of[0][i]);
        count = add_edge(edges, count, unseen, keys->of[1][i]);
        count = add_edge(edges, count, unseen, keys->of[2][i]);
    }
    return (uint32_t)count;
}

/* Each edge takes the steepest of its faces. */
static void find_rises(r3d_meshlet_edges *self, const uint32_t *edges, const side_keys *keys,
                       const clip_corners *corners, const uint32_t *faces, uint32_t face_count) {
    float steepest[VERTICES * VERTICES];
    for (uint32_t i = 0; i < self->strokes.count; i++)
        steepest[edges[i]] = 0;
    steepest[0] = 0;
    for (uint32_t i = 0; i < face_count; i++) {
        const float rise = (float)fmin(
            face_rise(corners, faces[i], 0.75 * (double)self->strokes.paint->width), 1e30);
        for (uint32_t k = 0; k < 3; k++)
            steepest[keys->of[k][i]] = vf_max(rise, steepest[keys->of[k][i]]);
    }
    for (uint32_t i = 0; i < self->strokes.count; i++)
        self->rises[i] = steepest[edges[i]];
}

void r3d_find_edges(r3d_meshlet_edges *self, r3d_emitter *emitter, const r3d_meshlet *meshlet,
                    const r3d_vertex_input *input) {
    const bool pulled = emitter->plan->pulls_strokes && emitter->state->has_faces;
    const bool culls = r3d_culls_edges(emitter) && !r3d_faces_the_eye(&emitter->placement, meshlet);
    clip_corners corners;
    if (culls || pulled)
        find_corners(&corners, emitter, input);
    const uint32_t *faces = input->primitives;
    uint32_t face_count = input->primitive_count, own[R3D_MESHLET_PRIMITIVES + 4];
    if (culls) {
        face_count = 0;
        for (uint32_t i = 0; i < input->primitive_count; i++) {
            own[face_count] = faces[i];
            face_count += (face_area(&corners, faces[i]) > 0) == emitter->placement.mirrored;
        }
        faces = own;
    }
    memset(own + face_count, 0, 4 * sizeof *own);
    uint8_t first[VERTICES];
    if (weld(input, first)) {
        for (uint32_t i = 0; i < face_count; i++)
            own[i] = (faces[i] & 0xFF000000) | (uint32_t)first[faces[i] >> 16 & 255] << 16 |
                     (uint32_t)first[faces[i] >> 8 & 255] << 8 | first[faces[i] & 255];
        faces = own;
    }
    side_keys keys;
    self->triangles = find_keys(&keys, faces, face_count);
    uint32_t edges[MOST_EDGES + 1];
    const uint32_t count = list_edges(edges, &keys, face_count, input->vertex_count);
    uint32_t *words = r3d_cursor_alloc(emitter->cursor, count * sizeof *words);
    for (size_t i = 0; words && i < count; i++)
        words[i] = edges[i] / VERTICES | edges[i] % VERTICES << 8;
    self->strokes = r3d_edge_strokes(emitter, words, words ? count : 0);
    self->strokes.rises = self->rises;
    if (pulled && words)
        find_rises(self, edges, &keys, &corners, faces, face_count);
}
