/* A ZIP archive's entries, as streams, by way of libzip. */
#ifndef R3D_LOAD_3MF_ARCHIVE_H
#define R3D_LOAD_3MF_ARCHIVE_H

#include "load/input.h"

#include <zip.h>

/* Set the first two, and zero the rest. It must stay where it is, and is closed in any case. */
typedef struct r3d_archive {
    r3d_loader *loader;
    const r3d_input *input;
    zip_t *zip;
    zip_error_t error;
    uint64_t position;
    const char *failure; /* of the input */
    r3d_names names;     /* each as r3d_archive_find compares them */
    uint32_t *entries;   /* of those */
    uint64_t claimed;    /* the bytes of the entries that have been opened */
    void *loaded;        /* a list of the heap's blocks */
} r3d_archive;

bool r3d_archive_open(r3d_archive *archive);
void r3d_archive_close(r3d_archive *archive);

/* The entry of a part's name, whatever its case and escapes; or R3D_NONE. */
uint32_t r3d_archive_find(const r3d_archive *archive, const char *path);
const char *r3d_archive_name(const r3d_archive *archive, uint32_t entry);
/* The bytes that the entries with one of these extensions claim, and 1 for each. */
double r3d_archive_weigh(const r3d_archive *archive, const char *extensions);

typedef struct r3d_entry_stream {
    r3d_archive *archive;
    zip_file_t *file;
    uint32_t entry;
    uint64_t left; /* bytes */
} r3d_entry_stream;

/* Refuses one that would inflate past the limits. Close it in any case. */
bool r3d_entry_open(r3d_entry_stream *stream, r3d_archive *archive, uint32_t entry);
/* Reads up to `most` bytes, and returns how many; fewer only at the end, or if the load has then
 * failed. Safe on any one thread. */
size_t r3d_entry_read(r3d_entry_stream *stream, char *buffer, size_t most);
void r3d_entry_close(r3d_entry_stream *stream);

/* A whole entry, with a NUL after it, until the archive is closed. `data` is NULL on failure. */
r3d_bytes r3d_archive_load(r3d_archive *archive, uint32_t entry);

#endif
