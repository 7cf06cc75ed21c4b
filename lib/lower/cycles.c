/* Tarjan, "Depth-first search and linear graph algorithms" (1972), without recursion. A cycle is a
 * strongly connected component. */
#include "lower/cycles.h"

typedef struct graph_vertex {
    uint32_t reach; /* 0 until seen; then the earliest open visit that it reaches; then DONE */
    uint32_t layer; /* above that of all in front of it */
    uint32_t cycle;
} graph_vertex;

#define DONE UINT32_MAX

typedef struct open_visit {
    uint32_t shape, number, next_front;
} open_visit;

typedef struct depth_first_search {
    const r3d_shapes *shapes;
    const r3d_overlaps *overlaps;
    graph_vertex *vertices;
    open_visit *path;
    uint32_t *open;
    uint32_t depth, open_count, cycles;
} depth_first_search;

/* Faces take odd layers and lines even ones, so lines come as late as they can and in long runs. */
static uint32_t least_layer(const r3d_shape *shape, uint32_t above) {
    return above + ((above ^ shape->corners) & 1);
}

static void enter(depth_first_search *w, uint32_t shape) {
    w->open[w->open_count++] = shape;
    w->vertices[shape].reach = w->open_count;
    w->path[w->depth++] = (open_visit){shape, w->open_count, w->overlaps->starts[shape]};
}

/* Ends the component that holds the open shapes from `first` on. */
static void close_component(depth_first_search *w, uint32_t first) {
    const uint32_t cycle = w->open_count - first > 1 ? ++w->cycles : 0;
    uint32_t layer = 0;
    for (uint32_t i = first; i < w->open_count; i++)
        layer = w->vertices[w->open[i]].layer > layer ? w->vertices[w->open[i]].layer : layer;
    layer = least_layer(&w->shapes->items[w->open[first]], layer);
    while (w->open_count > first)
        w->vertices[w->open[--w->open_count]] = (graph_vertex){DONE, layer, cycle};
}

static void walk_from(depth_first_search *w, uint32_t root) {
    for (enter(w, root); w->depth > 0;) {
        open_visit *top = &w->path[w->depth - 1];
        graph_vertex *self = &w->vertices[top->shape];
        if (top->next_front == w->overlaps->starts[top->shape + 1]) {
            if (self->reach == top->number)
                close_component(w, top->number - 1);
            w->depth--;
            continue;
        }
        const uint32_t front = w->overlaps->fronts[top->next_front];
        const graph_vertex other = w->vertices[front];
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

r3d_keyed *r3d_topological_sort(const r3d_shapes *shapes, const r3d_overlaps *overlaps,
                                r3d_arena *arena, uint32_t *count) {
    depth_first_search w = {.shapes = shapes,
                            .overlaps = overlaps,
                            .vertices =
                                r3d_arena_zeroed(arena, shapes->count, sizeof(graph_vertex)),
                            .path = r3d_arena_alloc(arena, shapes->count, sizeof(open_visit)),
                            .open = r3d_arena_alloc(arena, shapes->count, sizeof(uint32_t))};
    r3d_keyed *keys = r3d_arena_alloc(arena, shapes->count, sizeof *keys);
    if (!keys)
        return NULL;
    *count = 0;
    for (uint32_t i = 0; i < shapes->count; i++) {
        if (shapes->items[i].hidden)
            continue;
        if (overlaps && !w.vertices[i].reach)
            walk_from(&w, i);
        const uint64_t key =
            overlaps ? (uint64_t)~w.vertices[i].layer << 32 | w.vertices[i].cycle : 1;
        keys[(*count)++] = (r3d_keyed){key, i};
    }
    return r3d_sort(keys, *count, arena);
}
