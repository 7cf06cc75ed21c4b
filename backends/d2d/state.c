#include "state.h"

static const IID CONTEXT_ID = {
    0xe8f7fe7a, 0x191c, 0x466d, {0xad, 0x95, 0x97, 0x56, 0x78, 0xbd, 0xa9, 0x98}};
static const IID COMMAND_LIST_ID = {
    0xb4f34a19, 0x2383, 0x4d76, {0x94, 0xf6, 0xec, 0x34, 0x36, 0x57, 0xc3, 0xdc}};

/* A new reference, or NULL. Windows 7 has neither interface without its Platform Update. */
static void *query(void *object, const IID *id) {
    void *found = NULL;
    return object && SUCCEEDED(((r3d_com *)object)->calls->QueryInterface(object, id, &found))
               ? found
               : NULL;
}

r3d_d2d_state r3d_d2d_get_state(r3d_render_target *target) {
    r3d_d2d_state state = {.antialias_mode = target->calls->GetAntialiasMode(target)};
    target->calls->GetTransform(target, &state.transform);
    target->calls->GetDpi(target, &state.dpi.x, &state.dpi.y);
    r3d_device_context *context = query(target, &CONTEXT_ID);
    if (!context)
        return state;
    r3d_com *image = NULL;
    context->calls->GetTarget(context, &image);
    r3d_com *list = query(image, &COMMAND_LIST_ID);
    state.in_pixels = context->calls->GetUnitMode(context) == R3D_UNIT_MODE_PIXELS;
    state.is_recording = list != NULL;
    r3d_com_release(list);
    r3d_com_release(image);
    r3d_com_release(context);
    return state;
}

void r3d_d2d_set_state(r3d_render_target *target, const r3d_d2d_state *state) {
    r3d_device_context *context = query(target, &CONTEXT_ID);
    if (context)
        context->calls->SetUnitMode(context,
                                    state->in_pixels ? R3D_UNIT_MODE_PIXELS : R3D_UNIT_MODE_DIPS);
    r3d_com_release(context);
    target->calls->SetAntialiasMode(target, state->antialias_mode);
    target->calls->SetDpi(target, state->dpi.x, state->dpi.y);
    target->calls->SetTransform(target, &state->transform);
}
