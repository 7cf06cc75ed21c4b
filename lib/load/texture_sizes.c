/* The sampler takes a level of S texels a side, or a coarser one, once a pixel's longer step spans
 * 1 / sqrt(2) of that level's texels. The steps are shortest on a face that looks at the camera.
 * There, at p pixels to the unit, the longer is at least S sqrt((|grad u|^2 + |grad v|^2) / 2) / p.
 * So a face needs S = p / sqrt(|grad u|^2 + |grad v|^2), from whichever side it is seen. */
#include "load/texture_sizes.h"

#include "base/matrix.h"
#include "base/sort.h"
#include "load/intern.h"

/* In a fitted view, perspective makes a cube's nearest corner this much larger than its middle. */
#define NEAR_ENLARGEMENT 1.4

/* Nearly every model has a few faces with little or no extent in its texture. This share of a
 * group's area may get a level that is smaller than it needs: by up to LEEWAY, which enlarges a
 * texel to 1.8 pixels in place of 1.4; or by any factor, within SLIVER_PIXELS. */
#define SPARE_SHARE 0.01
#define LEEWAY 1.25f
#define SLIVER_PIXELS 64.0

/* Faces are counted by S^2, in bins that are the top bits of a float: four to a factor of two. */
enum { BIN_SHIFT = 21, FIRST_BIN = 127 * 4, BINS = 4 * 2 * 15 + 1 };

typedef struct group_need {
    double scale; /* pixels to a unit of its meshlets, where it is drawn largest */
    r3d_texture_sizes sizes;
} group_need;

typedef struct size_survey {
    const r3d_mesh *mesh;
    group_need *groups;
} size_survey;

/* ---- Faces ---- */

static uint32_t bin_of(double squared_size) {
    const float held = squared_size < 1 ? 1 : squared_size < 1e30 ? (float)squared_size : 1e30f;
    const uint32_t bin = (r3d_float_key(held) >> BIN_SHIFT) - FIRST_BIN;
    return bin < BINS ? bin : BINS - 1;
}

static float largest_size_in(uint32_t bin) {
    const uint32_t bits = (FIRST_BIN + bin + 1) << BIN_SHIFT;
    float square;
    memcpy(&square, &bits, sizeof square);
    return bin < BINS - 1 ? sqrtf(square) : INFINITY;
}

/* Adds each triangle's area, in pixels, to the bin of the size that it needs. */
static void count_faces(const r3d_meshlet *meshlet, const float *u, double scale, double *areas) {
    const float *v = u + meshlet->vertex_count;
    for (uint32_t i = 0; i < meshlet->primitive_count; i++) {
        const uint32_t word = r3d_meshlet_primitives(meshlet)[i];
        const uint32_t a = word & 255, b = word >> 8 & 255, c = word >> 16 & 255;
        const r3d_vec3 corner = r3d_meshlet_position(meshlet, a),
                       to_b = r3d_vec3_sub(r3d_meshlet_position(meshlet, b), corner),
                       to_c = r3d_vec3_sub(r3d_meshlet_position(meshlet, c), corner);
        const double bb = r3d_vec3_dot(to_b, to_b), cc = r3d_vec3_dot(to_c, to_c),
                     bc = r3d_vec3_dot(to_b, to_c);
        const double ub = u[b] - u[a], uc = u[c] - u[a], vb = v[b] - v[a], vc = v[c] - v[a];
        /* The squares of twice the area, and of the gradients times that. */
        const double normal = bb * cc - bc * bc;
        const double gradients =
            (ub * ub + vb * vb) * cc + (uc * uc + vc * vc) * bb - 2 * (ub * uc + vb * vc) * bc;
        if (normal > 0)
            areas[gradients > 0 ? bin_of(scale * scale * normal / gradients) : BINS - 1] +=
                scale * scale / 2 * sqrt(normal);
    }
}

static float size_for_all_but(const double areas[BINS], double pixels) {
    uint32_t bin = BINS - 1;
    for (; bin > 0 && areas[bin] <= pixels; bin--)
        pixels -= areas[bin];
    return largest_size_in(bin);
}

static float size_for(const r3d_mesh *mesh, const r3d_group *group, uint32_t set, double scale) {
    if (!(group->attributes & r3d_uv_bits(set)))
        return 0;
    if (group->kind != R3D_TRIANGLES)
        return INFINITY;
    double areas[BINS] = {0}, total = 0;
    for (uint32_t i = 0; i < group->meshlet_count; i++) {
        const r3d_meshlet *meshlet = &mesh->meshlets[group->first_meshlet + i];
        count_faces(meshlet, r3d_meshlet_row(meshlet, group, r3d_uv_attribute(set)), scale, areas);
    }
    for (uint32_t bin = 0; bin < BINS; bin++)
        total += areas[bin];
    const double spare = SPARE_SHARE * total;
    return fmaxf(size_for_all_but(areas, spare),
                 size_for_all_but(areas, fmin(spare, SLIVER_PIXELS)) / LEEWAY);
}

static void measure_groups(void *context, r3d_slice slice) {
    const size_survey *survey = context;
    for (uint32_t i = slice.first; i < slice.end; i++)
        for (uint32_t set = 0; set < R3D_UV_SETS; set++)
            survey->groups[i].sizes.of_set[set] =
                size_for(survey->mesh, &survey->mesh->groups[i], set, survey->groups[i].scale);
}

/* ---- Scales ---- */

/* The most by which it lengthens anything, by Gershgorin's bound. Exact if it has no shear. */
static double greatest_stretch(const r3d_mat4 *matrix) {
    double most = 0;
    for (size_t i = 0; i < 3; i++) {
        double sum = 0;
        for (size_t k = 0; k < 3; k++)
            sum += fabs(r3d_vec3_dot(r3d_matrix_column(matrix, i), r3d_matrix_column(matrix, k)));
        most = fmax(most, sum);
    }
    return sqrt(most);
}

/* The least by which a map's transform lengthens a step: its smaller singular value. */
static double least_stretch(const r3d_map *map) {
    const r3d_map full = r3d_map_resolve(*map);
    const double a = full.uv_scale[0], b = full.uv_shear[0], c = full.uv_shear[1],
                 d = full.uv_scale[1];
    return fabs(sqrt((a + d) * (a + d) + (c - b) * (c - b)) -
                sqrt((a - d) * (a - d) + (c + b) * (c + b))) /
           2;
}

static double pixels_per_unit(r3d_loader *loader) {
    const r3d_load_options *options = &loader->options;
    if (options->pixels_per_unit)
        return r3d_mesh_publish(&loader->task, loader->mesh)
                   ? options->pixels_per_unit(options->pixels_per_unit_user, loader->mesh)
                   : 0;
    const r3d_vec3 sides = r3d_vec3_sub(loader->mesh->body.high, loader->mesh->body.low);
    return NEAR_ENLARGEMENT * options->max_span / fmax(fmax(sides.x, sides.y), sides.z);
}

/* ---- Materials ---- */

static void join(r3d_texture_sizes *sizes, const r3d_texture_sizes *other) {
    for (uint32_t set = 0; set < R3D_UV_SETS; set++)
        sizes->of_set[set] = fmaxf(sizes->of_set[set], other->of_set[set]);
}

/* Each material gets the most that is needed by a group which has it, in any variant. */
static void join_by_material(r3d_loader *loader, const group_need *groups) {
    const r3d_mesh *mesh = loader->mesh;
    r3d_names mappings = {0};
    r3d_texture_sizes *by_mapping = NULL;
    for (uint32_t i = 0; i < mesh->group_count && !loader->task.error.code; i++) {
        const r3d_group *group = &mesh->groups[i];
        const r3d_texture_sizes *sizes = &groups[i].sizes;
        join(&loader->texture_sizes[group->material], sizes);
        const uint32_t index = r3d_intern(&loader->task, &mappings, &group->mapping,
                                          sizeof group->mapping, &by_mapping, sizes, sizeof *sizes);
        if (index != R3D_NONE)
            join(&by_mapping[index], sizes);
    }
    for (uint32_t i = 0; i < mesh->variant_keys.count && !loader->task.error.code; i++) {
        const uint32_t index =
            r3d_names_find(&mappings, mesh->variant_keys.items[i], sizeof mesh->groups->mapping);
        if (by_mapping && index != R3D_NONE)
            join(&loader->texture_sizes[mesh->variant_materials[i]], &by_mapping[index]);
    }
    r3d_names_finish(loader->task.heap, &mappings);
    r3d_heap_free(loader->task.heap, by_mapping);
}

bool r3d_measure_texture_sizes(r3d_loader *loader, float fraction) {
    r3d_task *task = &loader->task;
    const r3d_mesh *mesh = loader->mesh;
    if (!r3d_builder_place(&loader->builder, fraction))
        return false;
    const double scale = r3d_mesh_is_empty(mesh) ? 0 : pixels_per_unit(loader);
    if (!(scale > 0 && isfinite(scale)))
        return !task->error.code;
    loader->texture_sizes =
        r3d_task_zeroed(task, mesh->info.material_count, sizeof *loader->texture_sizes);
    size_survey survey = {mesh, r3d_task_zeroed(task, mesh->group_count, sizeof *survey.groups)};
    for (uint32_t i = 0; survey.groups && i < mesh->instance_count; i++) {
        const r3d_instance *instance = &mesh->instances[i];
        double *most = &survey.groups[instance->group].scale;
        *most = fmax(*most, scale * greatest_stretch(&mesh->nodes[instance->node].matrix));
    }
    if (r3d_task_run(task, mesh->group_count, mesh->group_count / 64 + 1, measure_groups, &survey,
                     fraction))
        join_by_material(loader, survey.groups);
    r3d_heap_free(task->heap, survey.groups);
    return !task->error.code;
}

float r3d_least_texture_size(const r3d_loader *loader, uint32_t material, const r3d_map *map) {
    const float size =
        loader->texture_sizes ? loader->texture_sizes[material].of_set[map->uv_set] : 0;
    /* A host may yet put a material that is on no face to some use. */
    if (size == 0 || map->no_mips)
        return INFINITY;
    /* These two filter a texture's first level unlike the rest, so none may be sampled there. */
    const double needed = (map->nearest || map->crisp ? 2 * size : size) / least_stretch(map);
    return needed < R3D_MAX_TEXTURE_SIZE ? (float)needed : INFINITY;
}
