/* Words and numbers. The C library's own conversions follow the locale, and are slow. */
#include "load/scanner.h"

#include "base/text.h"

const double r3d_decimal_divisors[24] = {1,    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,
                                         1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14,
                                         1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

const bool r3d_is_space[256] = {
    [' '] = 1, ['\t'] = 1, [R3D_CONTINUATION] = 1, ['\f'] = 1, ['\n'] = 1, ['\r'] = 1};

/* Text copied from a web page has no-break spaces, and files that were joined have byte order marks
 * in the middle. */
static size_t blank_length(const char *at) {
    if ((uint8_t)*at < 0x80)
        return r3d_is_blank(*at);
    return memcmp(at, "\xC2\xA0", 2) == 0 ? 2 : memcmp(at, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

bool r3d_skip_blanks(r3d_scanner *scanner) {
    for (size_t length; (length = blank_length(scanner->at)) != 0; scanner->at += length)
        scanner->line += *scanner->at == R3D_CONTINUATION;
    return !r3d_is_break(*scanner->at) && *scanner->at != '#';
}

r3d_word r3d_scan_word(r3d_scanner *scanner) {
    r3d_skip_blanks(scanner);
    const char *start = scanner->at, *at = start;
    /* The '#' of "1.#QNAN" starts no comment. */
    while (!blank_length(at) && !r3d_is_break(*at) && (*at != '#' || (at > start && at[-1] == '.')))
        at++;
    scanner->at = at;
    /* A program may write a string's NUL with it. */
    at -= at > start + 1 && !at[-1] && at[-2];
    return (r3d_word){start, (size_t)(at - start)};
}

r3d_word r3d_scan_rest(r3d_scanner *scanner) {
    r3d_skip_blanks(scanner);
    r3d_word rest = {scanner->at, 0};
    for (; !r3d_is_break(*scanner->at); scanner->at++) {
        scanner->line += *scanner->at == R3D_CONTINUATION;
        if (!r3d_is_blank(*scanner->at) && *scanner->at)
            rest.length = (size_t)(scanner->at + 1 - rest.text);
    }
    return rest;
}

bool r3d_word_is_any(r3d_word word, const char *keywords) {
    while (*keywords) {
        size_t length = 0, same = 0;
        while (keywords[length] > ' ')
            length++;
        while (length == word.length && same < length &&
               r3d_text_lower(word.text[same]) == keywords[same])
            same++;
        if (same == length)
            return true;
        keywords += length + (keywords[length] == ' ');
    }
    return false;
}

bool r3d_word_is(r3d_word word, const char *keyword) {
    return word.length == strlen(keyword) && r3d_text_starts(word.text, keyword);
}

/* Exact for up to 15 digits and powers to 22, and otherwise within a few units of the last place.
 */
static double scale(double value, int64_t exponent) {
    if (value == 0 || exponent < -400 || exponent > 400)
        return value == 0 || exponent < 0 ? 0 : HUGE_VAL;
    for (; exponent > 22; exponent -= 22)
        value *= 1e22;
    for (; exponent < -22; exponent += 22)
        value /= 1e22;
    return exponent < 0 ? value / r3d_decimal_divisors[1 - exponent]
                        : value * r3d_decimal_divisors[1 + exponent];
}

/* Returns what follows the exponent at `at`, which is `at` if there is none. */
static const char *read_exponent(const char *at, int64_t *exponent) {
    if (r3d_text_lower(*at) != 'e' && r3d_text_lower(*at) != 'd')
        return at;
    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    if (!r3d_is_digit(*digit))
        return at;
    int64_t value = 0;
    for (; r3d_is_digit(*digit); digit++)
        value = value < INT32_MAX ? value * 10 + (*digit - '0') : value;
    *exponent += at[1] == '-' ? -value : value;
    return digit;
}

double r3d_finish_number(r3d_scanner *scanner, const char *mark, const char *end, uint64_t digits) {
    const char *first = scanner->at + (*scanner->at == '-' || *scanner->at == '+');
    scanner->saw_rare_form = true;
    if (*scanner->at == '+')
        end = r3d_read_decimal(first, &mark, &digits);
    const r3d_word word = r3d_scan_word(scanner);
    /* A comma at the end only separates. */
    const char *word_end = word.text + word.length - (word.text[word.length - 1] == ',');
    const bool has_comma = *mark == ',' && mark < word_end;
    end = has_comma ? r3d_read_digits(mark + 1, &digits) : end;
    const int64_t decimals = end - mark - (end > mark), count = mark - first + decimals;
    int64_t exponent = -decimals;
    if (!count || read_exponent(end, &exponent) != word_end)
        return (double)NAN;
    scanner->saw_comma |= has_comma;
    if (count > R3D_MOST_DIGITS) {
        for (digits = 0; first < end && digits < UINT64_C(100000000000000000); first++)
            digits = first == mark ? digits : digits * 10 + (uint64_t)(*first - '0');
        exponent += end - first - (first <= mark && mark < end);
    }
    return scale((double)(int64_t)digits, exponent);
}

double r3d_word_number(r3d_scanner *scanner, r3d_word word) {
    r3d_scanner again = {.at = word.text};
    const double number = word.length ? r3d_scan_number(&again) : (double)NAN;
    scanner->saw_comma |= again.saw_comma;
    return number;
}
