#include "spy.h"

#include "../backends/gles/gl.h"

#include <GLES2/gl2.h>

#define IS_ES_2(result, name, parameters)                                                          \
    _Static_assert(__builtin_types_compatible_p(__typeof__(gl##name), result parameters),          \
                   #name " is as ES 2.0 declares it");
R3D_GL_FUNCTIONS(IS_ES_2)

gles_spy spy;
static uint32_t pending_error;

static void get_integer(GLenum name, GLint *value) {
    const GLint claimed = name == GL_MAX_TEXTURE_SIZE               ? spy.limits.texture_size
                          : name == GL_MAX_TEXTURE_IMAGE_UNITS      ? spy.limits.texture_units
                          : name == GL_MAX_FRAGMENT_UNIFORM_VECTORS ? spy.limits.fragment_uniforms
                                                                    : 0;
    glGetIntegerv(name, value);
    *value = claimed ? claimed : *value;
}

static const GLubyte *get_string(GLenum name) {
    return name == GL_EXTENSIONS && spy.limits.lacks_highp ? (const GLubyte *)""
                                                           : glGetString(name);
}

static void get_precision(GLenum stage, GLenum type, GLint *range, GLint *bits) {
    glGetShaderPrecisionFormat(stage, type, range, bits);
    *bits = spy.limits.lacks_highp ? 0 : *bits;
}

static GLenum get_error(void) {
    const GLenum error = pending_error;
    pending_error = 0;
    return error ? error : glGetError();
}

static void active_texture(GLenum unit) {
    GLint count;
    get_integer(GL_MAX_TEXTURE_IMAGE_UNITS, &count);
    assert_in_range(unit - GL_TEXTURE0, 0, count - 1);
    glActiveTexture(unit);
}

static GLint parameter(GLenum name) {
    GLint value;
    glGetTexParameteriv(GL_TEXTURE_2D, name, &value);
    return value;
}

static void put_image(GLenum target, GLint level, GLint kind, GLsizei width, GLsizei height,
                      GLint border, GLenum format, GLenum type, const void *pixels) {
    GLint largest;
    get_integer(GL_MAX_TEXTURE_SIZE, &largest);
    assert_true(width <= largest && height <= largest && kind == GL_RGBA &&
                type == GL_UNSIGNED_BYTE);
    if (width & (width - 1) || height & (height - 1))
        assert_true(level == 0 && parameter(GL_TEXTURE_MIN_FILTER) <= GL_LINEAR &&
                    parameter(GL_TEXTURE_WRAP_S) == GL_CLAMP_TO_EDGE &&
                    parameter(GL_TEXTURE_WRAP_T) == GL_CLAMP_TO_EDGE);
    spy.uploads += level == 0;
    glTexImage2D(target, level, kind, width, height, border, format, type, pixels);
}

/* Its uniforms are all arrays of vectors, and those of the vertex shader are u_view. */
static void link_program(GLuint program) {
    GLint count, most, size, vectors = 0;
    glLinkProgram(program);
    glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
    for (GLint i = 0; i < count; i++) {
        char name[64];
        GLenum type;
        glGetActiveUniform(program, (GLuint)i, sizeof name, NULL, &size, &type, name);
        vectors += type == GL_FLOAT_VEC4 && !strstr(name, "u_view") ? size : 0;
    }
    get_integer(GL_MAX_FRAGMENT_UNIFORM_VECTORS, &most);
    assert_in_range(vectors, 0, most);
}

static void draw_elements(GLenum mode, GLsizei count, GLenum type, const void *indices) {
    assert_true(mode == GL_TRIANGLES && type == GL_UNSIGNED_SHORT);
    spy.draws++;
    pending_error = spy.next_error ? spy.next_error : pending_error;
    spy.next_error = 0;
    glDrawElements(mode, count, type, indices);
}

static r3d_gles_function find_function(void *user, const char *name) {
    static const struct {
        const char *name;
        r3d_gles_function function;
    } own[] = {{"glGetIntegerv", (r3d_gles_function)get_integer},
               {"glGetString", (r3d_gles_function)get_string},
               {"glGetShaderPrecisionFormat", (r3d_gles_function)get_precision},
               {"glGetError", (r3d_gles_function)get_error},
               {"glActiveTexture", (r3d_gles_function)active_texture},
               {"glTexImage2D", (r3d_gles_function)put_image},
               {"glLinkProgram", (r3d_gles_function)link_program},
               {"glDrawElements", (r3d_gles_function)draw_elements}};
    if (user && strcmp(user, name) == 0)
        return NULL;
    for (size_t i = 0; i < COUNT(own); i++)
        if (strcmp(own[i].name, name) == 0)
            return own[i].function;
    return egl_function(NULL, name);
}

void spy_open(gles_limits limits, uint32_t width, uint32_t height) {
    r3d_error error;
    egl_surface_close(&spy.surface);
    spy = (gles_spy){.limits = limits};
    if (egl_surface_open(&spy.surface, 1, limits.lacks_depth ? 0 : 24, &error)) {
        print_message("skipped: %s\n", error.message);
        skip();
    }
    spy_resize(width, height);
    GLint bits;
    glGetIntegerv(GL_DEPTH_BITS, &bits);
    assert_int_equal(bits == 0, limits.lacks_depth);
}

void spy_resize(uint32_t width, uint32_t height) {
    assert_int_equal(egl_surface_use(&spy.surface, width, height, NULL), R3D_OK);
    glViewport(0, 0, (GLsizei)width, (GLsizei)height);
}

r3d_backend *spy_backend(r3d_gles_desc desc) {
    desc.get_proc_address = find_function;
    return r3d_gles_backend(&desc, NULL);
}

void spy_read(uint8_t *rgba) {
    const GLint width = (GLint)spy.surface.width, height = (GLint)spy.surface.height;
    for (GLint y = 0; y < height; y++)
        glReadPixels(0, height - 1 - y, width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     rgba + (size_t)4 * width * y);
}
