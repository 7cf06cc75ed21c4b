/* Writing a file so that a failure, or the end of the process, leaves the old one whole and nothing
 * else behind.
 *
 * The bytes go to a temporary file in the same folder, which takes the old one's place and
 * permissions at the end. A symbolic link is followed and stays a link. What cannot be replaced (a
 * device, a pipe, /dev/stdout) is written directly.
 *
 * Where the system cannot remove the temporary file by itself, the thread's termination signals
 * wait for its next write. So open an output only when the bytes are ready, and end it on the same
 * thread. */
#ifndef R3D_BASE_OUTPUT_H
#define R3D_BASE_OUTPUT_H

#include "base/heap.h"

typedef struct r3d_output r3d_output;

/* Returns NULL on failure. `path` is UTF-8; it and `heap` must outlive the output. */
r3d_output *r3d_output_open(r3d_heap *heap, const char *path, r3d_error *error);

/* Has the shape of the public write callbacks, with the r3d_output as `user`. It does not buffer,
 * so hand it large pieces. After one failure all writes fail, and r3d_output_commit says why. */
bool r3d_output_write(void *user, const void *bytes, size_t size);

/* Either of these ends the output and frees it. Discarding accepts NULL. */
r3d_status r3d_output_commit(r3d_output *output, r3d_error *error);
void r3d_output_discard(r3d_output *output);

#endif
