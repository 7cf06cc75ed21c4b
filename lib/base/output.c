#include "base/output.h"

#include "base/output_file.h"

struct r3d_output {
    r3d_heap *heap;
    const char *path;
    uint64_t file[]; /* an r3d_output_file */
};

static r3d_output_file *file_of(r3d_output *output) { return (r3d_output_file *)output->file; }

/* Frees the output, and names its path in the error if it has failed. */
static r3d_status finish(r3d_output *output, r3d_status status, r3d_error *error) {
    if (status && error)
        r3d_error_set(error, status, "cannot write %.300s: %s", output->path, error->message);
    r3d_heap_free(output->heap, output);
    return status;
}

r3d_output *r3d_output_open(r3d_heap *heap, const char *path, r3d_error *error) {
    r3d_output *output = r3d_heap_zeroed(heap, 1, sizeof *output + r3d_output_file_size());
    if (!output) {
        r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory while writing %s", path);
        return NULL;
    }
    output->heap = heap;
    output->path = path;
    const r3d_status status = r3d_output_file_open(file_of(output), path, error);
    if (!status)
        return output;
    finish(output, status, error);
    return NULL;
}

bool r3d_output_write(void *user, const void *bytes, size_t size) {
    return r3d_output_file_write(file_of(user), bytes, size);
}

r3d_status r3d_output_commit(r3d_output *output, r3d_error *error) {
    return finish(output, r3d_output_file_close(file_of(output), true, error), error);
}

void r3d_output_discard(r3d_output *output) {
    if (output)
        finish(output, r3d_output_file_close(file_of(output), false, NULL), NULL);
}
