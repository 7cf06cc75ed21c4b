/* The grid, the axes, the section's frame and the measuring tape. They are objects of the scene, so
 * every backend draws them. */
#ifndef VIEW_AIDS_H
#define VIEW_AIDS_H

#include "viewer.h"

typedef struct viewer_aids viewer_aids;

/* Returns NULL on failure. */
viewer_aids *aids_create(r3d_error *error);
void aids_destroy(viewer_aids *aids);

/* The model with its aids. It lasts until the next call. `scale` is the pixels that will be drawn
 * for each one at 96 DPI. */
r3d_scene aids_scene(const viewer *v, double scale);

/* The side of one of the grid's squares, in the model's units. */
double aids_grid_step(const viewer *v);

#endif
