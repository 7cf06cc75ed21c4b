/* Holding back the signals that stop a process, for as long as it has a file to tidy away. This
 * changes only the calling thread's mask, and installs no handler. */
#ifndef R3D_BASE_OUTPUT_SIGNALS_H
#define R3D_BASE_OUTPUT_SIGNALS_H

#include <stdbool.h>
#include <stdint.h>

/* Those that were blocked here, and not already by the host. 0 is none. */
typedef uint32_t r3d_held_signals;

r3d_held_signals r3d_signals_hold(void);
/* Whether one has come that will end the process once it is released. */
bool r3d_signals_are_fatal(r3d_held_signals held);
void r3d_signals_release(r3d_held_signals held);

#endif
