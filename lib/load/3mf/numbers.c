#include "load/3mf/numbers.h"

#include "base/text.h"
#include "load/scanner.h"

enum { LONGEST_NUMBER = 400, PADDING = 8 };

double r3d_3mf_next_number(const char **text, bool *saw_comma) {
    const char *at = *text;
    while (*at == ' ')
        at++;
    char word[LONGEST_NUMBER + PADDING];
    size_t length = 0;
    for (; (uint8_t)*at > ' '; at++)
        if (length < LONGEST_NUMBER)
            word[length++] = *at;
    *text = at;
    memset(word + length, '\n', PADDING);
    r3d_scanner scanner = {.at = word};
    const double number = length && length < LONGEST_NUMBER &&
                                  (r3d_is_digit(word[length - 1]) || word[length - 1] == '.') &&
                                  (int8_t)*word > '#'
                              ? r3d_scan_number(&scanner)
                              : (double)NAN;
    *saw_comma |= scanner.saw_comma;
    return number;
}

uint32_t r3d_3mf_next_index(const char **text) {
    uint64_t value = 0;
    const char *end = r3d_read_digits(*text, &value);
    if (end > *text && end - *text < 10 && !*end) {
        *text = end;
        return (uint32_t)value;
    }
    bool saw_comma = false;
    const double number = r3d_3mf_next_number(text, &saw_comma);
    return number >= 0 && number < R3D_NONE && number == floor(number) ? (uint32_t)number
                                                                       : R3D_NONE;
}

bool r3d_3mf_color(const char *text, uint32_t *color) {
    text += strspn(text, " ");
    text += *text == '#';
    uint32_t value = 0, length = 0;
    for (; length <= 8 && r3d_hex_digit(text[length]) < 16; length++)
        value = value << 4 | r3d_hex_digit(text[length]);
    if (length == 6 || length == 8)
        *color = length == 6 ? 0xFF000000 | value : value >> 8 | value << 24;
    return length == 6 || length == 8;
}
