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

/* The value of a hexadecimal digit, or 16 for any other character. */
static inline uint32_t r3d_hex_digit(char c) {
    const char lower = r3d_text_lower(c);
    return (uint32_t)(c >= '0' && c <= '9'           ? c - '0'
                      : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10
                                                     : 16);
}

/* Turns each %XX into its byte, and returns the new length. Any other '%' stays. */
static inline size_t r3d_unescape_uri(const char *text, size_t length, char *out) {
    size_t size = 0;
    for (size_t i = 0; i < length; i++) {
        const bool is_escape = text[i] == '%' && i + 2 < length &&
                               r3d_hex_digit(text[i + 1]) < 16 && r3d_hex_digit(text[i + 2]) < 16;
        out[size++] =
            (char)(is_escape ? r3d_hex_digit(text[i + 1]) << 4 | r3d_hex_digit(text[i + 2])
                             : (uint8_t)text[i]);
        i += is_escape ? 2 : 0;
    }
    return size;
}

#endif
