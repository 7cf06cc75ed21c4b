/* The part of OpenGL ES 2.0 that the backend uses, so that it builds with no GL headers. */
#ifndef R3D_GLES_GL_H
#define R3D_GLES_GL_H

#include "r3d/gles.h"

#ifdef _WIN32
#define R3D_GL_CALL __stdcall
#else
#define R3D_GL_CALL
#endif

#define R3D_GL_FUNCTIONS(X)                                                                        \
    X(void, ActiveTexture, (uint32_t))                                                             \
    X(void, AttachShader, (uint32_t, uint32_t))                                                    \
    X(void, BindAttribLocation, (uint32_t, uint32_t, const char *))                                \
    X(void, BindBuffer, (uint32_t, uint32_t))                                                      \
    X(void, BindTexture, (uint32_t, uint32_t))                                                     \
    X(void, BlendEquationSeparate, (uint32_t, uint32_t))                                           \
    X(void, BlendFuncSeparate, (uint32_t, uint32_t, uint32_t, uint32_t))                           \
    X(void, BufferData, (uint32_t, ptrdiff_t, const void *, uint32_t))                             \
    X(uint32_t, CheckFramebufferStatus, (uint32_t))                                                \
    X(void, Clear, (uint32_t))                                                                     \
    X(void, ClearColor, (float, float, float, float))                                              \
    X(void, ClearDepthf, (float))                                                                  \
    X(void, ColorMask, (uint8_t, uint8_t, uint8_t, uint8_t))                                       \
    X(void, CompileShader, (uint32_t))                                                             \
    X(uint32_t, CreateProgram, (void))                                                             \
    X(uint32_t, CreateShader, (uint32_t))                                                          \
    X(void, DeleteBuffers, (int32_t, const uint32_t *))                                            \
    X(void, DeleteProgram, (uint32_t))                                                             \
    X(void, DeleteShader, (uint32_t))                                                              \
    X(void, DeleteTextures, (int32_t, const uint32_t *))                                           \
    X(void, DepthFunc, (uint32_t))                                                                 \
    X(void, DepthMask, (uint8_t))                                                                  \
    X(void, DepthRangef, (float, float))                                                           \
    X(void, Disable, (uint32_t))                                                                   \
    X(void, DisableVertexAttribArray, (uint32_t))                                                  \
    X(void, DrawElements, (uint32_t, int32_t, uint32_t, const void *))                             \
    X(void, Enable, (uint32_t))                                                                    \
    X(void, EnableVertexAttribArray, (uint32_t))                                                   \
    X(void, GenBuffers, (int32_t, uint32_t *))                                                     \
    X(void, GenTextures, (int32_t, uint32_t *))                                                    \
    X(uint32_t, GetError, (void))                                                                  \
    X(void, GetFloatv, (uint32_t, float *))                                                        \
    X(void, GetIntegerv, (uint32_t, int32_t *))                                                    \
    X(void, GetProgramInfoLog, (uint32_t, int32_t, int32_t *, char *))                             \
    X(void, GetProgramiv, (uint32_t, uint32_t, int32_t *))                                         \
    X(void, GetShaderInfoLog, (uint32_t, int32_t, int32_t *, char *))                              \
    X(void, GetShaderPrecisionFormat, (uint32_t, uint32_t, int32_t *, int32_t *))                  \
    X(void, GetShaderSource, (uint32_t, int32_t, int32_t *, char *))                               \
    X(void, GetShaderiv, (uint32_t, uint32_t, int32_t *))                                          \
    X(const uint8_t *, GetString, (uint32_t))                                                      \
    X(int32_t, GetUniformLocation, (uint32_t, const char *))                                       \
    X(void, GetVertexAttribPointerv, (uint32_t, uint32_t, void **))                                \
    X(void, GetVertexAttribiv, (uint32_t, uint32_t, int32_t *))                                    \
    X(uint8_t, IsEnabled, (uint32_t))                                                              \
    X(uint8_t, IsProgram, (uint32_t))                                                              \
    X(uint8_t, IsShader, (uint32_t))                                                               \
    X(void, LinkProgram, (uint32_t))                                                               \
    X(void, PixelStorei, (uint32_t, int32_t))                                                      \
    X(void, PolygonOffset, (float, float))                                                         \
    X(void, Scissor, (int32_t, int32_t, int32_t, int32_t))                                         \
    X(void, ShaderSource, (uint32_t, int32_t, const char *const *, const int32_t *))               \
    X(void, TexImage2D,                                                                            \
      (uint32_t, int32_t, int32_t, int32_t, int32_t, int32_t, uint32_t, uint32_t, const void *))   \
    X(void, TexParameteri, (uint32_t, uint32_t, int32_t))                                          \
    X(void, Uniform1iv, (int32_t, int32_t, const int32_t *))                                       \
    X(void, Uniform4fv, (int32_t, int32_t, const float *))                                         \
    X(void, UseProgram, (uint32_t))                                                                \
    X(void, VertexAttribPointer, (uint32_t, int32_t, uint32_t, uint8_t, int32_t, const void *))

typedef struct r3d_gl {
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define R3D_GL_MEMBER(result, name, parameters) result(R3D_GL_CALL *name) parameters;
    R3D_GL_FUNCTIONS(R3D_GL_MEMBER)
#undef R3D_GL_MEMBER
} r3d_gl;

/* Returns NULL, or the name of a function that the host could not find. */
const char *r3d_gl_load(r3d_gl *gl, const r3d_gles_desc *desc);

enum {
    GL_ACTIVE_TEXTURE = 0x84E0,
    GL_ARRAY_BUFFER = 0x8892,
    GL_ARRAY_BUFFER_BINDING = 0x8894,
    GL_BLEND = 0x0BE2,
    GL_BLEND_DST_ALPHA = 0x80CA,
    GL_BLEND_DST_RGB = 0x80C8,
    GL_BLEND_EQUATION_ALPHA = 0x883D,
    GL_BLEND_EQUATION_RGB = 0x8009,
    GL_BLEND_SRC_ALPHA = 0x80CB,
    GL_BLEND_SRC_RGB = 0x80C9,
    GL_CLAMP_TO_EDGE = 0x812F,
    GL_COLOR_BUFFER_BIT = 0x00004000,
    GL_COLOR_CLEAR_VALUE = 0x0C22,
    GL_COLOR_WRITEMASK = 0x0C23,
    GL_COMPILE_STATUS = 0x8B81,
    GL_CONTEXT_LOST = 0x0507,
    GL_CULL_FACE = 0x0B44,
    GL_CURRENT_PROGRAM = 0x8B8D,
    GL_DEPTH_BITS = 0x0D56,
    GL_DEPTH_BUFFER_BIT = 0x00000100,
    GL_DEPTH_CLEAR_VALUE = 0x0B73,
    GL_DEPTH_FUNC = 0x0B74,
    GL_DEPTH_RANGE = 0x0B70,
    GL_DEPTH_TEST = 0x0B71,
    GL_DEPTH_WRITEMASK = 0x0B72,
    GL_DITHER = 0x0BD0,
    GL_ELEMENT_ARRAY_BUFFER = 0x8893,
    GL_ELEMENT_ARRAY_BUFFER_BINDING = 0x8895,
    GL_EXTENSIONS = 0x1F03,
    GL_FLOAT = 0x1406,
    GL_FRAGMENT_SHADER = 0x8B30,
    GL_FRAMEBUFFER = 0x8D40,
    GL_FRAMEBUFFER_COMPLETE = 0x8CD5,
    GL_FUNC_ADD = 0x8006,
    GL_HIGH_FLOAT = 0x8DF2,
    GL_LEQUAL = 0x0203,
    GL_LINEAR = 0x2601,
    GL_LINEAR_MIPMAP_NEAREST = 0x2701,
    GL_LINK_STATUS = 0x8B82,
    GL_MAX_FRAGMENT_UNIFORM_VECTORS = 0x8DFD,
    GL_MAX_TEXTURE_IMAGE_UNITS = 0x8872,
    GL_MAX_TEXTURE_SIZE = 0x0D33,
    GL_MIRRORED_REPEAT = 0x8370,
    GL_NEAREST = 0x2600,
    GL_ONE = 1,
    GL_ONE_MINUS_SRC_ALPHA = 0x0303,
    GL_OUT_OF_MEMORY = 0x0505,
    GL_POLYGON_OFFSET_FACTOR = 0x8038,
    GL_POLYGON_OFFSET_FILL = 0x8037,
    GL_POLYGON_OFFSET_UNITS = 0x2A00,
    GL_REPEAT = 0x2901,
    GL_RGBA = 0x1908,
    GL_SAMPLE_ALPHA_TO_COVERAGE = 0x809E,
    GL_SAMPLE_COVERAGE = 0x80A0,
    GL_SCISSOR_BOX = 0x0C10,
    GL_SCISSOR_TEST = 0x0C11,
    GL_STENCIL_TEST = 0x0B90,
    GL_STREAM_DRAW = 0x88E0,
    GL_SUBPIXEL_BITS = 0x0D50,
    GL_TEXTURE0 = 0x84C0,
    GL_TEXTURE_2D = 0x0DE1,
    GL_TEXTURE_BINDING_2D = 0x8069,
    GL_TEXTURE_MAG_FILTER = 0x2800,
    GL_TEXTURE_MIN_FILTER = 0x2801,
    GL_TEXTURE_WRAP_S = 0x2802,
    GL_TEXTURE_WRAP_T = 0x2803,
    GL_TRIANGLES = 0x0004,
    GL_UNPACK_ALIGNMENT = 0x0CF5,
    GL_UNSIGNED_BYTE = 0x1401,
    GL_UNSIGNED_SHORT = 0x1403,
    GL_VERSION = 0x1F02,
    GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING = 0x889F,
    GL_VERTEX_ATTRIB_ARRAY_ENABLED = 0x8622,
    GL_VERTEX_ATTRIB_ARRAY_NORMALIZED = 0x886A,
    GL_VERTEX_ATTRIB_ARRAY_POINTER = 0x8645,
    GL_VERTEX_ATTRIB_ARRAY_SIZE = 0x8623,
    GL_VERTEX_ATTRIB_ARRAY_STRIDE = 0x8624,
    GL_VERTEX_ATTRIB_ARRAY_TYPE = 0x8625,
    GL_VERTEX_SHADER = 0x8B31,
    GL_VIEWPORT = 0x0BA2
};

#endif
