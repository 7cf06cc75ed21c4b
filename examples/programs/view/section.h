/* The section plane that the user moves. */
#ifndef VIEW_SECTION_H
#define VIEW_SECTION_H

#include "viewer.h"

/* Gives the scene its planes. Call it after any change to the section or the model. */
void section_apply(viewer *v);
/* Across this axis, with the half that is nearer to the eye cut away; or off, if it is so already.
 */
void section_toggle(viewer *v, uint32_t axis);
void section_move_to(viewer *v, double share);
/* The middle of the cut through the model's box. */
r3d_vec3 section_knob(const viewer *v);
/* Returns whether the event took hold of the knob, or dragged it. */
bool section_drag(viewer *v, const ui_event *e);

#endif
