#include "base/output.h"

r3d_status r3d_file_save(const char *path, const void *bytes, size_t size, r3d_allocator allocator,
                         r3d_error *error) {
    if (!path || (!bytes && size))
        return r3d_error_set(error, R3D_ERROR_ARGUMENT, "cannot write a file: the %s NULL",
                             path ? "bytes are" : "path is");
    r3d_error own;
    error = error ? error : &own;
    r3d_heap heap = {.allocator = allocator};
    r3d_output *output = r3d_output_open(&heap, path, error);
    if (!output)
        return error->code;
    (void)r3d_output_write(output, bytes, size);
    return r3d_output_commit(output, error);
}
