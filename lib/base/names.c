#include "base/names.h"

#include "base/array.h"
#include "base/hash.h"

static size_t length_of(const char *item) { return r3d_heap_block_size(item) - 1; }

static r3d_probe search(const r3d_names *names, const void *name, size_t length) {
    r3d_probe probe = r3d_table_probe(names->table, r3d_hash_bytes(name, length));
    while (r3d_probe_next(&probe) && (length_of(names->items[probe.item]) != length ||
                                      memcmp(names->items[probe.item], name, length) != 0)) {
    }
    return probe;
}

uint32_t r3d_names_find(const r3d_names *names, const void *name, size_t length) {
    return names->count ? search(names, name, length).item : R3D_NONE;
}

static bool make_room(r3d_heap *heap, r3d_names *names) {
    const size_t count = (size_t)names->count + 1, size = r3d_table_size(count);
    if (!r3d_array_reserve(heap, &names->items, count, sizeof *names->items))
        return false;
    if (size == names->table.size)
        return true;
    uint32_t *slots = r3d_heap_resize(heap, names->table.slots, size, sizeof *slots);
    if (!slots)
        return false;
    names->table = r3d_table_make(slots, size);
    for (uint32_t i = 0; i < names->count; i++) {
        const r3d_probe probe = search(names, names->items[i], length_of(names->items[i]));
        r3d_probe_add(&probe, i);
    }
    return true;
}

uint32_t r3d_names_add(r3d_heap *heap, r3d_names *names, const void *name, size_t length) {
    if (!make_room(heap, names))
        return R3D_NONE;
    const r3d_probe probe = search(names, name, length);
    if (probe.item != R3D_NONE)
        return probe.item;
    names->items[names->count] = r3d_copy_text(heap, name, length);
    return names->items[names->count] ? r3d_probe_add(&probe, names->count++) : R3D_NONE;
}

void r3d_names_finish(r3d_heap *heap, r3d_names *names) {
    for (uint32_t i = 0; i < names->count; i++)
        r3d_heap_free(heap, names->items[i]);
    r3d_heap_free(heap, names->items);
    r3d_heap_free(heap, names->table.slots);
    *names = (r3d_names){0};
}

char *r3d_copy_text(r3d_heap *heap, const void *text, size_t length) {
    char *copy = r3d_heap_alloc(heap, length + 1, 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = 0;
    }
    return copy;
}
