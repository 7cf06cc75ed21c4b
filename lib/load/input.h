/* One way to read from the disk, from memory and from the host. Nothing is mapped, so a file that
 * shrinks is an error and no signal. */
#ifndef R3D_LOAD_INPUT_H
#define R3D_LOAD_INPUT_H

#include "base/file.h"
#include "load/loader.h"

/* The bytes from `start` to `end` of a file or of memory. */
typedef struct r3d_input {
    const char *data; /* NULL for a file on the disk */
    uint64_t start, end;
    r3d_file file;
    bool is_open, is_lent;
    r3d_bytes lent;
    char *owned; /* a block that `data` points to */
} r3d_input;

/* Opens a file through the hook or on the disk, and lists it in the mesh. Returns NULL or why not;
 * the task's error is set only for a limit or memory. Close the input in either case. */
const char *r3d_input_open(r3d_loader *loader, r3d_input *input, const char *path);
void r3d_input_close(r3d_loader *loader, r3d_input *input);
bool r3d_input_check_size(r3d_loader *loader, const r3d_input *input, const char *path);

/* Returns NULL, or why it failed. Safe on any thread. */
const char *r3d_input_read(const r3d_input *input, uint64_t offset, void *buffer, size_t size);
/* These also return NULL or why not, and set the task's error only for memory. */
const char *r3d_input_load(r3d_loader *loader, r3d_input *input);    /* so that `data` is set */
const char *r3d_input_to_utf8(r3d_loader *loader, r3d_input *input); /* to UTF-8, by its mark */

/* A reason that any thread may give. */
extern const char r3d_no_memory[];

/* These make a reason, if there is one, the load's error. They return whether there was none. */
bool r3d_check_read(r3d_loader *loader, const char *file, const char *failure);
bool r3d_check_model_read(r3d_loader *loader, const char *failure);

/* The start of a file, by which its format is told. */
typedef struct r3d_file_head {
    char text[1024 + 1]; /* zeros follow the last byte */
    size_t size;
    uint64_t file_size;
} r3d_file_head;

const char *r3d_input_read_head(const r3d_input *input, r3d_file_head *head);

#endif
