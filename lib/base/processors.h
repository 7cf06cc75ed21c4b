/* The processors that the process may use, in all of their groups. Windows only. */
#ifndef R3D_BASE_PROCESSORS_H
#define R3D_BASE_PROCESSORS_H

#include "r3d/base.h"

/* 0 if Windows does not tell. */
uint32_t r3d_processor_count(void);

/* Lets a new thread run in the group that has the processor of this number. They are numbered from
 * the calling thread's group on, so a pool that fits in that group stays there. */
void r3d_processor_assign(void *thread, uint32_t index);

#endif
