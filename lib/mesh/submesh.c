#include "mesh/submesh.h"

#include "base/cpu.h"
#include "mesh/normals.h"

/* Set in a key's position if `normal` is a packed normal and no index. */
#define PACKED 0x80000000u
/* Set there if the normal is to be flipped. */
#define FLIPPED 0x40000000u
#define INDEX (FLIPPED - 1)

/* How far ahead the geometry's scattered memory is asked for. */
enum { AHEAD = 48 };

static size_t key_cache_size(uint32_t face_count) { return r3d_table_size(2 * (size_t)face_count); }

bool r3d_submesh_allocate(r3d_submesh *submesh, const r3d_build *build, uint32_t faces) {
    r3d_task *task = build->task;
    const r3d_geometry *geometry = build->geometry;
    const bool extras = geometry->opacities || geometry->uvs2 || geometry->tangents;
    const size_t corners = 3 * (size_t)faces + 1;
    submesh->faces = r3d_task_scratch(task, faces, sizeof *submesh->faces);
    submesh->key_cache = r3d_task_scratch(task, key_cache_size(faces), sizeof *submesh->key_cache);
    submesh->keys = r3d_task_scratch(task, corners, sizeof *submesh->keys);
    submesh->merged = r3d_task_scratch(task, corners, sizeof *submesh->merged);
    submesh->slots = r3d_task_scratch(task, r3d_table_size(corners), sizeof *submesh->slots);
    submesh->adjacent_faces = r3d_task_scratch(task, corners, sizeof *submesh->adjacent_faces);
    submesh->seeds = r3d_task_scratch(task, faces, sizeof *submesh->seeds);
    submesh->marks = r3d_task_scratch(task, corners, sizeof *submesh->marks);
    submesh->layouts = r3d_task_scratch(task, faces, sizeof *submesh->layouts);
    submesh->meshlet_vertices = r3d_task_scratch(task, corners, sizeof *submesh->meshlet_vertices);
    submesh->words = r3d_task_scratch(task, faces, sizeof *submesh->words);
    submesh->extras = r3d_task_scratch(task, extras ? corners : 0, sizeof *submesh->extras);
    submesh->vertices = r3d_task_scratch(task, corners, sizeof *submesh->vertices);
    return submesh->vertices != NULL;
}

/* Numbers the corners by their indices alone. `keys` gets one entry for each number. The cache is
 * direct-mapped and may forget, which only gives a vertex two numbers for a while. */
static uint32_t number_corners(const r3d_submesh *submesh, const r3d_build *build,
                               const r3d_block *block) {
    const r3d_group group = build->mesh->groups[block->group];
    const r3d_primitives list = build->geometry->lists[group.kind - 1];
    const uint32_t *uvs = list.uvs ? list.uvs : list.positions;
    const uint32_t *given = list.normals ? list.normals : list.positions;
    const uint32_t *order = build->order + block->first;
    const uint32_t no_uv = group.attributes & R3D_HAS_UV ? 0 : R3D_NONE;
    const uint32_t no_normal = group.kind == R3D_TRIANGLES ? 0 : R3D_NONE;
    const size_t kind = group.kind, mask = key_cache_size(block->count) - 1;
    r3d_vertex_key *keys = submesh->keys;
    uint16_t *key_cache = submesh->key_cache;
    memset(key_cache, 0, (mask + 1) * sizeof *key_cache);
    keys[0] = (r3d_vertex_key){R3D_NONE, 0, 0};
    uint32_t count = 1;
    for (uint32_t f = 0; f < block->count; f++) {
        const size_t primitive = order[f];
        const bool packed = list.flags[primitive] & R3D_NEEDS_NORMALS;
        const uint32_t marks =
            (packed ? PACKED : 0) | (list.flags[primitive] & R3D_FLIPS_NORMALS ? FLIPPED : 0);
        const uint32_t *normals = packed ? build->packed_normals : given;
        const size_t later = order[f + AHEAD < block->count ? f + AHEAD : f];
        r3d_prefetch(&list.positions[later * kind]);
        r3d_prefetch(&list.flags[later]);
        for (size_t k = 0; k < 3; k++) {
            const size_t corner = primitive * kind + (k < kind ? k : kind - 1);
            const r3d_vertex_key key = {list.positions[corner] | marks, uvs[corner] | no_uv,
                                        normals[corner] | no_normal};
            uint16_t *slot = &key_cache[key.position & mask];
            const r3d_vertex_key *seen = &keys[*slot];
            /* With no branch: whether a corner is new is close to random. */
            const uint32_t is_new = ((seen->position ^ key.position) | (seen->uv ^ key.uv) |
                                     (seen->normal ^ key.normal)) != 0;
            const uint32_t number = *slot + ((count - *slot) & (0 - is_new));
            keys[count] = key;
            count += is_new;
            submesh->faces[f].corners[k] = *slot = (uint16_t)number;
        }
    }
    return count;
}

/* Also turns -0 into 0, so that equal vertices have equal bytes. */
static float finite_or_zero(float value) { return fabsf(value) <= 1e30f ? value + 0.0f : 0; }

static void fetch(r3d_submesh_vertex *vertex, const r3d_build *build, r3d_vertex_key key,
                  const float *colors) {
    const r3d_geometry *geometry = build->geometry;
    const size_t position = key.position & INDEX;
    const float *p = &build->positions[3 * position], x = p[0], y = p[1], z = p[2];
    *vertex = (r3d_submesh_vertex){
        .position = {x, y, z},
        .position_key =
            (uint32_t)(build->options.keeps_indices ? position : r3d_hash_floats(x, y, z))};
    if (key.position & PACKED) {
        const vf3 along = unpack_normal(key.normal);
        const r3d_vec3 n = r3d_vec3_normalize((r3d_vec3){along.x, along.y, along.z});
        vertex->normal[0] = (float)n.x + 0.0f;
        vertex->normal[1] = (float)n.y + 0.0f;
        vertex->normal[2] = (float)n.z + 0.0f;
    } else if (key.normal != R3D_NONE) {
        const float sign = key.position & FLIPPED ? -1 : 1;
        for (size_t k = 0; k < 3; k++)
            vertex->normal[k] = sign * geometry->normals[3 * (size_t)key.normal + k] + 0.0f;
    }
    for (size_t k = 0; k < 2 && key.uv != R3D_NONE; k++)
        vertex->uv[k] = finite_or_zero(geometry->uvs[2 * (size_t)key.uv + k]);
    for (size_t k = 0; k < 3 && colors; k++)
        vertex->color[k] = finite_or_zero(colors[3 * position + k]);
}

/* A tangent that is zero or not finite is replaced by one at right angles to the normal. */
static void fetch_tangent(float *tangent, const float *given, const float *normal) {
    r3d_vec3 t = r3d_vec3_load(given);
    if (!(r3d_vec3_length(t) > 0 && isfinite(r3d_vec3_length(t))))
        t = fabsf(normal[1]) < 0.9f ? r3d_vec3_make(normal[2], 0, -normal[0])
                                    : r3d_vec3_make(normal[1], -normal[0], 0);
    t = r3d_vec3_normalize(t);
    const float values[4] = {(float)t.x, (float)t.y, (float)t.z, given[3] < 0 ? -1.0f : 1.0f};
    for (size_t k = 0; k < 4; k++)
        tangent[k] = values[k] + 0.0f;
}

static void fetch_extras(const r3d_submesh *submesh, const r3d_geometry *geometry,
                         uint32_t attributes, uint32_t count) {
    memset(submesh->extras, 0, count * sizeof *submesh->extras);
    for (uint32_t i = 1; i < count; i++) {
        const size_t at = submesh->keys[i].position & INDEX;
        float *next = submesh->extras[i].values;
        if (attributes & R3D_HAS_OPACITY) {
            const float opacity = geometry->opacities[at];
            *next++ = opacity <= 0 ? 0 : opacity < 1 ? opacity : 1;
        }
        for (size_t k = 0; k < 2 && attributes & R3D_HAS_UV2; k++)
            *next++ = finite_or_zero(geometry->uvs2[2 * at + k]);
        if (attributes & R3D_HAS_TANGENT)
            fetch_tangent(next, &geometry->tangents[4 * at], submesh->vertices[i].normal);
    }
}

static void fetch_all(const r3d_submesh *submesh, const r3d_build *build, uint32_t attributes,
                      uint32_t count) {
    const r3d_geometry *geometry = build->geometry;
    const float *colors = attributes & R3D_HAS_COLOR ? geometry->colors : NULL;
    for (uint32_t i = 1; i < count; i++) {
        const r3d_vertex_key later = submesh->keys[i + AHEAD < count ? i + AHEAD : i];
        r3d_prefetch(&build->positions[3 * (size_t)(later.position & INDEX)]);
        if (!(later.position & PACKED) && later.normal != R3D_NONE)
            r3d_prefetch(&geometry->normals[3 * (size_t)later.normal]);
        if (later.uv != R3D_NONE)
            r3d_prefetch(&geometry->uvs[2 * (size_t)later.uv]);
        fetch(&submesh->vertices[i], build, submesh->keys[i], colors);
    }
}

static size_t hash_vertex(const r3d_submesh_vertex *vertex) {
    uint64_t words[4];
    memcpy(words, (const char *)vertex + sizeof vertex->position, sizeof words);
    return vertex->position_key ^
           (size_t)r3d_hash_step(words[0] + 3 * words[1], 5 * words[2] + 7 * words[3]);
}

/* Keeps the first of each set of equal vertices. `merged` gets each one's new number. `extras` is
 * NULL if the group has none. */
static void merge(r3d_submesh *submesh, r3d_extra_attributes *extras, uint32_t count) {
    const r3d_table table = r3d_table_make(submesh->slots, r3d_table_size(count));
    r3d_submesh_vertex *vertices = submesh->vertices;
    uint32_t kept = 0;
    for (uint32_t i = 1; i < count; i++) {
        const uint64_t extra_hash = extras ? r3d_hash_bytes(&extras[i], sizeof *extras) : 0;
        r3d_probe probe = r3d_table_probe(table, hash_vertex(&vertices[i]) ^ extra_hash);
        while (r3d_probe_next(&probe) &&
               (memcmp(&vertices[probe.item], &vertices[i], sizeof *vertices) != 0 ||
                (extras && memcmp(&extras[probe.item], &extras[i], sizeof *extras) != 0))) {
        }
        submesh->merged[i] = (uint16_t)r3d_probe_add(&probe, kept);
        if (probe.item != R3D_NONE)
            continue;
        if (extras)
            extras[kept] = extras[i];
        vertices[kept++] = vertices[i];
    }
    submesh->vertex_count = kept;
}

void r3d_submesh_gather(r3d_submesh *submesh, const r3d_build *build, const r3d_block *block) {
    submesh->face_count = block->count;
    const uint32_t count = number_corners(submesh, build, block);
    const uint32_t attributes = build->mesh->groups[block->group].attributes;
    fetch_all(submesh, build, attributes, count);
    if (attributes & R3D_HAS_EXTRAS)
        fetch_extras(submesh, build->geometry, attributes, count);
    merge(submesh, attributes & R3D_HAS_EXTRAS ? submesh->extras : NULL, count);
    for (uint32_t f = 0; f < block->count; f++) {
        r3d_submesh_face *face = &submesh->faces[f];
        *face = (r3d_submesh_face){{submesh->merged[face->corners[0]],
                                    submesh->merged[face->corners[1]],
                                    submesh->merged[face->corners[2]]},
                                   0};
    }
}
