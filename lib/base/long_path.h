/* Paths as Windows takes them at any length, with no manifest or registry setting. Windows only. */
#ifndef R3D_BASE_LONG_PATH_H
#define R3D_BASE_LONG_PATH_H

#include <stdint.h>
#include <wchar.h>

/* Writes the full path of the UTF-8 `path`, as \\?\C:\... or \\?\UNC\server\... A
 * device's, as for "NUL" or "folder\COM1.png", starts with \\.\ instead. Both buffers hold `size`
 * units. Returns `full`, or NULL with the reason in GetLastError. */
const wchar_t *r3d_long_path(const char *path, wchar_t *full, wchar_t *scratch, uint32_t size);

#endif
