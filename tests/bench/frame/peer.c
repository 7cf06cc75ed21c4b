#include "peer.h"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { POSITIONS, NORMALS, UVS, FACES, EDGES, BUFFERS };
enum { DRAWN, RESOLVED };

static struct {
    GLuint program, wire_program, buffers[BUFFERS], texture, framebuffers[2], renderbuffers[3];
    GLsizei width, height, samples, face_indices, edge_indices, points;
    float radius;
} gl;

static const char shared_source[] =
    "uniform mat4 clip; uniform vec3 eye, light, kd, ks; uniform float ambient, ns, d;\n"
    "vec3 shade(vec3 base, vec3 n, vec3 p) {\n"
    "    float facing = dot(n, light);\n"
    "    vec3 color = base * (ambient + max(facing, 0.0));\n"
    "#if SHINY\n"
    "    float along = max(dot(n, normalize(light + normalize(eye - p))), 0.0);\n"
    "    if (facing > 0.0) color += ks * pow(along, ns);\n"
    "#endif\n"
    "    return color;\n"
    "}\n";

static const char vertex_source[] =
    "layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec2 coordinate;\n"
    "out vec3 p, n, lit; out vec2 uv;\n"
    "void main() { gl_Position = clip * vec4(position, 1); p = position; n = normal;\n"
    "              uv = vec2(coordinate.x, 1.0 - coordinate.y);\n"
    "              lit = POINTS ? normal : shade(kd, normalize(normal), position); }\n";

/* The linker drops what a variant does not use. A face's normal comes from derivatives, so that
 * flat shading shares vertices too. */
static const char fragment_source[] =
    "in vec3 p, n, lit; in vec2 uv; uniform sampler2D image; out vec4 pixel;\n"
    "void main() {\n"
    "    vec4 texel = TEXTURED ? texture(image, uv) : vec4(1);\n"
    "    if (CUT_OUT && texel.a < 0.5) discard;\n"
    "    vec3 base = kd * (HAS_ALPHA ? texel.rgb / max(texel.a, 1e-6) : texel.rgb);\n"
    "    vec3 normal = FLAT ? cross(dFdx(p), dFdy(p)) : TWO_SIDED && !gl_FrontFacing ? -n : n;\n"
    "    pixel.rgb = WIRE ? kd : PER_PIXEL ? shade(base, normalize(normal), p) : lit;\n"
    "    pixel.a = BLENDS ? d * texel.a : 1.0;\n"
    "    if (BLENDS) pixel.rgb = min(pixel.rgb, 1.0);\n"
    "}\n";

typedef struct variant {
    bool points, wire, per_pixel, flat, two_sided, shiny, textured, has_alpha, blends;
} variant;

const char *peer_start(uint32_t threads) {
    /* With 0, llvmpipe does everything on the calling thread. */
    char count[16];
    (void)snprintf(count, sizeof count, "%u", threads > 1 ? (unsigned)threads : 0);
    setenv("LP_NUM_THREADS", count, 1);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("GALLIUM_DRIVER", "llvmpipe", 1);
    EGLDisplay display =
        eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        die("cannot start surfaceless EGL");
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        die("cannot make an OpenGL 3.3 context");
    const char *name = (const char *)glGetString(GL_RENDERER);
    if (!strstr(name, "llvmpipe"))
        die("OpenGL is %s, not llvmpipe", name);

    GLuint array;
    glGenFramebuffers(2, gl.framebuffers);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenRenderbuffers(3, gl.renderbuffers);
    glGenBuffers(BUFFERS, gl.buffers);
    glGenTextures(1, &gl.texture);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glPolygonOffset(1, 1);
    glPointSize(3);
    return name;
}

static void attach_shader(GLuint program, GLenum kind, const char *header, const char *source) {
    const char *parts[] = {header, shared_source, source};
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 3, parts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static const char *word(bool truth) { return truth ? "true" : "false"; }

/* Replaces the program, and leaves it in use. */
static void make_program(GLuint *program, variant is) {
    char header[512];
    (void)snprintf(header, sizeof header,
                   "#version 330 core\n#define SHINY %d\nconst bool POINTS = %s, WIRE = %s, "
                   "PER_PIXEL = %s, FLAT = %s, TWO_SIDED = %s, TEXTURED = %s, HAS_ALPHA = %s, "
                   "BLENDS = %s, CUT_OUT = HAS_ALPHA && !BLENDS;\n",
                   is.shiny, word(is.points), word(is.wire), word(is.per_pixel), word(is.flat),
                   word(is.two_sided), word(is.textured), word(is.has_alpha), word(is.blends));
    glDeleteProgram(*program);
    *program = glCreateProgram();
    attach_shader(*program, GL_VERTEX_SHADER, header, vertex_source);
    attach_shader(*program, GL_FRAGMENT_SHADER, header, fragment_source);
    glLinkProgram(*program);
    glUseProgram(*program);
}

static GLsizei load_indices(GLuint buffer, const uint32_t *indices, size_t count) {
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, gl.buffers[buffer]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)count * 4, indices, GL_STATIC_DRAW);
    return (GLsizei)count;
}

static void load_attribute(GLuint index, const float *values, GLint width, uint32_t count) {
    glDisableVertexAttribArray(index);
    if (!values)
        return;
    glBindBuffer(GL_ARRAY_BUFFER, gl.buffers[index]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)count * width * 4, values, GL_STATIC_DRAW);
    glVertexAttribPointer(index, width, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(index);
}

/* Premultiplies it, as r3d does. Returns whether any of it is see-through. */
static bool load_texture(const char *path) {
    int width, height;
    stbi_uc *pixels = stbi_load(path, &width, &height, NULL, 4);
    if (!pixels)
        die("cannot read %s", path);
    bool has_alpha = false;
    for (size_t i = 0; i < 4 * (size_t)width * (size_t)height; i++) {
        has_alpha |= pixels[i | 3] < 255;
        pixels[i] = (stbi_uc)(i % 4 == 3 ? pixels[i] : (pixels[i] * pixels[i | 3] + 127) / 255);
    }
    glBindTexture(GL_TEXTURE_2D, gl.texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    stbi_image_free(pixels);
    return has_alpha;
}

static GLint uniform(const char *name) {
    GLint program;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    return glGetUniformLocation((GLuint)program, name);
}

static void enable_if(GLenum what, bool on) { (on ? glEnable : glDisable)(what); }
static void set_color(const char *name, r3d_color c) { glUniform3f(uniform(name), c.r, c.g, c.b); }
static void set_vector(const char *name, r3d_vec3 v) {
    glUniform3f(uniform(name), (float)v.x, (float)v.y, (float)v.z);
}

static void load_edges(const model *source, r3d_mode mode) {
    size_t count = 0;
    uint32_t *ends = mode == R3D_MODE_SOLID ? NULL : model_edges(source, &count);
    gl.edge_indices = load_indices(EDGES, ends, count);
    free(ends);
    enable_if(GL_POLYGON_OFFSET_FILL, count);
    if (!count)
        return;
    make_program(&gl.wire_program, (variant){.wire = true});
    set_color("kd", mode == R3D_MODE_WIRE ? (r3d_color){0.92f, 0.93f, 0.95f}
                                          : (r3d_color){0.08f, 0.09f, 0.11f});
}

void peer_load(const model *source, const r3d_scene *scene) {
    load_edges(source, scene->mode);
    const bool textured = source->uvs && *source->texture_path;
    const variant is = {.points = !source->index_count,
                        .per_pixel = scene->shading == R3D_SHADING_PHONG ||
                                     scene->shading == R3D_SHADING_FLAT,
                        .flat = scene->shading == R3D_SHADING_FLAT,
                        .two_sided = scene->cull == R3D_CULL_NONE,
                        .shiny = source->material.shininess >= 1,
                        .textured = textured,
                        .has_alpha = textured && load_texture(source->texture_path),
                        .blends = source->material.transparency > 0};
    if (textured && !is.per_pixel)
        die("the peer draws textured scenes per pixel");
    make_program(&gl.program, is);
    set_color("kd", source->material.diffuse);
    set_color("ks", source->material.specular);
    glUniform1f(uniform("ns"), source->material.shininess);
    glUniform1f(uniform("d"), 1 - source->material.transparency);
    enable_if(GL_CULL_FACE, !is.two_sided);
    enable_if(GL_BLEND, is.blends);

    load_attribute(POSITIONS, source->positions, 3, source->vertex_count);
    load_attribute(NORMALS, source->normals, 3, source->vertex_count);
    load_attribute(UVS, source->uvs, 2, source->vertex_count);
    gl.face_indices = load_indices(FACES, source->indices,
                                   scene->mode == R3D_MODE_WIRE ? 0 : source->index_count);
    gl.points = is.points ? (GLsizei)source->vertex_count : 0;
    gl.radius = 0;
    for (size_t i = 0; i < 3 * (size_t)source->vertex_count; i++)
        gl.radius = fmaxf(gl.radius, 1.75f * fabsf(source->positions[i]));
    if (glGetError())
        die("OpenGL refused the scene");
}

static void attach_storage(GLuint renderbuffer, GLsizei samples, GLenum format, GLenum use) {
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, gl.width, gl.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, use, GL_RENDERBUFFER, renderbuffer);
}

void peer_resize(uint32_t width, uint32_t height, uint32_t samples) {
    gl.width = (GLsizei)width;
    gl.height = (GLsizei)height;
    gl.samples = samples == 1 ? 0 : 4;
    glBindFramebuffer(GL_FRAMEBUFFER, gl.framebuffers[RESOLVED]);
    if (gl.samples)
        attach_storage(gl.renderbuffers[2], 0, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    glBindFramebuffer(GL_FRAMEBUFFER, gl.framebuffers[DRAWN]);
    attach_storage(gl.renderbuffers[0], gl.samples, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    attach_storage(gl.renderbuffers[1], gl.samples, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
    glViewport(0, 0, gl.width, gl.height);
}

static void set_camera(const r3d_camera *camera) {
    const double far_plane = r3d_vec3_length(camera->eye) + (double)gl.radius;
    const double near_plane = camera->near_plane > 0 ? camera->near_plane : far_plane / 500;
    const double zoom = 1 / tan(r3d_radians(camera->fov_degrees) / 2),
                 range = near_plane - far_plane;
    const r3d_mat4 projection = {{[0] = zoom * gl.height / gl.width,
                                  [5] = zoom,
                                  [10] = (far_plane + near_plane) / range,
                                  [11] = -1,
                                  [14] = 2 * far_plane * near_plane / range}};
    const r3d_mat4 clip = r3d_mat4_mul(
        projection, r3d_mat4_look_at(camera->eye, camera->target, (r3d_vec3){0, 1, 0}));
    float entries[16];
    for (int i = 0; i < 16; i++)
        entries[i] = (float)clip.m[i];
    glUniformMatrix4fv(uniform("clip"), 1, GL_FALSE, entries);
    set_vector("eye", camera->eye);
}

static void draw_indexed(GLenum kind, GLuint buffer, GLsizei count) {
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, gl.buffers[buffer]);
    glDrawElements(kind, count, GL_UNSIGNED_INT, NULL);
}

void peer_draw(const r3d_scene *scene) {
    glBindFramebuffer(GL_FRAMEBUFFER, gl.framebuffers[DRAWN]);
    glUseProgram(gl.program);
    set_camera(&scene->camera);
    for (uint32_t i = scene->light_count; i-- > 0;) {
        if (scene->lights[i].kind == R3D_LIGHT_AMBIENT)
            glUniform1f(uniform("ambient"), scene->lights[i].color.r);
        else
            set_vector("light", r3d_vec3_normalize(scene->lights[i].vector));
    }
    glClearColor(scene->background.r, scene->background.g, scene->background.b, 1);
    glDepthMask(GL_TRUE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDepthMask(!glIsEnabled(GL_BLEND));
    draw_indexed(GL_TRIANGLES, FACES, gl.face_indices);
    glDrawArrays(GL_POINTS, 0, gl.points);
    if (gl.edge_indices) {
        glUseProgram(gl.wire_program);
        set_camera(&scene->camera);
        draw_indexed(GL_LINES, EDGES, gl.edge_indices);
    }
    if (gl.samples) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, gl.framebuffers[RESOLVED]);
        glBlitFramebuffer(0, 0, gl.width, gl.height, 0, 0, gl.width, gl.height, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
    }
    glFinish();
}

void peer_read(uint8_t *pixels) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, gl.framebuffers[gl.samples ? RESOLVED : DRAWN]);
    glReadPixels(0, 0, gl.width, gl.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    if (glGetError())
        die("OpenGL failed to draw");
}
