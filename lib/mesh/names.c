#include "mesh/names.h"

#include "base/hash.h"

static size_t length_of(const char *item) { return r3d_heap_block_size(item) - 1; }

/* The slot that holds the name's number plus one, or the empty one where it belongs. */
static uint32_t *slot_of(const r3d_names *names, const void *name, size_t length) {
    const size_t mask = r3d_heap_block_size(names->slots) / sizeof *names->slots - 1;
    for (size_t i = (size_t)r3d_hash_bytes(name, length);; i++) {
        uint32_t *slot = &names->slots[i & mask];
        const char *item = *slot ? names->items[*slot - 1] : NULL;
        if (!item || (length_of(item) == length && memcmp(item, name, length) == 0))
            return slot;
    }
}

uint32_t r3d_names_find(const r3d_names *names, const void *name, size_t length) {
    return names->count ? *slot_of(names, name, length) - 1 : R3D_NONE;
}

static bool make_room(r3d_heap *heap, r3d_names *names) {
    const size_t count = (size_t)names->count + 1;
    char **items = r3d_heap_reserve(heap, names->items, count, sizeof *items);
    if (!items)
        return false;
    names->items = items;
    if (2 * count * sizeof *names->slots <= r3d_heap_block_size(names->slots))
        return true;
    uint32_t *slots = r3d_heap_zeroed(heap, r3d_hash_slots(count), sizeof *slots);
    if (!slots)
        return false;
    r3d_heap_free(heap, names->slots);
    names->slots = slots;
    for (uint32_t i = 0; i < names->count; i++)
        *slot_of(names, items[i], length_of(items[i])) = i + 1;
    return true;
}

uint32_t r3d_names_add(r3d_heap *heap, r3d_names *names, const void *name, size_t length) {
    const uint32_t known = r3d_names_find(names, name, length);
    if (known != R3D_NONE)
        return known;
    char *copy = make_room(heap, names) ? r3d_copy_text(heap, name, length) : NULL;
    if (!copy)
        return R3D_NONE;
    names->items[names->count] = copy;
    *slot_of(names, name, length) = names->count + 1;
    return names->count++;
}

void r3d_names_finish(r3d_heap *heap, r3d_names *names) {
    for (uint32_t i = 0; i < names->count; i++)
        r3d_heap_free(heap, names->items[i]);
    r3d_heap_free(heap, names->items);
    r3d_heap_free(heap, names->slots);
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
