/* Finding the font in which the system shows its own windows. */
#ifndef WINDOW_SYSTEM_FONT_H
#define WINDOW_SYSTEM_FONT_H

#include <r3d/r3d.h>

/* Returns the bytes of its file, which the caller frees, or NULL with an error. `index` is its
 * place in the file, which may be a collection. */
uint8_t *system_font_read(bool bold, int *index, r3d_error *error);

#endif
