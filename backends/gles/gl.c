#include "gl.h"

const char *r3d_gl_load(r3d_gl *gl, const r3d_gles_desc *desc) {
#define NAME(result, name, parameters) "gl" #name,
    static const char *const names[] = {R3D_GL_FUNCTIONS(NAME)};
#undef NAME
    r3d_gles_function found[sizeof names / sizeof *names];
    _Static_assert(sizeof found == sizeof *gl, "the table holds only functions");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        found[i] = desc->get_proc_address(desc->user, names[i]);
        if (!found[i])
            return names[i];
    }
    memcpy(gl, found, sizeof *gl);
    return NULL;
}
