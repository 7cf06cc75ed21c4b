/* Writes ZIP archives whose entries are stored as they are. The fuzzer uses it too. */
#ifndef TESTS_LOAD_ZIP_H
#define TESTS_LOAD_ZIP_H

#include <r3d/r3d.h>

/* A listing has "==NAME", a line break and the bytes for each entry, with a line break before the
 * next. If the name ends in a blank and a number, the entry claims to inflate to that size. The
 * caller frees the archive's `data`. */
r3d_bytes pack_listing(const char *listing, size_t size);

#endif
