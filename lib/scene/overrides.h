/* Which material an instance has on an object, after its overrides. */
#ifndef R3D_SCENE_OVERRIDES_H
#define R3D_SCENE_OVERRIDES_H

#include "base/arena.h"
#include "base/table.h"
#include "mesh/mesh.h"
#include "r3d/scene.h"

/* The index of the mesh's material that the object's variant gives it, before the overrides. */
static inline uint32_t r3d_own_material(const r3d_object *object, const r3d_instance *instance) {
    const r3d_group *group = &object->mesh->groups[instance->group];
    return object->variant && group->mapping
               ? r3d_variant_material(object->mesh, group, object->variant)
               : group->material;
}

/* Goes through all the overrides, so it suits a few of them or a few instances. */
const r3d_material *r3d_object_material(const r3d_object *object, const r3d_instance *instance);

/* One list of overrides, by what they apply to. Zeroed but for `arena`, it is empty. */
typedef struct r3d_override_index {
    r3d_arena *arena;
    const r3d_override *overrides;
    uint32_t count;
    uint32_t kinds; /* a bit for each way of naming a part, a material, both or neither */
    r3d_table table;
    size_t capacity;
} r3d_override_index;

/* The same material, in a time that does not grow with the overrides. It indexes the object's list
 * if that is not the last one's. If memory runs out, the arena is marked. */
const r3d_material *r3d_indexed_material(r3d_override_index *index, const r3d_object *object,
                                         const r3d_instance *instance);

#endif
