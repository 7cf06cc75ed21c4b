#include "system.h"

#include <direct.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

enum { LONGEST_PATH = 32768 };

typedef struct wide_path {
    wchar_t given[LONGEST_PATH], text[LONGEST_PATH];
} wide_path;

/* The full path after \\?\ or \\?\UNC\, which has no limit of 260 characters. It must lead to the
 * file that the library would write. A path that Windows cannot take becomes empty, and names no
 * file. */
static const wchar_t *to_wide(const char *path, wide_path *wide) {
    enum { ROOM = 6 }; /* for the prefix */
    wchar_t *full = wide->text + ROOM;
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide->given, LONGEST_PATH))
        return L"";
    const DWORD length = GetFullPathNameW(wide->given, LONGEST_PATH - ROOM, full, NULL);
    if (!length || length >= LONGEST_PATH - ROOM)
        return L"";
    if (full[0] != L'\\')
        return wmemcpy(full - 4, L"\\\\?\\", 4);
    const bool has_prefix = !wcsncmp(full, L"\\\\?\\", 4) || !wcsncmp(full, L"\\\\.\\", 4);
    return has_prefix ? full : wmemcpy(wide->text, L"\\\\?\\UNC", ROOM + 1);
}

static HANDLE saving; /* a mutex */

void system_begin_saving(void) { WaitForSingleObject(saving, INFINITE); }
void system_end_saving(void) { ReleaseMutex(saving); }

/* Runs on a thread of its own, and then the process ends. A save that outlasts the wait is still
 * drawing or writing, and Windows deletes its unfinished file. */
static BOOL WINAPI on_interrupt(DWORD event) {
    enum { WAIT_MS = 500 };
    (void)event;
    WaitForSingleObject(saving, WAIT_MS);
    return FALSE;
}

#ifdef __MINGW32__
/* The shell leaves *.obj for the program to expand, and this asks the C library to. */
int _dowildcard = -1;
#endif

static UINT code_page; /* the console's own */

static void restore_console(void) { SetConsoleOutputCP(code_page); }

void system_start(void) {
    code_page = GetConsoleOutputCP();
    (void)atexit(restore_console);
    SetConsoleOutputCP(CP_UTF8);
    (void)_setmode(_fileno(stdout), _O_BINARY);
    saving = CreateMutexW(NULL, FALSE, NULL);
    SetConsoleCtrlHandler(on_interrupt, TRUE);
}

double system_now_ms(void) {
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (double)now.QuadPart * 1e3 / (double)rate.QuadPart;
}

/* _isatty would also say yes to NUL. */
bool system_is_terminal(FILE *stream) {
    DWORD mode;
    return GetConsoleMode(GetStdHandle(stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE),
                          &mode);
}

bool system_identify(const char *path, file_identity *identity) {
    wide_path wide;
    HANDLE file = CreateFileW(to_wide(path, &wide), 0, 0, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    BY_HANDLE_FILE_INFORMATION info;
    const bool known =
        GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &info);
    CloseHandle(file);
    if (known)
        *identity = (file_identity){info.dwVolumeSerialNumber,
                                    (uint64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow};
    return known;
}

/* Other reparse points, such as cloud files, are no links. */
bool system_is_link(const char *path) {
    WIN32_FIND_DATAW found;
    wide_path wide;
    HANDLE search = FindFirstFileW(to_wide(path, &wide), &found);
    if (search == INVALID_HANDLE_VALUE)
        return false;
    FindClose(search);
    return found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
           IsReparseTagNameSurrogate(found.dwReserved0);
}

int system_make_folder(const char *path) {
    wide_path buffer;
    const wchar_t *wide = to_wide(path, &buffer);
    const bool exists = GetFileAttributesW(wide) != INVALID_FILE_ATTRIBUTES;
    return exists || _wmkdir(wide) == 0 || errno == EEXIST ? 0 : errno;
}
