/* Choosing, hiding and isolating the model's parts, and measuring on them. */
#ifndef VIEW_PARTS_H
#define VIEW_PARTS_H

#include "viewer.h"

/* For a new model. Returns false, and leaves the flags as they were, if memory ran out. */
bool parts_reset(viewer *v, const r3d_mesh *mesh);
/* With R3D_NONE, none is chosen. */
void parts_choose(viewer *v, uint32_t part);
void parts_toggle(viewer *v, uint32_t part);
/* Shows only the chosen part; or all again, if that is so already. */
void parts_isolate(viewer *v);
void parts_show_all(viewer *v);
/* Chooses the part at a pixel of the picture, or puts an end of the tape there. */
void parts_click(viewer *v, int x, int y);

#endif
