/* The words and numbers in a block of text, whatever the locale. The text ends in a line break, and
 * 32 more bytes may be read. */
#ifndef R3D_LOAD_SCANNER_H
#define R3D_LOAD_SCANNER_H

#include "base/bytes.h"
#include "base/inline.h"

#include <math.h>

/* Stands for the line break after a backslash: a blank that counts as a line. */
#define R3D_CONTINUATION '\v'

#define R3D_COMMA_WARNING "a comma was read as the decimal mark"

typedef struct r3d_word {
    const char *text;
    size_t length;
} r3d_word;

/* For "%.*s": no more of a word than a message has room for. */
#define R3D_WORD_ARGS(word) (int)((word).length < 60 ? (word).length : 60), (word).text

typedef struct r3d_scanner {
    const char *at;
    uint64_t line;
    /* The reader clears these. */
    bool saw_comma;     /* as the decimal mark of a number */
    bool saw_rare_form; /* of a number; the others are all finite and below 1e18 */
} r3d_scanner;

static inline bool r3d_is_digit(char c) { return (uint8_t)(c - '0') < 10; }
static inline bool r3d_is_break(char c) { return c == '\n' || c == '\r'; }
static inline bool r3d_is_blank(char c) {
    return c == ' ' || c == '\t' || c == R3D_CONTINUATION || c == '\f';
}

extern const bool r3d_is_space[256]; /* a blank or a line break */

/* Passes any blanks, and returns whether the line has another word before its end or a comment. */
bool r3d_skip_blanks(r3d_scanner *scanner);

/* The same, with no call for a single blank or none. */
static inline bool r3d_has_word(r3d_scanner *scanner) {
    if (scanner->at[0] != ' ' || (int8_t)scanner->at[1] <= '#')
        return !r3d_is_break(*scanner->at) && r3d_skip_blanks(scanner);
    scanner->at++;
    return true;
}

/* The next word of the line; empty at its end, and at a comment. */
r3d_word r3d_scan_word(r3d_scanner *scanner);
/* The rest of the line, '#' included, with no blanks round it. */
r3d_word r3d_scan_rest(r3d_scanner *scanner);
/* Moves to the start of the next line. */
static inline void r3d_scan_next_line(r3d_scanner *scanner) {
    const char *at = scanner->at;
    for (; *at != '\n'; at++) {
        if (*at == '\r') {
            /* CR CR LF, from writing CR LF through a text stream on Windows, is one break too. */
            at += at[1] == '\n' ? 1 : at[1] == '\r' && at[2] == '\n' ? 2 : 0;
            break;
        }
        scanner->line += *at == R3D_CONTINUATION;
    }
    scanner->at = at + 1;
    scanner->line++;
}

/* Whether the word is `keyword`, or one of the blank-separated `keywords`, in any case. */
bool r3d_word_is(r3d_word word, const char *keyword);
bool r3d_word_is_any(r3d_word word, const char *keywords);

/* ---- Numbers. What reads most of a large file is inline. ---- */

/* These append a run of digits to `value`, which may wrap, and return what follows it. */
static inline const char *r3d_read_digits(const char *at, uint64_t *value) {
    uint64_t sum = *value;
    for (uint64_t digit; (digit = (uint64_t)(uint8_t)*at - '0') < 10; at++)
        sum = sum * 10 + digit;
    *value = sum;
    return at;
}

/* For a run that is likely to be long: takes its first four digits at once. The branches predict
 * well, so the next number need not wait to learn where this one ends. */
static inline const char *r3d_read_many_digits(const char *at, uint64_t *value) {
    const uint32_t four = r3d_little_endian(at) ^ 0x30303030;
    const bool are_digits = !(((four + 0x76767676) | four) & 0x80808080); /* each below 10 */
    if (are_digits) {
        const uint32_t pairs = four * (10 << 8 | 1) >> 8 & 0x00FF00FF;
        *value = *value * 10000 + (pairs * (100 << 16 | 1) >> 16);
        at += 4;
    }
    return r3d_read_digits(at, value);
}

/* Reads "1", "1." or "1.5" as digits alone. `mark` is set to where those before the point stop. */
INLINE const char *r3d_read_decimal(const char *at, const char **mark, uint64_t *digits) {
    *mark = at = r3d_read_digits(at, digits);
    return *at == '.' ? r3d_read_many_digits(at + 1, digits) : at;
}

/* More digits than this may not fit in 63 bits. */
#define R3D_MOST_DIGITS 18

/* By the length of a number's point and the digits after it: 1, 1, 10, 100 and so on to 1e22. */
extern const double r3d_decimal_divisors[24];

/* For r3d_scan_number: goes on from where r3d_read_decimal stopped. The result has no sign. */
double r3d_finish_number(r3d_scanner *scanner, const char *mark, const char *end, uint64_t digits);

/* Reads the word that the scanner is at. NaN if it is no number. */
INLINE double r3d_scan_number(r3d_scanner *scanner) {
    static const double signs[2] = {1, -1};
    const bool negative = *scanner->at == '-';
    const char *first = scanner->at + negative;
    uint64_t digits = 0;
    const char *mark, *end = r3d_read_decimal(first, &mark, &digits);
    if (!r3d_is_space[(uint8_t)*end] || end - first > R3D_MOST_DIGITS || mark == first)
        return r3d_finish_number(scanner, mark, end, digits) * signs[negative];
    scanner->at = end;
    return (double)(int64_t)digits / r3d_decimal_divisors[end - mark] * signs[negative];
}

/* The same for a word that has been read. */
double r3d_word_number(r3d_scanner *scanner, r3d_word word);

/* Out of range, the conversion itself would be undefined. */
static inline float r3d_to_float(double value) { return fabs(value) <= 3e38 ? (float)value : NAN; }

#endif
