/* Text, whatever the locale. */
#ifndef R3D_BASE_TEXT_H
#define R3D_BASE_TEXT_H

#include "r3d/base.h"

static inline char r3d_text_lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c + 32 : c); }

/* Ignores the case of ASCII letters. */
static inline bool r3d_text_starts(const char *text, const char *start) {
    for (; *start; start++, text++)
        if (r3d_text_lower(*text) != r3d_text_lower(*start))
            return false;
    return true;
}

#endif
