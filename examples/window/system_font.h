/* Finding the font in which the system shows its own windows. */
#ifndef WINDOW_SYSTEM_FONT_H
#define WINDOW_SYSTEM_FONT_H

#include <stdbool.h>
#include <stdint.h>

/* Returns the bytes of its file, which are never freed, or NULL. If the file is a collection and
 * the system tells the font's place in it, sets `index` to that. */
const uint8_t *system_font_read(bool bold, int *index);

/* What to tell the user after a NULL. */
extern const char system_font_missing[];

#endif
