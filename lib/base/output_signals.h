/* Holding back the signals that stop a process, for as long as it has a file to tidy away. This
 * changes only the calling thread's mask, and installs no handler. */
#ifndef R3D_BASE_OUTPUT_SIGNALS_H
#define R3D_BASE_OUTPUT_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

/* Adds to `held` those that it blocks, which leaves out any that the host already has. */
void r3d_signals_hold(sigset_t *held);
/* Whether one has come that will end the process once it is released. */
bool r3d_signals_are_fatal(const sigset_t *held);
void r3d_signals_release(const sigset_t *held);

#endif
