/* Text in chunks of whole lines, and the words and numbers in them, whatever the locale. */
#ifndef R3D_LOAD_LINES_H
#define R3D_LOAD_LINES_H

#include "base/bytes.h"
#include "load/loader.h"

#include <string.h>

/* ---- Chunks ---- */

/* Small enough that the text and what comes of it stay in the second-level cache. */
#define R3D_CHUNK_SIZE 131072u

/* Stands for the line break after a backslash: a blank that counts as a line. */
#define R3D_JOINT '\v'

/* The lines that start within R3D_CHUNK_SIZE bytes of the input. The last always ends in a line
 * break, and 32 more bytes may be read. */
typedef struct r3d_chunk {
    char *start, *end;
    bool added_break; /* the input ends here, with no line break of its own */
    char *buffer;     /* a block that the next read reuses */
} r3d_chunk;

static inline uint32_t r3d_chunk_count(const r3d_input *input) {
    return (uint32_t)((input->end - input->start + R3D_CHUNK_SIZE - 1) / R3D_CHUNK_SIZE);
}

/* Returns NULL, r3d_no_memory, or why the input cannot be read. Safe on any thread. */
const char *r3d_chunk_read(r3d_chunk *chunk, r3d_heap *heap, const r3d_input *input,
                           uint32_t index);
extern const char r3d_no_memory[];

/* ---- Words ---- */

typedef struct r3d_word {
    const char *text;
    size_t length;
} r3d_word;

/* For "%.*s": no more of a word than a message has room for. */
#define R3D_SHOW(word) (int)((word).length < 60 ? (word).length : 60), (word).text

typedef struct r3d_scanner {
    const char *at;
    uint64_t line;
    bool saw_comma; /* as the decimal mark of a number; the reader clears it */
} r3d_scanner;

static inline bool r3d_is_digit(char c) { return (uint8_t)(c - '0') < 10; }
static inline bool r3d_is_break(char c) { return c == '\n' || c == '\r'; }
static inline bool r3d_is_blank(char c) {
    return c == ' ' || c == '\t' || c == R3D_JOINT || c == '\f';
}

/* The next word of the line; empty at its end, and at a comment. */
r3d_word r3d_scan_word(r3d_scanner *scanner);
/* The rest of the line, '#' included, with no blanks round it. */
r3d_word r3d_scan_rest(r3d_scanner *scanner);
/* Moves to the start of the next line. */
void r3d_scan_next_line(r3d_scanner *scanner);

/* Whether the word is `keyword`, or one of the blank-separated `keywords`, in any case. */
bool r3d_word_is(r3d_word word, const char *keyword);
bool r3d_word_is_among(r3d_word word, const char *keywords);

/* The word's value, or NaN if it is no number. */
double r3d_word_number(r3d_scanner *scanner, r3d_word word);
/* Reads the rest of the line's words as numbers, and keeps the first `most`. Returns how many. */
uint32_t r3d_scan_numbers(r3d_scanner *scanner, double *numbers, uint32_t most);

extern const double r3d_powers_of_ten[23];

/* Out of range, the conversion itself would be undefined. */
static inline float r3d_to_float(double value) { return fabs(value) <= 3e38 ? (float)value : NAN; }

/* ---- A whole input, in order ---- */

typedef struct r3d_stream {
    r3d_loader *loader;
    const r3d_input *input;
    const char *file;
    float progress; /* to reach at the end; 0 leaves it where it is */
    r3d_scanner scanner;
    r3d_chunk chunk;
    uint32_t next_chunk;
} r3d_stream;

/* The next word, on whatever line. Empty at the end, and once the task has failed. */
r3d_word r3d_stream_word(r3d_stream *stream);
r3d_place r3d_stream_place(const r3d_stream *stream);
/* As r3d_word_number, with the warning for a decimal comma. */
double r3d_stream_number(r3d_stream *stream, r3d_word word);
/* Frees the stream, and returns whether the task is still going. */
bool r3d_stream_finish(r3d_stream *stream);

#define R3D_COMMA_WARNING "a comma was read as the decimal mark"
#define R3D_NAN_WARNING "a position is not a finite number, so what uses it is left out"

#endif
