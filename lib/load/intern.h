/* Sets of names on a task, each with an array of values beside it. */
#ifndef R3D_LOAD_INTERN_H
#define R3D_LOAD_INTERN_H

#include "base/names.h"
#include "base/task.h"

/* Returns the key's number; or R3D_NONE, with the task's error set. A new key gets a copy of the
 * `size` bytes of `value` in the array whose address is `values`, unless that is NULL. */
uint32_t r3d_intern(r3d_task *task, r3d_names *names, const void *key, size_t length, void *values,
                    const void *value, size_t size);
uint32_t r3d_intern_text(r3d_task *task, r3d_names *names, const char *text);

#endif
