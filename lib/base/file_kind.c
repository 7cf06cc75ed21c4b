#include "base/file_kind.h"

#include "base/bytes.h"
#include "base/text.h"

#include <string.h>

#define UNREAD ", which r3d does not read; "
#define BY_ASSIMP UNREAD "`assimp export IN OUT.glb -embtex` converts it"

static const char FBX[] = "an FBX model" BY_ASSIMP;
static const char USD[] = "a USD scene" UNREAD "Blender imports it, and exports glTF";

static bool holds(const char *head, size_t size, const char *text) {
    const size_t length = strlen(text);
    for (size_t i = 0; i + length <= size; i++)
        if (memcmp(head + i, text, length) == 0)
            return true;
    return false;
}

/* A USDZ file is a ZIP archive whose first entry is the scene. */
static bool is_usdz(const char *head, size_t size) {
    enum { NAME_LENGTH = 26, NAME = 30 };
    if (size < NAME || memcmp(head, "PK\3\4", 4) != 0)
        return false;
    const size_t length = r3d_little_endian_16(head + NAME_LENGTH);
    return holds(head + NAME, length < size - NAME ? length : size - NAME, ".usd");
}

bool r3d_is_plain_zip(const char *head, size_t size) {
    return size >= 4 && memcmp(head, "PK\3\4", 4) == 0 && !is_usdz(head, size);
}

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
        {"PK\3\4", "a ZIP archive or a 3MF model"},
        {"\x1F\x8B", "compressed with gzip; unpack it first"},
        {"ply\n", "a PLY model"},
        {"ply\r", "a PLY model"},
        {"glTF", "a glTF model"},
        {"Kaydara FBX", FBX},
        {"; FBX", FBX},
        {"PXR-USDC", USD},
        {"#usda ", USD},
        {"ISO-10303-21", "a STEP model" UNREAD "FreeCAD opens it, and exports glTF or STL"},
    };
    char start[32] = "";
    for (; size && (*head == ' ' || (*head >= '\t' && *head <= '\r')); size--)
        head++;
    if (is_usdz(head, size))
        return USD;
    if (size && *head == '<' && holds(head, size < 1024 ? size : 1024, "<COLLADA"))
        return "a COLLADA model" BY_ASSIMP;
    memcpy(start, head, size < sizeof start ? size : sizeof start - 1);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (r3d_text_starts(start, kinds[i][0]))
            return kinds[i][1];
    return NULL;
}
