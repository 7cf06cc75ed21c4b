#include "base/long_path.h"

#include <stdbool.h>
#include <windows.h>

/* Windows resolves no ".", ".." or "/" after the prefix, so GetFullPathName does that first. */
const wchar_t *r3d_long_path(const char *path, wchar_t *full, wchar_t *scratch, uint32_t size) {
    enum { ROOM = 6 }; /* what a share's prefix adds */
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, scratch, (int)size))
        return NULL;
    const wchar_t *plain = full + ROOM;
    const DWORD length = GetFullPathNameW(scratch, size - ROOM, full + ROOM, NULL);
    if (!length || length >= size - ROOM) {
        SetLastError(length ? ERROR_INSUFFICIENT_BUFFER : ERROR_INVALID_NAME);
        return NULL;
    }
    const bool on_drive = plain[0] != L'\\';
    if (!on_drive && !((plain[2] == L'?' || plain[2] == L'.') && plain[3] == L'\\'))
        return wmemcpy(full, L"\\\\?\\UNC", ROOM + 1);
    wmemmove(on_drive ? full + 4 : full, plain, length + 1);
    return on_drive ? wmemcpy(full, L"\\\\?\\", 4) : full;
}
