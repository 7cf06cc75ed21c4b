/* The table of formats. Only an app that calls one of these functions links them all. */
#include "load/3mf/3mf.h"
#include "load/gltf/gltf.h"
#include "load/load.h"
#include "load/max_text/max_text.h"
#include "load/obj/obj.h"
#include "load/ply/ply.h"
#include "load/stl/stl.h"

/* Any text may be OBJ, so that comes last. */
static const r3d_format *const FORMATS[] = {&r3d_gltf_format,
                                            &r3d_3mf_format,
                                            &r3d_ply_format,
                                            &r3d_stl_format,
                                            &r3d_max_text_format,
                                            &r3d_obj_format,
                                            NULL};

r3d_mesh *r3d_load(const char *path, const r3d_load_options *options, r3d_error *error) {
    return r3d_load_model(FORMATS, path, NULL, options, error);
}

r3d_mesh *r3d_load_memory(const void *data, size_t size, const char *name,
                          const r3d_load_options *options, r3d_error *error) {
    if (!data && size) {
        r3d_error_set(error, R3D_ERROR_ARGUMENT, "r3d_load_memory: `data` is NULL");
        return NULL;
    }
    const r3d_bytes memory = {data ? data : "", size};
    return r3d_load_model(FORMATS, name && *name ? name : "model", &memory, options, error);
}
