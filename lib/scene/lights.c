#include "r3d/scene.h"

const r3d_light *r3d_default_lights(void) {
    /* A key from the upper left and a fill from the right. They are far enough apart that together
     * they give no face more than full light, so white keeps its detail. */
    static const r3d_light rig[R3D_DEFAULT_LIGHT_COUNT] = {
        {R3D_LIGHT_AMBIENT, {0, 0, 0}, {0.42f, 0.42f, 0.42f}, true},
        {R3D_LIGHT_DIRECTIONAL, {-0.46, 0.61, 0.645}, {0.54f, 0.537f, 0.533f}, true},
        {R3D_LIGHT_DIRECTIONAL, {0.82, 0, 0.57}, {0.19f, 0.193f, 0.197f}, true},
    };
    return rig;
}
