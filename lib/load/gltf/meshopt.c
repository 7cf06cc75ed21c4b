#include "load/gltf/meshopt.h"

#ifdef R3D_HAVE_MESHOPT

#include <meshoptimizer.h>

/* No stream shrinks by more: two bits stand for sixteen bytes at best. */
enum { BEST_RATIO = 64, WIDEST_VERTEX = 256 };

typedef struct meshopt_stream {
    int (*decode)(void *out, size_t count, size_t stride, const unsigned char *packed, size_t size);
    void (*unfilter)(void *data, size_t count, size_t stride);
    uint64_t count, stride;
} meshopt_stream;

/* These leave `decode` NULL for what the extension forbids, on which the library would abort. */

static void choose_mode(const r3d_json *json, r3d_json_value mode, meshopt_stream *s) {
    const bool fits_indices = s->stride == 2 || s->stride == 4;
    if (r3d_json_is(json, mode, "ATTRIBUTES") && s->stride && s->stride % 4 == 0 &&
        s->stride <= WIDEST_VERTEX)
        s->decode = meshopt_decodeVertexBuffer;
    else if (r3d_json_is(json, mode, "TRIANGLES") && fits_indices && s->count % 3 == 0)
        s->decode = meshopt_decodeIndexBuffer;
    else if (r3d_json_is(json, mode, "INDICES") && fits_indices)
        s->decode = meshopt_decodeIndexSequence;
}

static void choose_filter(const r3d_json *json, r3d_json_value filter, meshopt_stream *s) {
    if (r3d_json_is(json, filter, "OCTAHEDRAL") && (s->stride == 4 || s->stride == 8))
        s->unfilter = meshopt_decodeFilterOct;
    else if (r3d_json_is(json, filter, "QUATERNION") && s->stride == 8)
        s->unfilter = meshopt_decodeFilterQuat;
    else if (r3d_json_is(json, filter, "EXPONENTIAL") && s->stride % 4 == 0)
        s->unfilter = meshopt_decodeFilterExp;
    else if (filter && !r3d_json_is(json, filter, "NONE"))
        s->decode = NULL;
}

r3d_bytes r3d_gltf_decompress(r3d_json *json, r3d_json_value extension, r3d_bytes packed) {
    const r3d_bytes none = {NULL, 0};
    meshopt_stream s = {.count =
                            r3d_json_count(json, r3d_json_required(json, extension, "count"), 0),
                        .stride = r3d_gltf_count(json, extension, "byteStride", 0)};
    choose_mode(json, r3d_json_required(json, extension, "mode"), &s);
    choose_filter(json, r3d_json_member(json, extension, "filter"), &s);
    if (!s.decode) {
        r3d_json_fail(json, R3D_ERROR_FORMAT, extension,
                      "has a mode, filter, count and stride that do not go together");
        return none;
    }
    if (s.count * s.stride > (uint64_t)packed.size * BEST_RATIO)
        r3d_json_fail(json, R3D_ERROR_FORMAT, extension, "counts more than its %zu bytes can hold",
                      packed.size);
    void *data = r3d_json_alloc(json, s.count, (size_t)s.stride);
    if (!data)
        return none;
    if (s.decode(data, (size_t)s.count, (size_t)s.stride, packed.data, packed.size) != 0) {
        r3d_json_fail(json, R3D_ERROR_FORMAT, extension, "is damaged, and cannot be decoded");
        return none;
    }
    if (s.unfilter)
        s.unfilter(data, (size_t)s.count, (size_t)s.stride);
    return (r3d_bytes){data, (size_t)(s.count * s.stride)};
}

#else

r3d_bytes r3d_gltf_decompress(r3d_json *json, r3d_json_value extension, r3d_bytes packed) {
    (void)packed;
    r3d_json_fail(json, R3D_ERROR_UNSUPPORTED, extension,
                  "cannot be decoded: r3d was built without meshoptimizer");
    return (r3d_bytes){NULL, 0};
}

#endif
