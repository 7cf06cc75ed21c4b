/* The values that flags take. Each reader wants the whole text, and returns false for any other. */
#ifndef COMMON_VALUES_H
#define COMMON_VALUES_H

#include <r3d/r3d.h>

/* From 1 to `most`. */
bool read_count(const char *text, uint32_t most, uint32_t *count);
/* WxH, each from 1 to R3D_MAX_TARGET_SIZE. */
bool read_size(const char *text, uint32_t *width, uint32_t *height);
/* Finite. */
bool read_number(const char *text, double *number);
/* X,Y,Z, each finite. */
bool read_vector(const char *text, r3d_vec3 *vector);
/* A,B,C,D, each finite, and the first three not all zero. */
bool read_plane(const char *text, r3d_section_plane *plane);
/* RRGGBB, with or without a # before it. */
bool read_color(const char *text, r3d_color *color);
/* One of `choices`, which are written "a|b|c", as its place among them. */
bool read_choice(const char *text, const char *choices, uint32_t *place);

#endif
