#include "lower/fast.h"

#include "lower/emit.h"

static uint32_t key_of(const r3d_batch *batch, uint32_t primitive) {
    const float *depths = batch->vertices + (size_t)batch->stride * R3D_DEPTH;
    double sum = 0;
    for (uint32_t corner = 0; corner < batch->kind; corner++)
        sum += depths[batch->primitives[primitive] >> 8 * corner & 255];
    return r3d_float_key((float)(sum / batch->kind));
}

r3d_batches r3d_order_fast(const r3d_pass *pass, r3d_batches batches) {
    const size_t room = r3d_primitives_in(batches, 0, batches.count);
    r3d_keyed *keys = r3d_arena_alloc(pass->arena, room, sizeof *keys);
    uint32_t count = 0;
    for (uint32_t b = 0; keys && b < batches.count; b++)
        for (uint32_t i = 0; i < batches.items[b].count; i++)
            keys[count++] = (r3d_keyed){key_of(&batches.items[b], i), r3d_primitive_id(b, i)};
    keys = r3d_sort(keys, count, pass->arena);
    r3d_step *steps = r3d_arena_alloc(pass->arena, count, sizeof *steps);
    for (uint32_t i = 0; keys && steps && i < count; i++)
        steps[i] = (r3d_step){.id = keys[i].value};
    return r3d_emit(pass, batches, steps, count, NULL);
}
