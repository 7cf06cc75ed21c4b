/* The planes cut one after another. Each cuts the caps of those before it too, so every solid is
 * closed again for the next. */
#include "scene/section.h"

#include "base/sort.h"
#include "scene/caps.h"

enum { RUN_MESHLETS = 32, SCRATCH_BYTES = 256 << 10 };

/* A node with more is shared out among the threads. The others are one job each. */
enum { FEW_TRIANGLES = 16384 };

/* Segments of one shell that follow each other. */
typedef struct segment_span {
    const r3d_segment *first;
    uint32_t count;
} segment_span;

/* One plane on its way through one node. */
typedef struct cutting {
    const r3d_cutter *cutter;
    r3d_cut *cut;
    uint32_t worker; /* R3D_ANY if it has all */
    r3d_section_plane plane;
    r3d_sliced *sliced; /* by run */
    const segment_span *spans;
    const r3d_keyed *by_shell; /* the spans */
    uint32_t *shell_starts;    /* places in `by_shell`, and one more */
    r3d_cap **caps;            /* a list for each of those shells */
} cutting;

static void *allocate(const cutting *c, size_t count, size_t size) {
    return r3d_cursor_alloc(&c->cutter->cursors[c->worker == R3D_ANY ? 0 : c->worker],
                            count * size);
}

static void run_jobs(cutting *c, uint32_t count, void (*job)(void *, uint32_t, uint32_t)) {
    if (c->worker == R3D_ANY)
        r3d_jobs_run(c->cutter->jobs, count, job, c);
    for (uint32_t i = 0; c->worker != R3D_ANY && i < count; i++)
        job(c, i, c->worker);
}

static void slice_job(void *context, uint32_t index, uint32_t worker) {
    const cutting *c = context;
    const r3d_object *object = c->cut->object;
    const r3d_instance *instance = c->cut->runs[index].instance;
    const r3d_knife knife = r3d_knife_of(c->plane, object, instance);
    /* Apart from its neighbours, which other workers write. */
    r3d_sliced sliced = {.rest = c->cut->runs[index]};
    r3d_slice_run_with(
        &sliced, &knife, object->mesh, c->cut->topology ? &c->cut->topology->shells : NULL,
        r3d_has_outline(c->cutter->scene, object, instance), &c->cutter->cursors[worker]);
    c->sliced[index] = sliced;
}

static bool is_whole(const r3d_cut *cut, uint32_t shell) {
    const r3d_instance *instances = cut->object->mesh->instances + cut->node->first_instance;
    const r3d_shell_member *members = cut->topology->shells.members, *first = &members[shell];
    for (uint32_t i = first->next; i != R3D_NONE; i = members[i].next)
        if (!r3d_are_together(cut->object, &instances[first->rank], &instances[members[i].rank]))
            return false;
    return true;
}

static void cap_job(void *context, uint32_t index, uint32_t worker) {
    const cutting *c = context;
    const r3d_mesh *mesh = c->cut->object->mesh;
    const r3d_keyed *first = c->by_shell + c->shell_starts[index],
                    *end = c->by_shell + c->shell_starts[index + 1];
    r3d_cursor scratch = c->cutter->scratches[worker];
    uint32_t count = 0;
    for (const r3d_keyed *span = first; span < end; span++)
        count += c->spans[span->value].count;
    const r3d_segment **segments = r3d_cursor_alloc(&scratch, count * sizeof(r3d_segment *));
    c->caps[index] = NULL;
    if (!segments || !is_whole(c->cut, (uint32_t)first->key))
        return;
    const r3d_segment **next = segments;
    for (const r3d_keyed *span = first; span < end; span++)
        for (uint32_t i = 0; i < c->spans[span->value].count; i++)
            *next++ = c->spans[span->value].first + i;
    const r3d_knife knife = r3d_knife_of(c->plane, c->cut->object,
                                         &mesh->instances[c->spans[first->value].first->instance]);
    c->caps[index] =
        r3d_cap_shell(mesh, segments, count, &knife, &c->cutter->cursors[worker], scratch);
}

/* Returns how many there are. With no room for them it only counts. */
static uint32_t list_spans(const cutting *c, segment_span *spans, r3d_keyed *keys) {
    uint32_t count = 0;
    for (const r3d_sliced *sliced = c->sliced; sliced < c->sliced + c->cut->run_count; sliced++) {
        for (uint32_t first = 0, end = 0; first < sliced->segment_count; first = end) {
            const uint32_t shell = sliced->segments[first].shell;
            while (end < sliced->segment_count && sliced->segments[end].shell == shell)
                end++;
            if (spans && shell != R3D_NONE) {
                spans[count] = (segment_span){sliced->segments + first, end - first};
                keys[count] = (r3d_keyed){shell, count};
            }
            count += shell != R3D_NONE;
        }
    }
    return count;
}

/* Returns the number of shells. */
static uint32_t find_caps(cutting *c) {
    const uint32_t count = list_spans(c, NULL, NULL);
    segment_span *spans = allocate(c, count, sizeof *spans);
    r3d_keyed *keys = allocate(c, count, 2 * sizeof *keys);
    c->shell_starts = allocate(c, count + 1u, sizeof *c->shell_starts);
    c->caps = allocate(c, count, sizeof(r3d_cap *));
    if (!spans || !keys || !c->shell_starts || !c->caps)
        return 0;
    list_spans(c, spans, keys);
    c->spans = spans;
    c->by_shell = r3d_sort_with(keys, keys + count, count);
    uint32_t shells = 0;
    for (uint32_t i = 0; i < count; i++)
        if (i == 0 || c->by_shell[i].key != c->by_shell[i - 1].key)
            c->shell_starts[shells++] = i;
    c->shell_starts[shells] = count;
    run_jobs(c, shells, cap_job);
    return shells;
}

static void add_run(r3d_cut *cut, const r3d_slice_run *run) {
    if (run->group.meshlet_count)
        cut->runs[cut->run_count++] = *run;
}

/* The largest caps come first, so that a solid which lies within another shows over it. */
static void gather_runs(const cutting *c, uint32_t shells) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < shells; i++)
        for (const r3d_cap *cap = c->caps[i]; cap; cap = cap->next)
            count++;
    const uint32_t sliced_count = c->cut->run_count;
    const r3d_cap **caps = allocate(c, count, sizeof(r3d_cap *));
    r3d_keyed *keys = allocate(c, count, 2 * sizeof *keys);
    c->cut->runs = allocate(c, 2 * (size_t)sliced_count + count, sizeof *c->cut->runs);
    c->cut->run_count = 0;
    if (!caps || !keys || !c->cut->runs)
        return;
    for (uint32_t i = 0; i < sliced_count; i++) {
        add_run(c->cut, &c->sliced[i].rest);
        add_run(c->cut, &c->sliced[i].rim);
    }
    for (uint32_t i = 0, next = 0; i < shells; i++) {
        for (const r3d_cap *cap = c->caps[i]; cap; cap = cap->next, next++) {
            caps[next] = cap;
            keys[next] = (r3d_keyed){~r3d_double_key(cap->area) >> 44, next};
        }
    }
    keys = r3d_sort_with(keys, keys + count, count);
    for (uint32_t i = 0; i < count; i++)
        add_run(c->cut, &caps[keys[i].value]->run);
}

static void list_runs(const cutting *c) {
    r3d_cut *cut = c->cut;
    const r3d_mesh *mesh = cut->object->mesh;
    const r3d_instance *first = mesh->instances + cut->node->first_instance,
                       *end = first + cut->node->instance_count;
    size_t most = 0;
    for (const r3d_instance *instance = first; instance < end; instance++)
        most += mesh->groups[instance->group].meshlet_count / RUN_MESHLETS + 1;
    cut->runs = allocate(c, most, sizeof *cut->runs);
    for (const r3d_instance *instance = first; cut->runs && instance < end; instance++) {
        const r3d_group *group = &mesh->groups[instance->group];
        const uint32_t count = r3d_object_shows(cut->object, instance) ? group->meshlet_count : 0;
        for (uint32_t done = 0; done < count; done += RUN_MESHLETS) {
            r3d_slice_run *run = &cut->runs[cut->run_count++];
            *run = (r3d_slice_run){instance, mesh->meshlets + group->first_meshlet + done, *group,
                                   R3D_ROLE_OWN};
            run->group.meshlet_count = count - done < RUN_MESHLETS ? count - done : RUN_MESHLETS;
            run->group.primitive_count = 0;
            for (uint32_t i = 0; i < run->group.meshlet_count; i++)
                run->group.primitive_count += run->meshlets[i].primitive_count;
        }
    }
}

static void cut_node(const r3d_cutter *cutter, r3d_cut *cut, uint32_t worker) {
    cutting c = {.cutter = cutter, .cut = cut, .worker = worker};
    list_runs(&c);
    for (uint32_t i = 0; i < cutter->scene->section_plane_count && cut->run_count; i++) {
        c.plane = cutter->scene->section_planes[i];
        c.sliced = allocate(&c, cut->run_count, sizeof *c.sliced);
        if (!c.sliced)
            return;
        run_jobs(&c, cut->run_count, slice_job);
        gather_runs(&c, find_caps(&c));
    }
}

bool r3d_node_is_cut(const r3d_scene *scene, const r3d_object *object, const r3d_node *node) {
    const r3d_instance *instances = object->mesh->instances + node->first_instance;
    const uint32_t places = r3d_style_of(object)->uncut ? 0
                            : object->part_matrices     ? node->instance_count
                                                        : 1;
    for (uint32_t i = 0; i < scene->section_plane_count; i++) {
        for (uint32_t k = 0; k < places; k++) {
            const r3d_knife knife = r3d_knife_of(scene->section_planes[i], object, &instances[k]);
            if (r3d_fate_of_box(&knife, node->center, node->extent) != R3D_KEPT)
                return true;
        }
    }
    return false;
}

/* A worker's scratch is a cursor that it only ever copies, and so starts afresh for each shell. */
static bool get_ready(r3d_cutter *cutter, r3d_cut *cut) {
    r3d_arena *arena = cutter->cursors->arena;
    const uint32_t workers = cutter->scratches ? 0 : r3d_jobs_worker_count(cutter->jobs);
    if (workers)
        cutter->scratches = r3d_arena_alloc(arena, workers, sizeof *cutter->scratches);
    for (uint32_t i = 0; cutter->scratches && i < workers; i++)
        cutter->scratches[i] = (r3d_cursor){.arena = arena,
                                            .next = r3d_arena_alloc(arena, SCRATCH_BYTES, 1),
                                            .left = SCRATCH_BYTES};
    const bool has_faces = cut->object->mesh->info.triangle_count;
    cut->topology = has_faces ? r3d_mesh_topology(cut->object->mesh, cutter->jobs) : NULL;
    return !arena->failed && (cut->topology || !has_faces);
}

bool r3d_cut_node(r3d_cutter *cutter, r3d_cut *cut) {
    if (!get_ready(cutter, cut))
        return false;
    cut_node(cutter, cut, R3D_ANY);
    return !cutter->cursors->arena->failed;
}

static bool is_large(const r3d_cut *cut) {
    const r3d_mesh *mesh = cut->object->mesh;
    uint64_t primitives = 0;
    for (uint32_t i = 0; i < cut->node->instance_count; i++)
        primitives +=
            mesh->groups[mesh->instances[cut->node->first_instance + i].group].primitive_count;
    return primitives > FEW_TRIANGLES;
}

typedef struct small_nodes {
    const r3d_cutter *cutter;
    r3d_cut *cuts;
} small_nodes;

static void cut_if_small(void *context, uint32_t index, uint32_t worker) {
    const small_nodes *self = context;
    if (!is_large(&self->cuts[index]))
        cut_node(self->cutter, &self->cuts[index], worker);
}

bool r3d_cut_scene(r3d_cutter *cutter, r3d_cuts *cuts) {
    const r3d_scene *scene = cutter->scene;
    const r3d_object *const end = scene->objects + scene->object_count;
    r3d_arena *arena = cutter->cursors->arena;
    uint64_t most = 0;
    for (const r3d_object *object = scene->objects; object < end; object++)
        most += object->mesh->node_count;
    /* No arena has room for SIZE_MAX. */
    *cuts = (r3d_cuts){.items = r3d_arena_alloc(arena, most < INT32_MAX ? (size_t)most : SIZE_MAX,
                                                sizeof *cuts->items)};
    for (const r3d_object *object = scene->objects; cuts->items && object < end; object++) {
        for (uint32_t i = 0; i < object->mesh->node_count; i++) {
            r3d_cut *cut = &cuts->items[cuts->count];
            *cut = (r3d_cut){.object = object, .node = &object->mesh->nodes[i]};
            if (!r3d_node_is_cut(scene, object, cut->node))
                continue;
            if (!(is_large(cut) ? r3d_cut_node : get_ready)(cutter, cut))
                return false;
            cuts->count++;
        }
    }
    r3d_jobs_run(cutter->jobs, (uint32_t)cuts->count, cut_if_small,
                 &(small_nodes){cutter, cuts->items});
    for (size_t i = 0; i < cuts->count; i++)
        cuts->run_count += cuts->items[i].run_count;
    return !arena->failed;
}
