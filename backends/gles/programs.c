#include "programs.h"

#include "vertices.h"

#include "base/array.h"
#include "shade/softboxes.h"

#include <stdarg.h>
#include <stdio.h>

/* The lines of shaders/, up to a NULL. */
extern const char *const r3d_vertex_shader[], *const r3d_fragment_shader[];

/* What goes before them. It has room for all slots and softboxes. */
typedef struct preamble {
    char text[8192];
    size_t size;
} preamble;

R3D_PRINTF(2, 3) static void say(preamble *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(self->text + self->size, sizeof self->text - self->size, format, arguments);
    va_end(arguments);
    self->size += strlen(self->text + self->size);
}

static void define_slot(preamble *self, const char *name, r3d_gles_slot slot) {
    const int place = 2 * (slot.map - 1);
    if (slot.unit)
        say(self,
            "#define %s_UV place(v_uvs.%s, u_maps[%d], u_maps[%d])\n#define %s_TEXEL "
            "texture2D(u_textures[%d], %s_UV)\n",
            name, slot.uv_set ? "zw" : "xy", place, place + 1, name, slot.unit - 1, name);
    else if (slot.map)
        say(self, "#define %s_TEXEL u_maps[%d]\n", name, place);
    else
        say(self, "#define %s_TEXEL vec4(1.0)\n", name);
}

/* In thousandths, which no locale writes in its own way. */
static void define_softboxes(preamble *self) {
    say(self, "#define EACH_SOFTBOX(f)");
    for (size_t i = 0; i < R3D_SOFTBOX_COUNT; i++) {
        const r3d_softbox *box = &r3d_softboxes[i];
        const float last[3] = {box->half_size[0], box->half_size[1], box->radiance};
        say(self, " f(%s", i ? "false" : "true");
        for (size_t k = 0; k < 4; k++) {
            const float *v = k < 3 ? box->axes[k] : last;
            say(self, ", vec3(%lde-3, %lde-3, %lde-3)", lroundf(1000 * v[0]), lroundf(1000 * v[1]),
                lroundf(1000 * v[2]));
        }
        say(self, ");");
    }
    say(self, "\n");
}

static void write_preamble(preamble *self, const r3d_gles_device *device,
                           const r3d_gles_variant *variant) {
    static const char *const slots[] = {"COLOR",
                                        "MASK",
                                        "EMISSION",
                                        "NORMAL",
                                        "METAL",
                                        "ROUGHNESS",
                                        "OCCLUSION",
                                        "GLOSS",
                                        "SPECULAR",
                                        "SPECULAR_COLOR",
                                        "CLEARCOAT",
                                        "CLEARCOAT_ROUGHNESS",
                                        "CLEARCOAT_NORMAL",
                                        "SHEEN",
                                        "SHEEN_ROUGHNESS",
                                        "TRANSMISSION"};
    _Static_assert(sizeof slots / sizeof *slots == R3D_SLOT_COUNT, "each slot has a name");
    say(self, "#version 100\n#define HIGHP %d\n#define DERIVATIVES %d\n", device->has_highp,
        device->has_derivatives);
#define DEFINE(name) say(self, "#define " #name " %d\n", variant->name);
    R3D_GLES_SWITCHES(DEFINE)
#undef DEFINE
    for (const r3d_gles_attribute *a = r3d_gles_attributes;
         a < r3d_gles_attributes + R3D_GLES_ATTRIBUTES; a++)
        say(self, "#define HAS_%s %d\n", a->name, (variant->attributes & a->rows) != 0);
    for (size_t i = 0; i < R3D_SLOT_COUNT; i++)
        define_slot(self, slots[i], variant->slots[i]);
    define_softboxes(self);
}

static r3d_status attach_shader(r3d_gles_device *device, uint32_t program, uint32_t stage,
                                const char *first, r3d_error *error) {
    const r3d_gl *gl = &device->gl;
    const char *const *lines = stage == GL_VERTEX_SHADER ? r3d_vertex_shader : r3d_fragment_shader;
    size_t count = 0;
    while (lines[count])
        count++;
    const char **all = r3d_arena_alloc(&device->arena, count + 1, sizeof *all);
    if (!all)
        return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory for a shader");
    all[0] = first;
    memcpy(all + 1, lines, count * sizeof *all);
    const uint32_t shader = gl->CreateShader(stage);
    int32_t compiled = 0;
    char log[400] = "";
    gl->ShaderSource(shader, (int32_t)count + 1, all, NULL);
    gl->CompileShader(shader);
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
    return compiled ? R3D_OK
                    : r3d_error_set(error, R3D_ERROR_BACKEND,
                                    "OpenGL ES cannot compile a shader: %s", log);
}

static r3d_status link_program(r3d_gles_device *device, r3d_gles_program *program,
                               r3d_error *error) {
    static const char *const uniforms[R3D_GLES_UNIFORM_COUNT] = {
        "u_view",      "u_lights", "u_panorama", "u_shadows",
        "u_occlusion", "u_paint",  "u_maps",     "u_ground"};
    const r3d_gl *gl = &device->gl;
    preamble first = {.size = 0};
    write_preamble(&first, device, &program->variant);
    if (attach_shader(device, program->name, GL_VERTEX_SHADER, first.text, error) ||
        attach_shader(device, program->name, GL_FRAGMENT_SHADER, first.text, error))
        return error->code;
    for (uint32_t i = 0; i < R3D_GLES_ATTRIBUTES; i++)
        gl->BindAttribLocation(program->name, i, r3d_gles_attributes[i].name);
    int32_t linked = 0, units[R3D_GLES_MOST_UNITS];
    gl->LinkProgram(program->name);
    gl->GetProgramiv(program->name, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[400] = "";
        gl->GetProgramInfoLog(program->name, sizeof log, NULL, log);
        return r3d_error_set(error, R3D_ERROR_BACKEND, "OpenGL ES cannot link a program: %s", log);
    }
    for (size_t i = 0; i < R3D_GLES_UNIFORM_COUNT; i++)
        program->uniforms[i] = gl->GetUniformLocation(program->name, uniforms[i]);
    for (int32_t i = 0; i < R3D_GLES_MOST_UNITS; i++)
        units[i] = i;
    gl->UseProgram(program->name);
    gl->Uniform1iv(gl->GetUniformLocation(program->name, "u_textures"), program->variant.UNITS,
                   units);
    device->stats.programs_linked++;
    return R3D_OK;
}

const r3d_gles_program *r3d_gles_use_program(r3d_gles_device *device, r3d_gles_programs *programs,
                                             const r3d_gles_variant *variant, r3d_error *error) {
    for (uint32_t i = 0; i < programs->count; i++) {
        if (memcmp(&programs->items[i].variant, variant, sizeof *variant) == 0) {
            device->gl.UseProgram(programs->items[i].name);
            return &programs->items[i];
        }
    }
    if (!r3d_array_reserve(device->heap, &programs->items, programs->count + 1,
                           sizeof *programs->items)) {
        r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory for a shader");
        return NULL;
    }
    r3d_gles_program *program = &programs->items[programs->count];
    *program = (r3d_gles_program){.variant = *variant, .name = device->gl.CreateProgram()};
    if (link_program(device, program, error)) {
        device->gl.DeleteProgram(program->name);
        return NULL;
    }
    programs->count++;
    return program;
}

void r3d_gles_clear_programs(r3d_gles_device *device, r3d_gles_programs *programs, bool deletes) {
    for (uint32_t i = 0; deletes && i < programs->count; i++)
        device->gl.DeleteProgram(programs->items[i].name);
    r3d_heap_free(device->heap, programs->items);
    *programs = (r3d_gles_programs){0};
}
