#include "load/3mf/3mf.h"

#include "base/file_kind.h"
#include "load/load.h"

#include <string.h>

#ifdef R3D_HAVE_3MF
#include "load/3mf/package.h"
#endif

static bool read_3mf(r3d_loader *loader, const r3d_input *input) {
#ifdef R3D_HAVE_3MF
    return r3d_3mf_read_package(loader, input);
#else
    (void)input;
    return r3d_task_fail(&loader->task, R3D_ERROR_UNSUPPORTED,
                         "the file is a ZIP archive, as a 3MF model is, but r3d was built without "
                         "3MF, which needs expat and libzip");
#endif
}

/* Its parts come in any order, so any ZIP archive may be one. */
static r3d_match test_3mf(const r3d_file_head *head, bool is_expected) {
    (void)is_expected;
    return r3d_is_plain_zip(head->text, head->size) ? R3D_MATCH_SURE : R3D_MATCH_NONE;
}

const r3d_format r3d_3mf_format = {.id = R3D_FORMAT_3MF,
                                   .extensions = ".3mf",
                                   .up = {0, 0, 1},
                                   .binary = {.test = test_3mf, .read = read_3mf}};

r3d_mesh *r3d_load_3mf(const char *path, const r3d_load_options *options, r3d_error *error) {
    return r3d_load_only(&r3d_3mf_format, path, options, error);
}
