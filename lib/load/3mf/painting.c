/* The digits are hexadecimal, and are read from the end. A node's two low bits count the sides that
 * are halved. In a leaf the two high bits are its filament, or 3 for one that the next digits add
 * to; otherwise they are the corner from which the children are laid out. Those follow, last first.
 */
#include "load/3mf/painting.h"

#include "base/text.h"

enum { DEEPEST = 40, LONG_FILAMENT = 3 };

typedef struct tree_walk {
    const char *digits;
    size_t left;
    uint32_t leaf_count;
    /* NULL, to count only. */
    r3d_builder *builder;
    r3d_3mf_take_leaf *take;
    void *user;
} tree_walk;

/* 16 if there is none. */
static uint32_t next_digit(tree_walk *w) {
    return w->left ? r3d_hex_digit(w->digits[--w->left]) : 16;
}

static bool walk_leaf(tree_walk *w, const r3d_3mf_corner corners[3], uint32_t filament) {
    for (uint32_t more = filament == LONG_FILAMENT ? 15 : 0; more == 15; filament += more)
        if ((more = next_digit(w)) == 16)
            return false;
    w->leaf_count++;
    return !w->builder || w->take(w->user, corners, filament);
}

static bool add_midpoint(r3d_builder *builder, r3d_3mf_corner a, r3d_3mf_corner b,
                         r3d_3mf_corner *middle) {
    middle->vertex = r3d_builder_vertex_count(builder, R3D_POSITIONS);
    for (size_t k = 0; k < 3; k++)
        middle->weights[k] = (a.weights[k] + b.weights[k]) / 2;
    if (!r3d_builder_add_vertices(builder, R3D_POSITIONS, middle->vertex, 1))
        return false;
    r3d_vec3 *at = r3d_builder_vertices(builder, R3D_POSITIONS, 0);
    at[middle->vertex] = r3d_vec3_scale(r3d_vec3_add(at[a.vertex], at[b.vertex]), 0.5);
    return true;
}

static bool walk(tree_walk *w, const r3d_3mf_corner corners[3], uint32_t depth) {
    enum { A, B, C, AB, BC, CA, POINTS };
    static const uint8_t halved[3] = {1 << BC, 1 << AB | 1 << CA, 1 << AB | 1 << BC | 1 << CA};
    static const uint8_t children[3][4][3] = {
        {{A, B, BC}, {BC, C, A}},
        {{A, AB, CA}, {AB, B, CA}, {B, C, CA}},
        {{A, AB, CA}, {AB, B, BC}, {BC, C, CA}, {AB, BC, CA}}};
    const uint32_t digit = next_digit(w), sides = digit & 3;
    if (digit == 16 || depth == DEEPEST)
        return false;
    if (!sides)
        return walk_leaf(w, corners, digit >> 2);
    r3d_3mf_corner points[POINTS] = {{0}};
    for (uint32_t k = A; k <= C; k++)
        points[k] = corners[((digit >> 2) + k) % 3];
    for (uint32_t k = A; w->builder && k <= C; k++)
        if (halved[sides - 1] >> (AB + k) & 1 &&
            !add_midpoint(w->builder, points[k], points[(k + 1) % 3], &points[AB + k]))
            return false;
    for (uint32_t i = sides + 1; i-- > 0;) {
        const uint8_t *child = children[sides - 1][i];
        if (!walk(w, (r3d_3mf_corner[]){points[child[0]], points[child[1]], points[child[2]]},
                  depth + 1))
            return false;
    }
    return true;
}

uint32_t r3d_3mf_count_leaves(const char *digits) {
    tree_walk w = {.digits = digits, .left = strlen(digits)};
    return walk(&w, (r3d_3mf_corner[3]){{0}}, 0) ? w.leaf_count : 0;
}

bool r3d_3mf_split(r3d_builder *builder, const char *digits, const uint32_t corners[3],
                   r3d_3mf_take_leaf *take, void *user) {
    const r3d_3mf_corner whole[3] = {
        {corners[0], {1, 0, 0}}, {corners[1], {0, 1, 0}}, {corners[2], {0, 0, 1}}};
    return walk(&(tree_walk){digits, strlen(digits), 0, builder, take, user}, whole, 0);
}
