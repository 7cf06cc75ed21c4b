#include "image/srgb.h"

/* By square roots alone, since pow's last bits differ between systems. */
static float display_value(float linear) {
    const double x = linear;
    if (x <= SRGB_TOE_END)
        return (float)(SRGB_TOE_SLOPE * x);
    double cube_root = 1;
    for (uint32_t i = 0; i < 20; i++)
        cube_root = sqrt(sqrt(x * cube_root));
    return (float)(1.055 * cube_root * sqrt(sqrt(cube_root)) - 0.055);
}

r3d_color r3d_display_color(r3d_color linear) {
    return (r3d_color){display_value(linear.r), display_value(linear.g), display_value(linear.b)};
}
