#include "device.h"

#include <stdio.h>

/* A context that is lost may never run out of errors. */
enum { MOST_ERRORS = 16 };

typedef struct marker_text {
    char text[48];
} marker_text;

static marker_text marker_of(const r3d_gles_device *device) {
    marker_text marker = {{0}};
    (void)snprintf(marker.text, sizeof marker.text, "/* r3d %p */", (const void *)device);
    return marker;
}

bool r3d_gles_is_current(const r3d_gles_device *device) {
    marker_text found = {{0}};
    if (device->marker && device->gl.GetString(GL_VERSION) && device->gl.IsShader(device->marker))
        device->gl.GetShaderSource(device->marker, sizeof found.text, NULL, found.text);
    return strcmp(found.text, marker_of(device).text) == 0;
}

static void read_limits(r3d_gles_device *device) {
    const r3d_gl *gl = &device->gl;
    const int32_t units = r3d_gles_integer(gl, GL_MAX_TEXTURE_IMAGE_UNITS);
    device->unit_count = units < R3D_GLES_MOST_UNITS ? (uint32_t)units : R3D_GLES_MOST_UNITS;
    device->largest_texture = (uint32_t)r3d_gles_integer(gl, GL_MAX_TEXTURE_SIZE);
    device->fragment_uniforms = (uint32_t)r3d_gles_integer(gl, GL_MAX_FRAGMENT_UNIFORM_VECTORS);
    device->subpixel_bits = (uint32_t)r3d_gles_integer(gl, GL_SUBPIXEL_BITS);
    int32_t range[2], bits = 0;
    gl->GetShaderPrecisionFormat(GL_FRAGMENT_SHADER, GL_HIGH_FLOAT, range, &bits);
    device->has_highp = bits > 0;
    device->has_floats = bits >= 23;
    const char *extensions = (const char *)gl->GetString(GL_EXTENSIONS);
    device->has_derivatives = extensions && strstr(extensions, "GL_OES_standard_derivatives");
}

r3d_status r3d_gles_open(r3d_gles_device *device, const r3d_gles_desc *desc, r3d_error *error) {
    const r3d_gl *gl = &device->gl;
    device->marker = 0;
    const char *missing = r3d_gl_load(&device->gl, desc);
    if (missing)
        return r3d_error_set(error, R3D_ERROR_BACKEND, "get_proc_address did not find %s", missing);
    device->marker = gl->GetString(GL_VERSION) ? gl->CreateShader(GL_VERTEX_SHADER) : 0;
    if (!device->marker)
        return r3d_error_set(error, R3D_ERROR_BACKEND,
                             "no OpenGL ES context is current, or it has been lost");
    const marker_text marker = marker_of(device);
    gl->ShaderSource(device->marker, 1, (const char *const[]){marker.text}, NULL);
    gl->GenBuffers(2, device->buffers);
    gl->GenTextures(R3D_GLES_MAP_COUNT, device->maps);
    read_limits(device);
    return R3D_OK;
}

void r3d_gles_close(r3d_gles_device *device) {
    device->gl.DeleteBuffers(2, device->buffers);
    device->gl.DeleteTextures(R3D_GLES_MAP_COUNT, device->maps);
    device->gl.DeleteShader(device->marker);
    device->marker = 0;
}

uint32_t r3d_gles_take_errors(const r3d_gl *gl) {
    const uint32_t first = gl->GetError();
    for (uint32_t i = 0; first && i < MOST_ERRORS && gl->GetError(); i++) {
    }
    return first;
}
