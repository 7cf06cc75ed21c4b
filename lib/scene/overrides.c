#include "scene/overrides.h"

#include "base/hash.h"

/* With no more overrides or instances than this, an index does not pay. */
enum { FEW = 8 };
enum { NAMES_PART = 1, NAMES_MATERIAL = 2 };

r3d_override r3d_override_named(const r3d_mesh *mesh, const char *part, const char *replaces,
                                r3d_material material) {
    return (r3d_override){part ? r3d_mesh_find_part(mesh, part) : R3D_ANY,
                          replaces ? r3d_mesh_find_material(mesh, replaces) : R3D_ANY, material};
}

const r3d_material *r3d_object_material(const r3d_object *object, const r3d_instance *instance) {
    const uint32_t material = r3d_own_material(object, instance);
    for (uint32_t i = object->override_count; i-- > 0;) {
        const r3d_override *change = &object->overrides[i];
        if ((change->part == R3D_ANY || r3d_is_within(object->mesh, instance, change->part)) &&
            (change->replaces == R3D_ANY || change->replaces == material))
            return &change->material;
    }
    return &object->mesh->info.materials[material];
}

static r3d_probe search(const r3d_override_index *index, uint32_t part, uint32_t replaces) {
    r3d_probe probe =
        r3d_table_probe(index->table, r3d_hash_step(0, (uint64_t)part << 32 | replaces));
    while (r3d_probe_next(&probe) && (index->overrides[probe.item].part != part ||
                                      index->overrides[probe.item].replaces != replaces)) {
    }
    return probe;
}

static void fill(r3d_override_index *index, const r3d_object *object) {
    const size_t size = r3d_table_size(object->override_count);
    uint32_t *slots = index->table.slots;
    if (size > index->capacity) {
        slots = r3d_arena_alloc(index->arena, size, sizeof *slots);
        index->capacity = size;
    }
    index->overrides = object->overrides;
    index->count = object->override_count;
    index->kinds = 0;
    index->table = r3d_table_make(slots, size);
    /* Of those for the same things, the last is entered first, and stays. */
    for (uint32_t i = index->count; slots && i-- > 0;) {
        const r3d_override *change = &index->overrides[i];
        const r3d_probe probe = search(index, change->part, change->replaces);
        r3d_probe_add(&probe, i);
        index->kinds |= 1u << ((change->part == R3D_ANY ? 0 : NAMES_PART) |
                               (change->replaces == R3D_ANY ? 0 : NAMES_MATERIAL));
    }
}

const r3d_material *r3d_indexed_material(r3d_override_index *index, const r3d_object *object,
                                         const r3d_instance *instance) {
    if (object->override_count <= FEW)
        return r3d_object_material(object, instance);
    if (index->overrides != object->overrides || index->count != object->override_count) {
        if (object->mesh->instance_count <= FEW)
            return r3d_object_material(object, instance);
        fill(index, object);
    }
    const uint32_t material = r3d_own_material(object, instance);
    uint32_t end = 0; /* past the last that matches; R3D_NONE + 1 is 0 */
    for (uint32_t left = index->kinds; left; left &= left - 1) {
        const uint32_t kind = r3d_lowest_bit(left);
        r3d_part_link link = kind & NAMES_PART ? r3d_first_part(object->mesh, instance)
                                               : (r3d_part_link){R3D_ANY, 0};
        do {
            const r3d_probe probe =
                search(index, link.part, kind & NAMES_MATERIAL ? material : R3D_ANY);
            end = probe.item + 1 > end ? probe.item + 1 : end;
        } while (r3d_next_part(object->mesh, &link));
    }
    return end ? &index->overrides[end - 1].material : &object->mesh->info.materials[material];
}
