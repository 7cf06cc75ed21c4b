#include "reference/geometry.h"

#include "reference/reference.h"
#include "reference/texture.h"
#include "reference/vector.h"
#include "support/support.h"

enum { MAX_CORNERS = 16 };

typedef struct ref_mesh {
    const r3d_mesh *handle;
    r3d_mesh_desc desc; /* with its own arrays, and at least one section and one material */
    struct ref_mesh *older;
} ref_mesh;

/* Newest first, since a handle's address may be used again. */
static ref_mesh *recorded;

static const void *copy_of(const void *array, size_t count, size_t size) {
    return array && count ? memcpy(must_allocate(count, size), array, count * size) : NULL;
}

void reference_record_mesh(const r3d_mesh *mesh, const r3d_mesh_desc *desc) {
    r3d_mesh_desc d = *desc;
    const r3d_mesh_section all = {.index_count = d.indices ? d.index_count : d.vertex_count};
    const float grey = d.colors ? 1 : 0.8f;
    const r3d_material plain = {.diffuse = {grey, grey, grey}, .ambient = {1, 1, 1}};
    if (!d.section_count)
        d.sections = &all, d.section_count = 1;
    if (!d.material_count)
        d.materials = &plain, d.material_count = 1;
    d.positions = copy_of(d.positions, d.vertex_count, sizeof(float[3]));
    d.normals = copy_of(d.normals, d.vertex_count, sizeof(float[3]));
    d.uvs = copy_of(d.uvs, d.vertex_count, sizeof(float[2]));
    d.colors = copy_of(d.colors, d.vertex_count, sizeof(float[3]));
    d.uvs2 = copy_of(d.uvs2, d.vertex_count, sizeof(float[2]));
    d.opacities = copy_of(d.opacities, d.vertex_count, sizeof(float));
    d.nodes = copy_of(d.nodes, d.node_count, sizeof *d.nodes);
    d.indices = copy_of(d.indices, d.index_count, sizeof *d.indices);
    d.sections = copy_of(d.sections, d.section_count, sizeof *d.sections);
    d.materials = copy_of(d.materials, d.material_count, sizeof *d.materials);
    ref_mesh *self = must_allocate(1, sizeof *self);
    *self = (ref_mesh){mesh, d, recorded};
    recorded = self;
}

static const r3d_mesh_desc *find_mesh(const r3d_mesh *handle) {
    const ref_mesh *mesh = recorded;
    while (mesh && mesh->handle != handle)
        mesh = mesh->older;
    if (!mesh)
        fail_msg("the scene has a mesh that was not recorded");
    return &mesh->desc;
}

/* ---- Placing ---- */

static ref_affine camera_frame(const r3d_camera *camera) {
    const r3d_vec3 up = dot(camera->up, camera->up) > 0 ? camera->up : (r3d_vec3){0, 1, 0};
    const r3d_vec3 back = unit(minus(camera->eye, camera->target)), right = unit(cross(up, back));
    return (ref_affine){right, cross(back, right), back, camera->eye};
}

r3d_vec3 ref_view_direction(const ref_geometry *geometry, r3d_vec3 v) {
    const ref_affine *camera = &geometry->camera;
    return (r3d_vec3){dot(v, camera->x), dot(v, camera->y), dot(v, camera->z)};
}

r3d_vec3 ref_view_point(const ref_geometry *geometry, r3d_vec3 point) {
    return ref_view_direction(geometry, minus(point, geometry->camera.origin));
}

static ref_affine affine_of(const r3d_mat4 *matrix) {
    const double *m = matrix->m;
    if (m[15] == 0)
        return (ref_affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
    return (ref_affine){
        {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

/* -1 if the map mirrors, else 1. */
static double handedness(const ref_affine *map) {
    return dot(cross(map->x, map->y), map->z) < 0 ? -1 : 1;
}

static r3d_vec3 map_point(const ref_affine *map, r3d_vec3 point) {
    return plus(combine(point, map->x, map->y, map->z), map->origin);
}

/* Applies `inner`, and then `outer`. */
static ref_affine composed(const ref_affine *outer, const ref_affine *inner) {
    return (ref_affine){combine(inner->x, outer->x, outer->y, outer->z),
                        combine(inner->y, outer->x, outer->y, outer->z),
                        combine(inner->z, outer->x, outer->y, outer->z),
                        map_point(outer, inner->origin)};
}

/* By the inverse transpose, whose columns are these cross products over the determinant. */
static r3d_vec3 map_normal(const ref_affine *map, r3d_vec3 normal) {
    return times(
        unit(combine(normal, cross(map->y, map->z), cross(map->z, map->x), cross(map->x, map->y))),
        handedness(map));
}

/* ---- Listing ---- */

/* A section of a mesh, at a node of an object. */
typedef struct ref_section {
    const r3d_mesh_desc *desc;
    ref_affine to_view;
    r3d_material material;
    uint32_t rank; /* by object, then by node, and then by material */
} ref_section;

static r3d_vec3 read_vector(const float *array, size_t index, size_t size, r3d_vec3 otherwise) {
    if (!array)
        return otherwise;
    array += index * size;
    return (r3d_vec3){array[0], array[1], size > 2 ? array[2] : 0};
}

/* In the mesh's own coordinates. */
static ref_vertex read_vertex(const r3d_mesh_desc *desc, uint32_t place) {
    const uint32_t i = desc->indices ? desc->indices[place] : place;
    const r3d_vec3 zero = {0, 0, 0};
    return (ref_vertex){
        .position = read_vector(desc->positions, i, 3, zero),
        .color = read_vector(desc->colors, i, 3, (r3d_vec3){1, 1, 1}),
        .normal = read_vector(desc->normals, i, 3, zero),
        .uvs = {read_vector(desc->uvs, i, 2, zero), read_vector(desc->uvs2, i, 2, zero)},
        .opacity = desc->opacities ? desc->opacities[i] : 1};
}

/* Coplanar primitives go by layer: opaque, cut-out and translucent faces, each with backs before
 * fronts; then lines and points; then the edges of a wire mode. */
enum { STROKE_LAYER = 6, EDGE_LAYER };

static void add_primitive(ref_geometry *self, const ref_section *section, uint64_t layer,
                          ref_primitive primitive) {
    if (self->count == self->capacity) {
        self->capacity = 2 * self->capacity + 64;
        self->primitives = must_reallocate(self->primitives, self->capacity, sizeof primitive);
    }
    primitive.rank = layer << 60 | (uint64_t)section->rank << 28 | self->count;
    self->primitives[self->count++] = primitive;
}

/* Gives it the section's material, less the maps that it has no coordinates for. */
static void set_material(ref_primitive *primitive, const ref_section *section) {
    const bool face = primitive->kind == R3D_TRIANGLES;
    const bool has_set[R3D_UV_SETS] = {face && section->desc->uvs, face && section->desc->uvs2};
    r3d_material m = section->material;
    assert_true(m.color_map.tile_size == 0 && m.mask_map.tile_size == 0);
    if (m.texture && !has_set[m.uv_set]) {
        const ref_rgba mean = ref_texture_mean(m.texture);
        m.diffuse.r *= (float)(mean.at[0] / mean.at[3]);
        m.diffuse.g *= (float)(mean.at[1] / mean.at[3]);
        m.diffuse.b *= (float)(mean.at[2] / mean.at[3]);
        m.texture = NULL;
    }
    if (!has_set[m.mask_map.uv_set])
        m.mask_map.texture = NULL;
    const r3d_alpha own = ref_texture_alpha(m.texture),
                    mask = ref_texture_alpha(m.mask_map.texture);
    bool blends = m.transparency > 0;
    for (uint32_t i = 0; i < primitive->kind; i++)
        blends |= primitive->corners[i].opacity < 1;
    primitive->material = m;
    primitive->alpha = blends ? R3D_ALPHA_BLEND : own > mask ? own : mask;
}

static void add_stroke(ref_geometry *self, const ref_section *section, r3d_primitive kind,
                       const ref_vertex *ends) {
    ref_primitive stroke = {.kind = kind, .corners = {ends[0], ends[kind - 1]}};
    set_material(&stroke, section);
    add_primitive(self, section, STROKE_LAYER, stroke);
}

static void add_edge(ref_geometry *self, const ref_section *section, r3d_vec3 from, r3d_vec3 to) {
    assert_non_null(self->scene->wire_color);
    add_primitive(self, section, EDGE_LAYER,
                  (ref_primitive){
                      .kind = R3D_LINES,
                      .corners = {{.position = from, .opacity = 1}, {.position = to, .opacity = 1}},
                      .material.emission = *self->scene->wire_color});
}

/* Returns false if it is culled. */
static bool add_triangle(ref_geometry *self, const ref_section *section, ref_vertex a, ref_vertex b,
                         ref_vertex c) {
    const r3d_scene *scene = self->scene;
    const r3d_vec3 front =
        times(unit(cross(minus(b.position, a.position), minus(c.position, a.position))),
              handedness(&section->to_view));
    const bool back =
        scene->camera.projection == R3D_PERSPECTIVE ? dot(front, a.position) > 0 : front.z < 0;
    if (back && (scene->cull == R3D_CULL_BACK ||
                 (scene->cull == R3D_CULL_AUTO && section->material.single_sided)))
        return false;
    ref_primitive face = {
        .kind = R3D_TRIANGLES, .corners = {a, b, c}, .normal = times(front, back ? -1 : 1)};
    set_material(&face, section);
    for (ref_vertex *v = face.corners; v < face.corners + 3; v++)
        v->normal = dot(v->normal, v->normal) > 0 ? times(v->normal, back ? -1 : 1) : face.normal;
    if (scene->mode == R3D_MODE_HIDDEN_LINE)
        face.alpha = R3D_ALPHA_OPAQUE;
    if (scene->mode != R3D_MODE_WIRE)
        add_primitive(self, section, 2 * (uint64_t)face.alpha + !back, face);
    return true;
}

static double gap_squared(const ref_vertex *a, const ref_vertex *b) {
    return dot(minus(a->position, b->position), minus(a->position, b->position));
}

static void add_element(ref_geometry *self, const ref_section *section, uint32_t first,
                        uint32_t count) {
    ref_vertex v[MAX_CORNERS];
    assert_in_range(count, 1, MAX_CORNERS);
    for (uint32_t i = 0; i < count; i++)
        v[i] = read_vertex(section->desc, first + i);
    /* A polygon is a fan, and a quad is cut along its shorter diagonal. */
    const uint32_t hub = count == 4 && gap_squared(&v[1], &v[3]) < gap_squared(&v[0], &v[2]);
    for (uint32_t i = 0; i < count; i++) {
        v[i].position = map_point(&section->to_view, v[i].position);
        v[i].normal = map_normal(&section->to_view, v[i].normal);
    }
    if (count < 3)
        add_stroke(self, section, (r3d_primitive)count, v);
    bool shown = false;
    for (uint32_t i = hub + 1; i + 1 < hub + count; i++)
        shown |= add_triangle(self, section, v[hub], v[i], v[(i + 1) % count]);
    for (uint32_t i = 0; shown && self->scene->mode != R3D_MODE_SOLID && i < count; i++)
        add_edge(self, section, v[i].position, v[(i + 1) % count].position);
}

/* Parts are numbered in order of first use. `names` has those that are known so far. */
static uint32_t part_number(const char **names, const char *name) {
    uint32_t i = 0;
    name = name ? name : "default";
    while (names[i] && strcmp(names[i], name) != 0)
        i++;
    names[i] = name;
    return i;
}

static r3d_material material_of(const r3d_object *object, const r3d_mesh_desc *desc, uint32_t part,
                                uint32_t index) {
    r3d_material material = desc->materials[index];
    for (uint32_t i = 0; i < object->override_count; i++) {
        const r3d_override *o = &object->overrides[i];
        if ((o->part == R3D_ANY || o->part == part) &&
            (o->replaces == R3D_ANY || o->replaces == index))
            material = o->material;
    }
    return material;
}

static bool draws_section(const r3d_mesh_node *node, uint32_t section) {
    return section - node->first_section < (node->section_count ? node->section_count : 1);
}

static bool is_drawn_by_a_node(const r3d_mesh_desc *desc, uint32_t section) {
    for (uint32_t i = 0; i < desc->node_count; i++)
        if (draws_section(&desc->nodes[i], section))
            return true;
    return false;
}

/* With no node, the sections that none draws. */
static void add_node(ref_geometry *self, const r3d_object *object, const r3d_mesh_node *node,
                     const char **part_names) {
    const r3d_mesh_desc *desc = find_mesh(object->mesh);
    const ref_affine world = affine_of(&object->world);
    ref_affine to_view = {ref_view_direction(self, world.x), ref_view_direction(self, world.y),
                          ref_view_direction(self, world.z), ref_view_point(self, world.origin)};
    if (node) {
        const ref_affine own = affine_of(&node->matrix);
        to_view = composed(&to_view, &own);
    }
    self->placements++;
    for (uint32_t s = 0, first = 0; s < desc->section_count;
         first += desc->sections[s++].index_count) {
        if (node ? !draws_section(node, s) : is_drawn_by_a_node(desc, s))
            continue;
        const r3d_mesh_section *from = &desc->sections[s];
        const uint32_t part = part_number(part_names, node && node->part ? node->part : from->part),
                       corners = from->corners ? from->corners : 3;
        const ref_section section = {desc, to_view, material_of(object, desc, part, from->material),
                                     self->placements << 16 | from->material};
        if (!object->hidden_parts || !object->hidden_parts[part])
            for (uint32_t i = 0; i < from->index_count; i += corners)
                add_element(self, &section, first + i, corners);
    }
}

static void add_object(ref_geometry *self, const r3d_object *object) {
    const r3d_mesh_desc *desc = find_mesh(object->mesh);
    const char **part_names =
        must_allocate(desc->section_count + desc->node_count, sizeof *part_names);
    add_node(self, object, NULL, part_names);
    for (uint32_t i = 0; i < desc->node_count; i++)
        add_node(self, object, &desc->nodes[i], part_names);
    free((void *)part_names);
}

static int compare_ranks(const void *a, const void *b) {
    const uint64_t first = ((const ref_primitive *)a)->rank,
                   second = ((const ref_primitive *)b)->rank;
    return (first > second) - (first < second);
}

ref_geometry ref_geometry_of(const r3d_scene *scene) {
    ref_geometry self = {.scene = scene, .camera = camera_frame(&scene->camera)};
    for (uint32_t i = 0; i < scene->object_count; i++)
        add_object(&self, &scene->objects[i]);
    if (self.count)
        qsort(self.primitives, self.count, sizeof *self.primitives, compare_ranks);
    return self;
}
