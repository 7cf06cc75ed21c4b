#include "load/color_range.h"

#include <math.h>
#include <stdbool.h>

float r3d_color_range(const float *channels, size_t count) {
    float largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = channels[i] > largest ? channels[i] : largest;
    bool whole = largest > 1;
    for (size_t i = 0; whole && largest <= 16 && i < count; i++)
        whole = !(channels[i] > floorf(channels[i]));
    return whole ? 255 : 1;
}

void r3d_scale_colors(float *channels, size_t count, float range) {
    for (size_t i = 0; i < count; i++) {
        const float share = channels[i] / range, below = share < 1 ? share : 1;
        channels[i] = below > 0 ? below : 0;
    }
}
