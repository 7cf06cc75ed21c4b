#include "image/encoders/encoded.h"

#include "base/array.h"
#include "r3d/encode.h"

#include <string.h>

bool r3d_encoded_append(r3d_encoded *file, const void *bytes, size_t size) {
    if (!size)
        return true;
    if (!r3d_array_reserve(file->heap, &file->bytes, file->size + size, 1))
        return false;
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
    return true;
}

r3d_status r3d_settle_quality(uint32_t *quality, const char *what, r3d_error *error) {
    if (*quality > 100)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT,
                             "cannot write %s: the quality is %u, and not from 1 to 100", what,
                             *quality);
    *quality = *quality ? *quality : R3D_DEFAULT_QUALITY;
    return R3D_OK;
}

r3d_status r3d_deliver(r3d_bytes file, r3d_destination to, r3d_allocator allocator,
                       const char *what, r3d_error *error) {
    if (to.path)
        return r3d_file_save(to.path, file.data, file.size, allocator, error);
    if (!to.write)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT,
                             "cannot write %s: the path or callback is NULL", what);
    if (!to.write(to.user, file.data, file.size))
        return r3d_error_set(error, R3D_ERROR_FILE, "cannot write %s: the callback failed", what);
    return R3D_OK;
}
