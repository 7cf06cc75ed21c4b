#include "host_state.h"

static const uint32_t switches[] = {GL_SCISSOR_TEST,
                                    GL_BLEND,
                                    GL_CULL_FACE,
                                    GL_DEPTH_TEST,
                                    GL_DITHER,
                                    GL_POLYGON_OFFSET_FILL,
                                    GL_SAMPLE_ALPHA_TO_COVERAGE,
                                    GL_SAMPLE_COVERAGE,
                                    GL_STENCIL_TEST};
enum { SWITCH_COUNT = sizeof switches / sizeof *switches };

static void save_array(r3d_gles_array *array, const r3d_gl *gl, uint32_t index) {
    gl->GetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &array->is_enabled);
    gl->GetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &array->buffer);
    gl->GetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_SIZE, &array->size);
    gl->GetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_TYPE, &array->type);
    gl->GetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_NORMALIZED, &array->is_normalized);
    gl->GetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_STRIDE, &array->stride);
    gl->GetVertexAttribPointerv(index, GL_VERTEX_ATTRIB_ARRAY_POINTER, &array->pointer);
}

void r3d_host_state_save(r3d_host_state *state, const r3d_gles_device *device) {
    const r3d_gl *gl = &device->gl;
    *state = (r3d_host_state){0};
    const struct {
        uint32_t name;
        int32_t *values;
    } integers[] = {{GL_CURRENT_PROGRAM, &state->program},
                    {GL_ARRAY_BUFFER_BINDING, state->buffers},
                    {GL_ELEMENT_ARRAY_BUFFER_BINDING, state->buffers + 1},
                    {GL_ACTIVE_TEXTURE, &state->active_unit},
                    {GL_UNPACK_ALIGNMENT, &state->unpack_alignment},
                    {GL_BLEND_EQUATION_RGB, state->blend_equations},
                    {GL_BLEND_EQUATION_ALPHA, state->blend_equations + 1},
                    {GL_BLEND_SRC_RGB, state->blend_factors},
                    {GL_BLEND_DST_RGB, state->blend_factors + 1},
                    {GL_BLEND_SRC_ALPHA, state->blend_factors + 2},
                    {GL_BLEND_DST_ALPHA, state->blend_factors + 3},
                    {GL_COLOR_WRITEMASK, state->color_mask},
                    {GL_DEPTH_WRITEMASK, &state->depth_mask},
                    {GL_DEPTH_FUNC, &state->depth_function},
                    {GL_SCISSOR_BOX, state->scissor}};
    for (size_t i = 0; i < sizeof integers / sizeof *integers; i++)
        gl->GetIntegerv(integers[i].name, integers[i].values);
    gl->GetFloatv(GL_COLOR_CLEAR_VALUE, state->clear_color);
    gl->GetFloatv(GL_DEPTH_CLEAR_VALUE, &state->clear_depth);
    gl->GetFloatv(GL_DEPTH_RANGE, state->depth_range);
    gl->GetFloatv(GL_POLYGON_OFFSET_FACTOR, state->polygon_offset);
    gl->GetFloatv(GL_POLYGON_OFFSET_UNITS, state->polygon_offset + 1);
    for (uint32_t i = 0; i < SWITCH_COUNT; i++)
        state->switches |= (gl->IsEnabled(switches[i]) ? 1u : 0) << i;
    for (uint32_t i = 0; i < device->unit_count; i++) {
        gl->ActiveTexture(GL_TEXTURE0 + i);
        gl->GetIntegerv(GL_TEXTURE_BINDING_2D, &state->textures[i]);
    }
    for (uint32_t i = 0; i < R3D_GLES_ATTRIBUTES; i++)
        save_array(&state->arrays[i], gl, i);
}

/* What is neither a binding nor an array. */
static void apply_settings(const r3d_host_state *state, const r3d_gl *gl) {
    const int32_t *factors = state->blend_factors, *mask = state->color_mask, *box = state->scissor;
    const float *color = state->clear_color;
    for (uint32_t i = 0; i < SWITCH_COUNT; i++)
        (state->switches >> i & 1 ? gl->Enable : gl->Disable)(switches[i]);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, state->unpack_alignment);
    gl->BlendEquationSeparate((uint32_t)state->blend_equations[0],
                              (uint32_t)state->blend_equations[1]);
    gl->BlendFuncSeparate((uint32_t)factors[0], (uint32_t)factors[1], (uint32_t)factors[2],
                          (uint32_t)factors[3]);
    gl->ColorMask(mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
    gl->DepthMask(state->depth_mask != 0);
    gl->DepthFunc((uint32_t)state->depth_function);
    gl->DepthRangef(state->depth_range[0], state->depth_range[1]);
    gl->Scissor(box[0], box[1], box[2], box[3]);
    gl->ClearColor(color[0], color[1], color[2], color[3]);
    gl->ClearDepthf(state->clear_depth);
    gl->PolygonOffset(state->polygon_offset[0], state->polygon_offset[1]);
}

void r3d_host_state_restore(const r3d_host_state *state, const r3d_gles_device *device) {
    const r3d_gl *gl = &device->gl;
    apply_settings(state, gl);
    for (uint32_t i = 0; i < R3D_GLES_ATTRIBUTES; i++) {
        const r3d_gles_array *array = &state->arrays[i];
        gl->BindBuffer(GL_ARRAY_BUFFER, (uint32_t)array->buffer);
        gl->VertexAttribPointer(i, array->size, (uint32_t)array->type, array->is_normalized != 0,
                                array->stride, array->pointer);
        (array->is_enabled ? gl->EnableVertexAttribArray : gl->DisableVertexAttribArray)(i);
    }
    gl->BindBuffer(GL_ARRAY_BUFFER, (uint32_t)state->buffers[0]);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, (uint32_t)state->buffers[1]);
    for (uint32_t i = 0; i < device->unit_count; i++) {
        gl->ActiveTexture(GL_TEXTURE0 + i);
        gl->BindTexture(GL_TEXTURE_2D, (uint32_t)state->textures[i]);
    }
    gl->ActiveTexture((uint32_t)state->active_unit);
    /* One that the host had deleted went as soon as it was out of use. */
    gl->UseProgram(gl->IsProgram((uint32_t)state->program) ? (uint32_t)state->program : 0);
}

void r3d_gles_reset_state(const r3d_gles_device *device, const int32_t viewport[4]) {
    const r3d_host_state own = {
        .switches = 1,
        .unpack_alignment = 4,
        .blend_equations = {GL_FUNC_ADD, GL_FUNC_ADD},
        .blend_factors = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        .color_mask = {1, 1, 1, 1},
        .depth_mask = 1,
        .depth_function = GL_LEQUAL,
        .scissor = {viewport[0], viewport[1], viewport[2], viewport[3]},
        .clear_depth = 1,
        .depth_range = {0, 1}};
    apply_settings(&own, &device->gl);
}
