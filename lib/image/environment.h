/* Environments on a heap that has a limit. */
#ifndef R3D_IMAGE_ENVIRONMENT_H
#define R3D_IMAGE_ENVIRONMENT_H

#include "base/heap.h"
#include "r3d/environment.h"

/* As r3d_environment_create, for a sound desc. The most that it may hold at once is `limit` bytes.
 * Returns R3D_ERROR_MEMORY or R3D_ERROR_LIMIT on failure, and sets no message. */
r3d_status r3d_environment_make(const r3d_environment_desc *desc, size_t limit,
                                r3d_environment **environment);

#endif
