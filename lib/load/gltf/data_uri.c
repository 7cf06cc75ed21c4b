#include "load/gltf/data_uri.h"

#include "base/bytes.h"
#include "base/text.h"

enum { NO_DIGIT = 64 };

bool r3d_is_data_uri(const r3d_json *json, r3d_json_value uri) {
    const r3d_bytes source = r3d_json_source(json, uri);
    return source.size >= 5 && r3d_text_starts(source.data, "data:");
}

/* Both alphabets of RFC 4648. Padding and line breaks are passed over. Returns the length, or
 * SIZE_MAX if there is anything else. */
static size_t decode_base64(const uint8_t *text, size_t size, uint8_t *out) {
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t values[256];
    memset(values, NO_DIGIT, sizeof values);
    for (uint32_t i = 0; i < NO_DIGIT; i++)
        values[(uint8_t)alphabet[i]] = (uint8_t)i;
    values['-'] = values['+'];
    values['_'] = values['/'];
    size_t length = 0, at = 0;
    for (; at + 4 <= size; at += 4, length += 3) {
        const uint32_t a = values[text[at]], b = values[text[at + 1]], c = values[text[at + 2]],
                       d = values[text[at + 3]], word = a << 18 | b << 12 | c << 6 | d;
        if ((a | b | c | d) & NO_DIGIT)
            break;
        out[length] = (uint8_t)(word >> 16);
        out[length + 1] = (uint8_t)(word >> 8);
        out[length + 2] = (uint8_t)word;
    }
    for (uint32_t word = 0, bits = 0; at < size; at++) {
        if (values[text[at]] == NO_DIGIT) {
            if (!strchr("=\r\n ", text[at]))
                return SIZE_MAX;
            continue;
        }
        word = word << 6 | values[text[at]];
        bits += 6;
        if (bits >= 8)
            out[length++] = (uint8_t)(word >> (bits -= 8));
    }
    return length;
}

r3d_bytes r3d_read_data_uri(r3d_json *json, r3d_json_value uri) {
    r3d_bytes text = r3d_json_source(json, uri);
    if (memchr(text.data, '\\', text.size)) {
        text.data = r3d_json_text(json, uri);
        text.size = strlen(text.data);
    }
    const char *comma = memchr(text.data, ',', text.size);
    const size_t head = comma ? (size_t)(comma - (const char *)text.data) : 0;
    const size_t size = comma ? text.size - head - 1 : 0;
    const bool is_base64 = head >= 7 && r3d_bytes_match(text, head - 7, ";base64", 7);
    char *bytes = r3d_json_own(
        json, r3d_task_alloc(&json->loader->task, is_base64 ? size / 4 * 3 + 3 : size, 1));
    const size_t length = !comma || !bytes ? SIZE_MAX
                          : is_base64
                              ? decode_base64((const uint8_t *)comma + 1, size, (uint8_t *)bytes)
                              : r3d_unescape_uri(comma + 1, size, bytes);
    if (length != SIZE_MAX)
        return (r3d_bytes){bytes, length};
    r3d_json_fail(json, R3D_ERROR_FORMAT, uri, "is a damaged data URI");
    return (r3d_bytes){NULL, 0};
}
