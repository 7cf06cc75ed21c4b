/* Tarjan, "Depth-first search and linear graph algorithms" (1972), without recursion. A knot is a
 * strongly connected component. */
#include "lower/graph.h"

typedef struct node {
    uint32_t reach; /* 0 until seen; then the earliest open visit that it reaches; then DONE */
    uint32_t layer; /* above that of all in front of it */
    uint32_t knot;
} node;

#define DONE UINT32_MAX

typedef struct visit {
    uint32_t shape, number, next_front;
} visit;

typedef struct walk {
    const r3d_shapes *shapes;
    const r3d_overlaps *overlaps;
    node *nodes;
    visit *path;
    uint32_t *open;
    uint32_t depth, open_count, knots;
} walk;

/* Faces take odd layers and lines even ones, so lines come as late as they can and in long runs. */
static uint32_t least_layer(const r3d_shape *shape, uint32_t above) {
    return above + ((above ^ shape->corners) & 1);
}

static void enter(walk *w, uint32_t shape) {
    w->open[w->open_count++] = shape;
    w->nodes[shape].reach = w->open_count;
    w->path[w->depth++] = (visit){shape, w->open_count, w->overlaps->starts[shape]};
}

/* Ends the component that holds the open shapes from `first` on. */
static void close_component(walk *w, uint32_t first) {
    const uint32_t knot = w->open_count - first > 1 ? ++w->knots : 0;
    uint32_t layer = 0;
    for (uint32_t i = first; i < w->open_count; i++)
        layer = w->nodes[w->open[i]].layer > layer ? w->nodes[w->open[i]].layer : layer;
    layer = least_layer(&w->shapes->items[w->open[first]], layer);
    while (w->open_count > first)
        w->nodes[w->open[--w->open_count]] = (node){DONE, layer, knot};
}

static void walk_from(walk *w, uint32_t root) {
    for (enter(w, root); w->depth > 0;) {
        visit *top = &w->path[w->depth - 1];
        node *self = &w->nodes[top->shape];
        if (top->next_front == w->overlaps->starts[top->shape + 1]) {
            if (self->reach == top->number)
                close_component(w, top->number - 1);
            w->depth--;
            continue;
        }
        const uint32_t front = w->overlaps->fronts[top->next_front];
        const node other = w->nodes[front];
        if (!other.reach) {
            enter(w, front);
            continue;
        }
        top->next_front++;
        if (other.reach == DONE && other.layer >= self->layer)
            self->layer = other.layer + 1;
        if (other.reach < self->reach)
            self->reach = other.reach;
    }
}

r3d_keyed *r3d_graph_sort(const r3d_shapes *shapes, const r3d_overlaps *overlaps, r3d_arena *arena,
                          uint32_t *count) {
    walk w = {.shapes = shapes,
              .overlaps = overlaps,
              .nodes = r3d_arena_zeroed(arena, shapes->count, sizeof(node)),
              .path = r3d_arena_alloc(arena, shapes->count, sizeof(visit)),
              .open = r3d_arena_alloc(arena, shapes->count, sizeof(uint32_t))};
    r3d_keyed *keys = r3d_arena_alloc(arena, shapes->count, sizeof *keys);
    if (!keys)
        return NULL;
    *count = 0;
    for (uint32_t i = 0; i < shapes->count; i++) {
        if (shapes->items[i].hidden)
            continue;
        if (overlaps && !w.nodes[i].reach)
            walk_from(&w, i);
        const uint64_t key = overlaps ? (uint64_t)~w.nodes[i].layer << 32 | w.nodes[i].knot : 1;
        keys[(*count)++] = (r3d_keyed){key, i};
    }
    return r3d_sort(keys, *count, arena);
}
