/* What the keys do. The panel's buttons press them too. */
#ifndef VIEW_COMMANDS_H
#define VIEW_COMMANDS_H

#include "viewer.h"

typedef struct help_line {
    const char *input, *effect;
} help_line;

/* Ends with a line of NULLs. */
extern const help_line viewer_help[];

/* For a lower-case key. Returns whether it meant anything. */
bool command_run(viewer *v, int key);
/* Whether what the key switches is on. */
bool command_is_on(const viewer *v, int key);

#endif
