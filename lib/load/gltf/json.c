#include "load/gltf/json.h"

#include "base/file.h"
#include "base/text.h"
#include "load/scanner.h"

#include <stdarg.h>
#include <stdio.h>

/* A key is found by going through them all, perhaps once for each value that refers to the object.
 * Those that are never looked into, such as extras, may have any number. */
enum { MOST_KEYS = 256 };

void *r3d_json_own(r3d_json *json, void *block) {
    return r3d_heap_link(json->loader->task.heap, &json->owned, block);
}

void *r3d_json_alloc(r3d_json *json, uint64_t count, size_t size) {
    if (!r3d_json_is_sound(json))
        return NULL;
    return r3d_json_own(json, r3d_task_zeroed(&json->loader->task,
                                              count < SIZE_MAX ? (size_t)count : SIZE_MAX, size));
}

/* ---- Messages ---- */

typedef struct json_message {
    char place[200], text[300];
} json_message;

static void name_place(const r3d_json *json, r3d_json_value value, json_message *out) {
    const r3d_json_token *tokens = json->tokens;
    *out->place = 0;
    for (; tokens[value].parent; value = tokens[value].parent) {
        const r3d_json_value parent = tokens[value].parent;
        char rest[sizeof out->place];
        memcpy(rest, out->place, sizeof rest);
        if (tokens[parent].type == R3D_JSON_ARRAY) {
            uint32_t index = 0;
            for (r3d_json_value item = parent + 1; item != value; item = tokens[item].next)
                index++;
            (void)snprintf(out->place, sizeof out->place, "[%u]%.180s", index, rest);
        } else if (tokens[parent].type == R3D_JSON_OBJECT) {
            const r3d_word key = {json->text + tokens[value].start, tokens[value].length};
            (void)snprintf(out->place, sizeof out->place, "%s%.*s%.130s",
                           parent == R3D_JSON_ROOT ? "" : ".", R3D_WORD_ARGS(key), rest);
        }
    }
    if (!*out->place)
        (void)snprintf(out->place, sizeof out->place, "the file");
}

bool r3d_json_fail(const r3d_json *json, r3d_status code, r3d_json_value value, const char *format,
                   ...) {
    if (!r3d_json_is_sound(json))
        return false;
    json_message message;
    va_list list;
    va_start(list, format);
    (void)vsnprintf(message.text, sizeof message.text, format, list);
    va_end(list);
    name_place(json, value, &message);
    return r3d_task_fail(&json->loader->task, code, "%s %s", message.place, message.text);
}

void r3d_json_warn(const r3d_json *json, r3d_json_value value, const char *format, ...) {
    json_message message;
    va_list list;
    va_start(list, format);
    (void)vsnprintf(message.text, sizeof message.text, format, list);
    va_end(list);
    /* Naming a place takes time, so it is done only for a warning that will be kept. */
    const r3d_location location = r3d_model_line(json->loader, 0);
    if (r3d_has_warned(json->loader, location, message.text, "%s %s"))
        return;
    name_place(json, value, &message);
    r3d_warn(json->loader, location, message.text, "%s %s", message.place, message.text);
}

static bool has_type(const r3d_json *json, r3d_json_value value, r3d_json_type type,
                     const char *what) {
    return value && (json->tokens[value].type == type ||
                     r3d_json_fail(json, R3D_ERROR_FORMAT, value, "is not %s", what));
}

/* ---- Objects and arrays ---- */

r3d_bytes r3d_json_source(const r3d_json *json, r3d_json_value value) {
    return (r3d_bytes){json->text + json->tokens[value].start, json->tokens[value].length};
}

bool r3d_json_is(const r3d_json *json, r3d_json_value value, const char *text) {
    const r3d_bytes source = r3d_json_source(json, value);
    return source.size == strlen(text) && memcmp(source.data, text, source.size) == 0;
}

r3d_json_value r3d_json_member(const r3d_json *json, r3d_json_value object, const char *key) {
    const r3d_json_token *tokens = json->tokens;
    if (!has_type(json, object, R3D_JSON_OBJECT, "an object") || !tokens[object].child_count)
        return 0;
    if (tokens[object].child_count > MOST_KEYS)
        return r3d_json_fail(json, R3D_ERROR_LIMIT, object, "has more keys than the limit of %d",
                             MOST_KEYS);
    const size_t length = strlen(key);
    r3d_json_value at = object + 1;
    while (at &&
           (tokens[at].length != length || memcmp(json->text + tokens[at].start, key, length) != 0))
        at = tokens[at].next;
    return !at || (tokens[at + 1].type == R3D_JSON_WORD && r3d_json_is(json, at + 1, "null"))
               ? 0
               : at + 1;
}

r3d_json_value r3d_json_required(const r3d_json *json, r3d_json_value object, const char *key) {
    const r3d_json_value value = r3d_json_member(json, object, key);
    if (object && !value)
        r3d_json_fail(json, R3D_ERROR_FORMAT, object, "has no \"%s\"", key);
    return value;
}

uint32_t r3d_json_length(const r3d_json *json, r3d_json_value array) {
    return has_type(json, array, R3D_JSON_ARRAY, "an array") ? json->tokens[array].child_count : 0;
}

r3d_json_value r3d_json_first(const r3d_json *json, r3d_json_value array) {
    return r3d_json_length(json, array) ? array + 1 : 0;
}

/* ---- Words and strings ---- */

double r3d_json_number(const r3d_json *json, r3d_json_value value, double usual) {
    enum { LONGEST = 400, SCANNER_SLACK = 33 };
    if (!has_type(json, value, R3D_JSON_WORD, "a number"))
        return usual;
    const r3d_bytes source = r3d_json_source(json, value);
    const size_t length = source.size <= LONGEST ? source.size : 0;
    char line[LONGEST + SCANNER_SLACK];
    memcpy(line, source.data, length);
    memset(line + length, '\n', SCANNER_SLACK);
    const double number = r3d_word_number(&(r3d_scanner){0}, (r3d_word){line, length});
    if (fabs(number) <= R3D_LARGEST_COORDINATE)
        return number;
    r3d_json_fail(json, R3D_ERROR_FORMAT, value, "is not a number within 1e37");
    return usual;
}

uint64_t r3d_json_count(const r3d_json *json, r3d_json_value value, uint64_t usual) {
    const double number = r3d_json_number(json, value, (double)usual);
    if (number >= 0 && number <= (double)(UINT64_C(1) << 48) && number == floor(number))
        return (uint64_t)number;
    r3d_json_fail(json, R3D_ERROR_FORMAT, value, "is %.17g, which is out of range", number);
    return usual;
}

bool r3d_json_flag(const r3d_json *json, r3d_json_value value, bool usual) {
    if (!has_type(json, value, R3D_JSON_WORD, "true or false"))
        return usual;
    return !r3d_json_is(json, value, "false") && !r3d_json_is(json, value, "0");
}

void r3d_json_numbers(const r3d_json *json, r3d_json_value array, double *numbers, uint32_t count) {
    if (array && r3d_json_length(json, array) < count)
        r3d_json_fail(json, R3D_ERROR_FORMAT, array, "has fewer than %u numbers", count);
    r3d_json_value item = r3d_json_first(json, array);
    for (uint32_t i = 0; item && i < count; i++, item = r3d_json_next(json, item))
        numbers[i] = r3d_json_number(json, item, numbers[i]);
}

/* Converts the \u escapes that follow each other from `*at` on, which jsmn has checked, by way of
 * `units`. Returns the end of what it wrote. */
static char *convert_escapes(const char **at, const char *end, uint8_t *units, char *out) {
    size_t count = 0;
    for (; *at < end && (*at)[0] == '\\' && (*at)[1] == 'u'; *at += 6, count++)
        for (size_t k = 0; k < 2; k++)
            units[2 * count + k] =
                (uint8_t)(r3d_hex_digit((*at)[4 - 2 * k]) << 4 | r3d_hex_digit((*at)[5 - 2 * k]));
    const size_t length = r3d_text_from_utf16(units, count, out);
    if (length == SIZE_MAX)
        *out = '?';
    return out + (length == SIZE_MAX ? 1 : length);
}

const char *r3d_json_text(r3d_json *json, r3d_json_value value) {
    static const char letters[] = "bfnrt", controls[] = "\b\f\n\r\t";
    const r3d_bytes source = r3d_json_source(json, value);
    /* An escape of six bytes is a unit of two. */
    char *text = has_type(json, value, R3D_JSON_STRING, "a string")
                     ? r3d_json_alloc(json, source.size + 2 + source.size / 3, 1)
                     : NULL;
    if (!text)
        return "";
    char *out = text;
    for (const char *at = source.data, *end = at + source.size; at < end;) {
        if (at[0] == '\\' && at[1] == 'u') {
            out = convert_escapes(&at, end, (uint8_t *)text + (source.size + 2) / 2 * 2, out);
            continue;
        }
        const char *letter = *at == '\\' ? strchr(letters, *++at) : NULL;
        *out++ = *(letter ? &controls[letter - letters] : at);
        at++;
    }
    *out = 0;
    return text;
}
