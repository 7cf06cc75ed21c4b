/* Colours from a file that does not say what its white is. */
#ifndef R3D_LOAD_COLOR_RANGE_H
#define R3D_LOAD_COLOR_RANGE_H

#include <stddef.h>

/* 255 if the numbers go above 1 and are whole, or go far above it; else 1. */
float r3d_color_range(const float *channels, size_t count);

/* Makes each run from 0 to 1. A NaN becomes 1. */
void r3d_scale_colors(float *channels, size_t count, float range);

#endif
