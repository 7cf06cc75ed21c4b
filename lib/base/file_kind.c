#include "base/file_kind.h"

#include "base/text.h"

#include <string.h>

const char *r3d_describe_file(const char *head, size_t size) {
    static const char *const kinds[][2] = {
        {"version https://git-lfs", "a Git LFS pointer; `git lfs pull` fetches the real file"},
        {"<!doctype html", "an HTML page"},
        {"<html", "an HTML page"},
        {"<head", "an HTML page"},
        {"<body", "an HTML page"},
        {"<", "an HTML or XML document"},
        {"{\\rtf", "a rich text document; save it as plain text"},
        {"{", "a JSON or glTF document"},
        {"PK\3\4", "a ZIP archive; unpack it first"},
        {"\x1F\x8B", "compressed with gzip; unpack it first"},
        {"ply\n", "a PLY model, which r3d does not read"},
        {"ply\r", "a PLY model, which r3d does not read"},
        {"glTF", "a glTF model, which r3d does not read"},
        {"Kaydara FBX", "an FBX model, which r3d does not read"},
    };
    char start[32] = "";
    for (; size && (*head == ' ' || (*head >= '\t' && *head <= '\r')); size--)
        head++;
    memcpy(start, head, size < sizeof start ? size : sizeof start - 1);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (r3d_text_starts(start, kinds[i][0]))
            return kinds[i][1];
    return NULL;
}
