#include "base/file.h"
#include "base/long_path.h"
#include "base/text.h"

#include <limits.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

enum { WIDE_SIZE = sizeof(r3d_path) + 8, LARGEST_READ = 1 << 24 };

static const char *last_failure(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
        return "No such file or directory";
    case ERROR_ACCESS_DENIED:
        return "Permission denied";
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return "another program has locked it";
    case ERROR_NO_UNICODE_TRANSLATION:
        return "its path is not UTF-8";
    case ERROR_INSUFFICIENT_BUFFER:
        return "its path is too long";
    case ERROR_HANDLE_EOF:
        return "it shrank while it was read";
    default:
        return "the system cannot read it";
    }
}

static const wchar_t *widen(const char *path, wchar_t buffer[WIDE_SIZE]) {
    wchar_t scratch[WIDE_SIZE];
    return r3d_long_path(path, buffer, scratch, WIDE_SIZE);
}

static HANDLE open_wide(const wchar_t *path, DWORD access) {
    return CreateFileW(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

const char *r3d_file_open(r3d_file *file, const char *path) {
    wchar_t buffer[WIDE_SIZE];
    const wchar_t *wide = widen(path, buffer);
    if (wide && wide[2] == L'.')
        return "it is not a regular file";
    HANDLE handle = wide ? open_wide(wide, GENERIC_READ) : INVALID_HANDLE_VALUE;
    if (handle == INVALID_HANDLE_VALUE)
        return last_failure();
    BY_HANDLE_FILE_INFORMATION facts = {0};
    const char *failure = GetFileType(handle) != FILE_TYPE_DISK         ? "it is not a regular file"
                          : !GetFileInformationByHandle(handle, &facts) ? last_failure()
                          : facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? "it is a folder"
                                                                              : NULL;
    if (failure)
        CloseHandle(handle);
    else
        *file =
            (r3d_file){(intptr_t)handle, (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow};
    return failure;
}

const char *r3d_file_read(const r3d_file *file, uint64_t offset, void *buffer, size_t size) {
    for (size_t done = 0; done < size;) {
        OVERLAPPED place = {0};
        place.Offset = (DWORD)(offset + done);
        place.OffsetHigh = (DWORD)((offset + done) >> 32);
        DWORD count = size - done < LARGEST_READ ? (DWORD)(size - done) : LARGEST_READ;
        if (!ReadFile((HANDLE)file->handle, (char *)buffer + done, count, &count, &place))
            return last_failure();
        if (count == 0)
            return "it shrank while it was read";
        done += count;
    }
    return NULL;
}

void r3d_file_close(r3d_file *file) { CloseHandle((HANDLE)file->handle); }

bool r3d_file_real_path(const char *path, r3d_path *real) {
    wchar_t buffer[WIDE_SIZE], final[WIDE_SIZE];
    const wchar_t *wide = widen(path, buffer);
    HANDLE handle = wide && wide[2] != L'.' ? open_wide(wide, 0) : INVALID_HANDLE_VALUE;
    if (handle == INVALID_HANDLE_VALUE)
        return false;
    /* Some drivers cannot name a file; the full path then serves. */
    const DWORD length = GetFinalPathNameByHandleW(handle, final, WIDE_SIZE, 0);
    CloseHandle(handle);
    r3d_path narrow;
    if (!WideCharToMultiByte(CP_UTF8, 0, length && length < WIDE_SIZE ? final : wide, -1,
                             narrow.text, sizeof narrow.text, NULL, NULL))
        return false;
    if (!r3d_text_starts(narrow.text, "\\\\?\\UNC\\"))
        return r3d_path_join(real, "", narrow.text + 4);
    narrow.text[6] = '\\';
    return r3d_path_join(real, "", narrow.text + 6);
}

static HANDLE find_first(const char *path, WIN32_FIND_DATAW *found) {
    wchar_t buffer[WIDE_SIZE];
    const wchar_t *wide = widen(path, buffer);
    return wide && wide[2] != L'.' ? FindFirstFileW(wide, found) : INVALID_HANDLE_VALUE;
}

/* Other reparse points, such as cloud files, are no links. */
static bool is_link(const WIN32_FIND_DATAW *found) {
    return found->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
           IsReparseTagNameSurrogate(found->dwReserved0);
}

void r3d_file_list(const char *folder, bool (*visit)(void *user, const char *name, bool is_folder),
                   void *user) {
    r3d_path text;
    WIN32_FIND_DATAW found;
    HANDLE search =
        r3d_path_join(&text, folder, "*") ? find_first(text.text, &found) : INVALID_HANDLE_VALUE;
    if (search == INVALID_HANDLE_VALUE)
        return;
    for (bool more = true; more; more = more && FindNextFileW(search, &found))
        if (WideCharToMultiByte(CP_UTF8, 0, found.cFileName, -1, text.text, sizeof text.text, NULL,
                                NULL))
            more = visit(user, text.text,
                         found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY && !is_link(&found));
    FindClose(search);
}

size_t r3d_file_trusted_length(const char *path, const char *known) {
    const size_t shared = r3d_path_shared_length(path, known);
    if (path[0] == '/') {
        /* A share, as //server/share/, is touched only if the model is on it. */
        uint32_t slashes = 0;
        for (size_t i = 0; i < shared; i++)
            slashes += path[i] == '/';
        return slashes >= 4 ? shared : 0;
    }
    if (shared || !r3d_path_is_absolute(path))
        return shared;
    const char drive[] = {path[0], ':', '\\', 0};
    return GetDriveTypeA(drive) == DRIVE_FIXED ? 3 : 0;
}

/* Following a link to a share would already send the user's credentials there, so no link or
 * junction is followed at all. */
bool r3d_file_exists(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    /* Streams and wildcards; and Windows drops dots and spaces at the end of a name, which could
     * leave "..". */
    if (strpbrk(name, ":*?<>\"|") || !name[strspn(name, ". ")])
        return false;
    WIN32_FIND_DATAW found;
    HANDLE search = find_first(path, &found);
    if (search == INVALID_HANDLE_VALUE)
        return false;
    FindClose(search);
    return !is_link(&found);
}

bool r3d_file_is_regular(const char *path) {
    wchar_t buffer[WIDE_SIZE];
    const wchar_t *wide = widen(path, buffer);
    /* A failure has every bit set. */
    return wide && wide[2] != L'.' && !(GetFileAttributesW(wide) & FILE_ATTRIBUTE_DIRECTORY);
}

size_t r3d_text_from_utf16(void *units, size_t count, char *utf8) {
    if (count == 0 || count > INT_MAX / 3)
        return count ? SIZE_MAX : 0;
    const int length = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units, (int)count, utf8,
                                           3 * (int)count, NULL, NULL);
    return length ? (size_t)length : SIZE_MAX;
}
