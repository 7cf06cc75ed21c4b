#include "load/gltf/accessors.h"

#include "base/bytes.h"
#include "base/inline.h"

enum { WIDEST = 16, WIDEST_STRIDE = 1 << 14 };
/* A sparse accessor with no buffer view may have this many more elements than the buffers have
 * bytes. Beyond that, nothing in the file could be as long. */
enum { UNBACKED_ELEMENTS = 1 << 16 };

bool r3d_gltf_accessors_init(r3d_gltf_accessors *self, r3d_gltf_buffers *buffers) {
    r3d_gltf_document *document = buffers->document;
    self->buffers = buffers;
    self->items =
        r3d_json_alloc(&document->json, document->counts[R3D_GLTF_ACCESSORS], sizeof *self->items);
    return self->items != NULL;
}

/* ---- Elements ---- */

static size_t element_size(const r3d_gltf_accessor *a) {
    return (size_t)a->width * (a->component <= R3D_GLTF_UINT8    ? 1
                               : a->component <= R3D_GLTF_UINT16 ? 2
                                                                 : 4);
}

static int64_t integer_at(const uint8_t *element, r3d_gltf_component component, size_t k) {
    switch (component) {
    case R3D_GLTF_INT8:
        return (int8_t)element[k];
    case R3D_GLTF_UINT8:
        return element[k];
    case R3D_GLTF_INT16:
        return (int16_t)r3d_little_endian_16(element + 2 * k);
    case R3D_GLTF_UINT16:
        return r3d_little_endian_16(element + 2 * k);
    case R3D_GLTF_INT32:
        return (int32_t)r3d_little_endian(element + 4 * k);
    default:
        return r3d_little_endian(element + 4 * k);
    }
}

void r3d_gltf_read(const r3d_gltf_accessor *accessor, size_t element, bool normalizes, float *out) {
    static const float largest[] = {INT8_MAX,   UINT8_MAX,     INT16_MAX,
                                    UINT16_MAX, 2147483648.0f, 4294967296.0f};
    const uint8_t *bytes = accessor->data + element * accessor->stride;
    const r3d_gltf_component component = accessor->component;
    const size_t width = accessor->width;
    for (size_t k = 0; component == R3D_GLTF_FLOAT && k < width; k++) {
        const uint32_t bits = r3d_little_endian(bytes + 4 * k);
        memcpy(&out[k], &bits, sizeof bits);
    }
    for (size_t k = 0; component != R3D_GLTF_FLOAT && k < width; k++) {
        const float value = (float)integer_at(bytes, component, k);
        const float share = value / largest[component - R3D_GLTF_INT8];
        out[k] = !normalizes ? value : share > -1 ? share : -1;
    }
}

uint32_t r3d_gltf_read_index(const r3d_gltf_accessor *accessor, size_t element) {
    const int64_t index =
        integer_at(accessor->data + element * accessor->stride, accessor->component, 0);
    return index < 0 || accessor->component == R3D_GLTF_FLOAT ? R3D_NONE : (uint32_t)index;
}

/* ---- Checking ---- */

static uint32_t width_of(const r3d_json *json, r3d_json_value type) {
    static const struct {
        char name[7];
        uint8_t width;
    } types[] = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4},
                 {"MAT2", 4},   {"MAT3", 9}, {"MAT4", 16}};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (r3d_json_is(json, type, types[i].name))
            return types[i].width;
    return r3d_json_fail(json, R3D_ERROR_FORMAT, type, "is no type of accessor");
}

static r3d_gltf_component component_of(const r3d_json *json, r3d_json_value object) {
    const r3d_json_value value = r3d_json_required(json, object, "componentType");
    const uint64_t number = r3d_json_count(json, value, R3D_GLTF_FLOAT);
    if (number >= R3D_GLTF_INT8 && number <= R3D_GLTF_FLOAT)
        return (r3d_gltf_component)number;
    r3d_json_fail(json, R3D_ERROR_FORMAT, value, "is no type of component");
    return R3D_GLTF_FLOAT;
}

static uint32_t count_of(const r3d_json *json, r3d_json_value object, uint32_t most) {
    const r3d_json_value value = r3d_json_required(json, object, "count");
    const uint64_t count = r3d_json_count(json, value, 0);
    return count <= most
               ? (uint32_t)count
               : r3d_json_fail(json, R3D_ERROR_FORMAT, value, "is %llu, which is more than %u",
                               (unsigned long long)count, most);
}

/* Points the accessor at the buffer view and offset that its value names. */
static bool place(r3d_gltf_buffers *buffers, r3d_gltf_accessor *a) {
    const r3d_json *json = &buffers->document->json;
    const r3d_gltf_view *view = r3d_gltf_view_of(buffers, a->value);
    const uint64_t offset = r3d_gltf_count(json, a->value, "byteOffset", 0);
    if (!view || !r3d_json_is_sound(json))
        return false;
    const uint64_t size = element_size(a), stride = view->stride ? view->stride : size;
    if (stride < size || stride > WIDEST_STRIDE)
        return r3d_json_fail(json, R3D_ERROR_FORMAT, a->value,
                             "has elements of %u bytes, but its buffer view a stride of %llu",
                             (unsigned)size, (unsigned long long)stride);
    const uint64_t end = offset + (a->count ? (a->count - 1) * stride + size : 0);
    if (end > view->bytes.size)
        return r3d_json_fail(json, R3D_ERROR_FORMAT, a->value,
                             "ends at byte %llu, but its buffer view has %zu",
                             (unsigned long long)end, view->bytes.size);
    a->data = (const uint8_t *)view->bytes.data + offset;
    a->stride = (size_t)stride;
    return true;
}

/* Gives the accessor a packed copy of its elements, with the sparse ones in their places. */
static bool apply_sparse(r3d_gltf_buffers *buffers, r3d_gltf_accessor *a, r3d_json_value sparse) {
    r3d_json *json = &buffers->document->json;
    r3d_gltf_accessor values = *a,
                      indices = {r3d_json_required(json, sparse, "indices"), .width = 1};
    values.value = r3d_json_required(json, sparse, "values");
    values.count = indices.count = count_of(json, sparse, a->count);
    indices.component = component_of(json, indices.value);
    if (!r3d_json_is_sound(json) || !place(buffers, &indices) || !place(buffers, &values))
        return false;
    ASSUME(indices.data);
    if (a->count > buffers->size + UNBACKED_ELEMENTS)
        return r3d_json_fail(json, R3D_ERROR_FORMAT, a->value,
                             "counts %u elements, which is more than the buffers could hold",
                             a->count);
    const size_t size = element_size(a);
    uint8_t *packed = r3d_gltf_spend(buffers, a->value, (uint64_t)a->count * size)
                          ? r3d_json_alloc(json, a->count, size)
                          : NULL;
    for (size_t i = 0; packed && !a->is_blank && i < a->count; i++)
        memcpy(packed + i * size, a->data + i * a->stride, size);
    for (size_t i = 0; packed && i < values.count; i++) {
        const uint32_t index = r3d_gltf_read_index(&indices, i);
        if (index >= a->count)
            return r3d_json_fail(json, R3D_ERROR_FORMAT, indices.value,
                                 "holds %u, but there are only %u elements", index, a->count);
        memcpy(packed + index * size, values.data + i * values.stride, size);
    }
    a->data = packed;
    a->stride = size;
    a->is_blank = false;
    return packed != NULL;
}

static bool read_accessor(r3d_gltf_buffers *buffers, r3d_json_value value, r3d_gltf_accessor *a) {
    static const uint8_t zeros[4 * WIDEST] = {0};
    const r3d_json *json = &buffers->document->json;
    *a = (r3d_gltf_accessor){.value = value, .data = zeros};
    a->count = count_of(json, value, 3u * R3D_MOST_PRIMITIVES);
    a->width = width_of(json, r3d_json_required(json, value, "type"));
    a->component = component_of(json, value);
    a->normalized = r3d_json_flag(json, r3d_json_member(json, value, "normalized"), false);
    a->is_blank = !r3d_gltf_follow(buffers->document, value, "bufferView", R3D_GLTF_BUFFER_VIEWS);
    const r3d_json_value sparse = r3d_json_member(json, value, "sparse");
    return r3d_json_is_sound(json) && (a->is_blank || place(buffers, a)) &&
           (!sparse || apply_sparse(buffers, a, sparse));
}

const r3d_gltf_accessor *r3d_gltf_accessor_of(r3d_gltf_accessors *self, r3d_json_value object,
                                              const char *key, r3d_gltf_shape shape) {
    const r3d_gltf_document *document = self->buffers->document;
    const r3d_json *json = &document->json;
    const r3d_json_value value = r3d_json_member(json, object, key);
    const uint32_t index = r3d_gltf_index(document, value, R3D_GLTF_ACCESSORS);
    if (index == R3D_NONE || !r3d_json_is_sound(json))
        return NULL;
    r3d_gltf_accessor *a = &self->items[index];
    if (!a->value &&
        !read_accessor(self->buffers, r3d_gltf_item(document, R3D_GLTF_ACCESSORS, index), a))
        return NULL;
    if (a->width < shape.least_width || a->width > shape.most_width)
        r3d_json_fail(json, R3D_ERROR_FORMAT, value,
                      "is accessors[%u], whose type does not suit it", index);
    if (a->count < shape.least_count)
        r3d_json_fail(json, R3D_ERROR_FORMAT, value,
                      "is accessors[%u], which has %u elements where %u are needed", index,
                      a->count, shape.least_count);
    return r3d_json_is_sound(json) ? a : NULL;
}

r3d_box r3d_gltf_box_of(r3d_gltf_accessors *self, const r3d_gltf_accessor *accessor) {
    r3d_gltf_accessor *own = self->items + (accessor - self->items);
    if (own->has_box)
        return own->box;
    own->has_box = true;
    own->box = r3d_box_empty();
    if (!r3d_gltf_spend(self->buffers, own->value, own->count))
        return own->box;
    for (uint32_t i = 0; i < own->count; i++) {
        float point[3] = {0};
        r3d_gltf_read(own, i, own->normalized, point);
        if (isfinite(point[0] + point[1] + point[2]))
            r3d_box_add(&own->box, r3d_vec3_load(point));
    }
    return own->box;
}
