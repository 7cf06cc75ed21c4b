/* The temporary file is marked for deletion until it is whole, so it goes with the process however
 * that ends. */
#include "base/output_file.h"

#include "base/long_path.h"

#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

enum { LONGEST_PATH = 32768, LONGEST_NAME = 48, MAX_NAME_TRIES = 100, LARGEST_WRITE = 1 << 24 };

struct r3d_output_file {
    HANDLE handle;
    DWORD failure; /* the first error code */
    bool replaces;
    bool marked;                                    /* for deletion */
    char name[LONGEST_NAME];                        /* of the next two, less their extensions */
    wchar_t temporary[LONGEST_PATH + LONGEST_NAME]; /* empty when writing directly */
    wchar_t backup[LONGEST_PATH + LONGEST_NAME];
    wchar_t target[LONGEST_PATH]; /* the long path, past its links */
};

size_t r3d_output_file_size(void) { return sizeof(r3d_output_file); }

static r3d_status report(DWORD failure, r3d_error *error) {
    if (!failure)
        return R3D_OK;
    wchar_t wide[128] = L"";
    char reason[3 * 128] = "";
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                  failure, 0, wide, ARRAYSIZE(wide), NULL);
    while (length && wcschr(L".\r\n ", wide[length - 1]))
        wide[--length] = L'\0';
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, reason, sizeof reason, NULL, NULL);
    return r3d_error_set(error, R3D_ERROR_FILE, "%s (error %lu)", reason, failure);
}

static bool exists(const wchar_t *path) {
    return GetFileAttributesW(path) != INVALID_FILE_ATTRIBUTES;
}

/* Unlike FILE_FLAG_DELETE_ON_CLOSE, this can be taken back. */
static bool delete_on_close(HANDLE handle, bool wanted) {
    FILE_DISPOSITION_INFO disposition = {wanted};
    return SetFileInformationByHandle(handle, FileDispositionInfo, &disposition,
                                      sizeof disposition);
}

static void name_beside_target(const r3d_output_file *file, const char *extension, wchar_t *path) {
    size_t folder = wcslen(file->target);
    while (folder && !wcschr(L"/\\:", file->target[folder - 1]))
        folder--;
    wmemcpy(path, file->target, folder);
    (void)swprintf(path + folder, LONGEST_NAME, L"%hs%hs", file->name, extension);
}

static DWORD open_temporary(r3d_output_file *file) {
    DWORD failure = ERROR_FILE_EXISTS;
    /* A name whose file is marked for deletion is "denied". */
    for (int i = 0;
         i < MAX_NAME_TRIES && (failure == ERROR_FILE_EXISTS || failure == ERROR_ACCESS_DENIED);
         i++) {
        (void)snprintf(file->name, sizeof file->name, ".r3d-%lu-%d", GetCurrentThreadId(), i);
        name_beside_target(file, ".tmp", file->temporary);
        name_beside_target(file, ".old", file->backup);
        if (exists(file->backup))
            continue;
        file->handle = CreateFileW(file->temporary, GENERIC_WRITE | DELETE, 0, NULL, CREATE_NEW,
                                   FILE_ATTRIBUTE_NORMAL, NULL);
        failure = file->handle == INVALID_HANDLE_VALUE ? GetLastError() : 0;
    }
    file->marked = !failure && delete_on_close(file->handle, true);
    return failure;
}

static DWORD open_file(r3d_output_file *file, const char *path) {
    if (!r3d_long_path(path, file->target, file->backup, LONGEST_PATH))
        return GetLastError();
    /* This changes nothing, and refuses a folder or a write-protected file. */
    file->handle = CreateFileW(file->target, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                               NULL, OPEN_EXISTING, 0, NULL);
    if (file->handle == INVALID_HANDLE_VALUE) {
        const DWORD failure = GetLastError();
        return failure == ERROR_FILE_NOT_FOUND ? open_temporary(file) : failure;
    }
    if (GetFileType(file->handle) != FILE_TYPE_DISK)
        return 0;
    /* Some drivers cannot name a file; the full path then serves. */
    const DWORD length = GetFinalPathNameByHandleW(file->handle, file->temporary, LONGEST_PATH, 0);
    if (length && length < LONGEST_PATH)
        wmemcpy(file->target, file->temporary, length + 1);
    CloseHandle(file->handle);
    file->replaces = true;
    return open_temporary(file);
}

r3d_status r3d_output_file_open(r3d_output_file *file, const char *path, r3d_error *error) {
    return report(open_file(file, path), error);
}

bool r3d_output_file_write(r3d_output_file *file, const void *bytes, size_t size) {
    for (size_t done = 0; done < size && !file->failure;) {
        DWORD count = size - done < LARGEST_WRITE ? (DWORD)(size - done) : LARGEST_WRITE;
        if (!WriteFile(file->handle, (const char *)bytes + done, count, &count, NULL))
            file->failure = GetLastError();
        else if (count == 0)
            file->failure = ERROR_DISK_FULL;
        done += count;
    }
    return !file->failure;
}

/* ReplaceFile keeps the old file's permissions, but works in steps, and may stop between two. With
 * no backup name, the old file is then deleted (error 1176) or has a name that nobody is told
 * (1177). With one, it is under either its own name or that. */
static r3d_status move_into_place(const r3d_output_file *file, r3d_error *error) {
    if ((file->replaces && ReplaceFileW(file->target, file->temporary, file->backup,
                                        REPLACEFILE_IGNORE_MERGE_ERRORS, NULL, NULL)) ||
        MoveFileExW(file->temporary, file->target, MOVEFILE_REPLACE_EXISTING)) {
        DeleteFileW(file->backup);
        return R3D_OK;
    }
    const r3d_status status = report(GetLastError(), error);
    if (!file->replaces || MoveFileExW(file->backup, file->target, 0) || exists(file->target)) {
        DeleteFileW(file->temporary);
        return status;
    }
    const bool has_old = exists(file->backup);
    return r3d_error_set(error, status, "%s; the new file is beside it as %s.tmp%s%s%s",
                         error ? error->message : "", file->name,
                         has_old ? ", and the old one as " : "", has_old ? file->name : "",
                         has_old ? ".old" : "");
}

r3d_status r3d_output_file_close(r3d_output_file *file, bool keep, r3d_error *error) {
    if (keep && !file->failure && file->marked && !delete_on_close(file->handle, false))
        file->failure = GetLastError();
    if (!CloseHandle(file->handle) && !file->failure)
        file->failure = GetLastError();
    if (file->temporary[0] && keep && !file->failure)
        return move_into_place(file, error);
    if (file->temporary[0])
        DeleteFileW(file->temporary);
    return report(file->failure, error);
}
