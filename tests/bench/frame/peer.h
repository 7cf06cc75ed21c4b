/* The peer: Mesa's llvmpipe, through surfaceless EGL, with vertex buffers and r3d's lighting in
 * GLSL. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "model.h"

/* Returns the name that OpenGL gives itself. */
const char *peer_start(uint32_t threads);
/* Each replaces the one before. The model is made ready for the scene's mode, shading and culling.
 * What is translucent is blended in the order given, with no sorting. */
void peer_load(const model *source, const r3d_scene *scene);
void peer_resize(uint32_t width, uint32_t height, uint32_t samples);
/* Draws with the scene's camera, first ambient and first directional light, resolves the samples,
 * and waits. */
void peer_draw(const r3d_scene *scene);
/* RGBA, bottom row first. */
void peer_read(uint8_t *pixels);

#endif
