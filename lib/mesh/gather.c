/* Copies a block's vertices out of the source, each once. */
#include "base/cpu.h"
#include "mesh/patch.h"

/* Set in a key's position if `normal` is a packed normal and no index. */
#define PACKED 0x80000000u
/* Set there if the normal is to be turned round. */
#define TURNED 0x40000000u
#define INDEX (TURNED - 1)

/* How far ahead the source's scattered memory is asked for. */
enum { AHEAD = 48 };

/* Numbers the corners by their indices alone. `keys` gets one entry for each number. The cache may
 * forget, which only gives a vertex two numbers for a while. */
static uint32_t number_corners(const r3d_patch *patch, const r3d_build *build,
                               const r3d_block *block) {
    const r3d_group group = build->mesh->groups[block->group];
    const r3d_primitives list = build->source->lists[group.kind - 1];
    const uint32_t *uvs = list.uvs ? list.uvs : list.positions;
    const uint32_t *given = list.normals ? list.normals : list.positions;
    const uint32_t *order = build->order + block->first;
    const uint32_t no_uv = group.attributes & R3D_HAS_UV ? 0 : R3D_NONE;
    const uint32_t no_normal = group.kind == R3D_TRIANGLES ? 0 : R3D_NONE;
    const size_t kind = group.kind, mask = r3d_recent_count(block->count) - 1;
    r3d_vertex_key *keys = patch->keys;
    uint16_t *recent = patch->recent;
    memset(recent, 0, (mask + 1) * sizeof *recent);
    keys[0] = (r3d_vertex_key){R3D_NONE, 0, 0};
    uint32_t count = 1;
    for (uint32_t f = 0; f < block->count; f++) {
        const size_t primitive = order[f];
        const bool packed = list.flags[primitive] & R3D_NEEDS_NORMALS;
        const uint32_t marks =
            (packed ? PACKED : 0) | (list.flags[primitive] & R3D_TURNS_NORMALS ? TURNED : 0);
        const uint32_t *normals = packed ? build->packed_normals : given;
        const size_t later = order[f + AHEAD < block->count ? f + AHEAD : f];
        r3d_prefetch(&list.positions[later * kind]);
        r3d_prefetch(&list.flags[later]);
        for (size_t k = 0; k < 3; k++) {
            const size_t corner = primitive * kind + (k < kind ? k : kind - 1);
            const r3d_vertex_key key = {list.positions[corner] | marks, uvs[corner] | no_uv,
                                        normals[corner] | no_normal};
            uint16_t *slot = &recent[r3d_hash_step(0, key.position) & mask];
            const r3d_vertex_key *seen = &keys[*slot];
            /* With no branch: whether a corner is new is close to random. */
            const uint32_t is_new = ((seen->position ^ key.position) | (seen->uv ^ key.uv) |
                                     (seen->normal ^ key.normal)) != 0;
            const uint32_t number = *slot + ((count - *slot) & (0 - is_new));
            keys[count] = key;
            count += is_new;
            patch->faces[f].corners[k] = *slot = (uint16_t)number;
        }
    }
    return count;
}

/* Also turns -0 into 0, so that equal vertices have equal bytes. */
static float finite_or_zero(float value) { return fabsf(value) <= 1e30f ? value + 0.0f : 0; }

static void fetch(r3d_patch_vertex *vertex, const r3d_build *build, r3d_vertex_key key) {
    const r3d_source *source = build->source;
    const size_t position = key.position & INDEX;
    const float *p = &build->positions[3 * position], x = p[0], y = p[1], z = p[2];
    *vertex =
        (r3d_patch_vertex){.position = {x, y, z}, .place = (uint32_t)r3d_hash_floats(x, y, z)};
    if (key.position & PACKED) {
        const r3d_vec3 n = r3d_vec3_normalize(r3d_unpack_normal(key.normal));
        vertex->normal[0] = (float)n.x + 0.0f;
        vertex->normal[1] = (float)n.y + 0.0f;
        vertex->normal[2] = (float)n.z + 0.0f;
    } else if (key.normal != R3D_NONE) {
        const float sign = key.position & TURNED ? -1 : 1;
        for (size_t k = 0; k < 3; k++)
            vertex->normal[k] = sign * source->normals[3 * (size_t)key.normal + k] + 0.0f;
    }
    for (size_t k = 0; k < 2 && key.uv != R3D_NONE; k++)
        vertex->uv[k] = finite_or_zero(source->uvs[2 * (size_t)key.uv + k]);
    for (size_t k = 0; k < 3 && source->colors; k++)
        vertex->color[k] = finite_or_zero(source->colors[3 * position + k]);
}

static void fetch_all(const r3d_patch *patch, const r3d_build *build, uint32_t count) {
    const r3d_source *source = build->source;
    for (uint32_t i = 1; i < count; i++) {
        const r3d_vertex_key later = patch->keys[i + AHEAD < count ? i + AHEAD : i];
        r3d_prefetch(&build->positions[3 * (size_t)(later.position & INDEX)]);
        if (!(later.position & PACKED) && later.normal != R3D_NONE)
            r3d_prefetch(&source->normals[3 * (size_t)later.normal]);
        if (later.uv != R3D_NONE)
            r3d_prefetch(&source->uvs[2 * (size_t)later.uv]);
        fetch(&patch->vertices[i], build, patch->keys[i]);
    }
}

static size_t hash_vertex(const r3d_patch_vertex *vertex) {
    uint64_t words[4];
    memcpy(words, (const char *)vertex + sizeof vertex->position, sizeof words);
    return vertex->place ^
           (size_t)r3d_hash_step(words[0] + 3 * words[1], 5 * words[2] + 7 * words[3]);
}

/* Keeps the first of each set of equal vertices. `merged` gets each one's new number. */
static void merge(r3d_patch *patch, uint32_t count, uint16_t *merged) {
    const r3d_table table = r3d_table_make(patch->slots, r3d_table_size(count));
    r3d_patch_vertex *vertices = patch->vertices;
    uint32_t kept = 0;
    for (uint32_t i = 1; i < count; i++) {
        const r3d_patch_vertex *vertex = &vertices[i];
        r3d_probe probe = r3d_table_probe(table, hash_vertex(vertex));
        while (r3d_probe_next(&probe) &&
               memcmp(&vertices[probe.item], vertex, sizeof *vertex) != 0) {
        }
        merged[i] = (uint16_t)r3d_probe_add(&probe, kept);
        if (merged[i] == kept)
            vertices[kept++] = *vertex;
    }
    patch->vertex_count = kept;
}

void r3d_patch_gather(r3d_patch *patch, const r3d_build *build, const r3d_block *block) {
    patch->face_count = block->count;
    const uint32_t count = number_corners(patch, build, block);
    fetch_all(patch, build, count);
    merge(patch, count, patch->merged);
    for (uint32_t f = 0; f < block->count; f++) {
        r3d_patch_face *face = &patch->faces[f];
        *face = (r3d_patch_face){{patch->merged[face->corners[0]], patch->merged[face->corners[1]],
                                  patch->merged[face->corners[2]]},
                                 0};
    }
}
