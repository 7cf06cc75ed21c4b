#include "xml.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

void r3d_xml_flush(r3d_xml *xml) {
    if (xml->used && !xml->failed)
        xml->failed = !xml->write(xml->user, xml->buffer, xml->used);
    xml->used = 0;
}

static void put_byte(r3d_xml *xml, char byte) {
    if (xml->used == sizeof xml->buffer)
        r3d_xml_flush(xml);
    xml->buffer[xml->used++] = byte;
}

void r3d_xml_put(r3d_xml *xml, const char *markup) {
    while (*markup)
        put_byte(xml, *markup++);
}

void r3d_xml_text(r3d_xml *xml, const char *text) {
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    for (uint32_t length; *text; text += length ? length : 1) {
        length = r3d_utf8_length(text);
        const char *found = strchr(special, *text);
        const bool not_character = length == 3 && (memcmp(text, "\xef\xbf\xbe", 3) == 0 ||
                                                   memcmp(text, "\xef\xbf\xbf", 3) == 0);
        if (found)
            r3d_xml_put(xml, entities[found - special]);
        else if (!length || (unsigned char)*text < ' ' || not_character)
            put_byte(xml, '?');
        else
            for (uint32_t i = 0; i < length; i++)
                put_byte(xml, text[i]);
    }
}

void r3d_xml_number(r3d_xml *xml, float value, uint32_t decimals) {
    static const uint32_t powers[] = {1, 10, 100, 1000, 10000};
    uint32_t digits = (uint32_t)(fabs((double)value) * powers[decimals] + 0.5);
    if (value < 0 && digits)
        put_byte(xml, '-');
    for (; decimals && digits % 10 == 0; decimals--)
        digits /= 10;
    char backwards[12];
    uint32_t count = 0;
    for (; digits || count <= decimals; digits /= 10)
        backwards[count++] = (char)('0' + digits % 10);
    for (; count; count--) {
        if (count == decimals)
            put_byte(xml, '.');
        put_byte(xml, backwards[count - 1]);
    }
}

void r3d_xml_color(r3d_xml *xml, uint32_t rgb) {
    put_byte(xml, '#');
    for (int shift = 20; shift >= 0; shift -= 4)
        put_byte(xml, "0123456789abcdef"[rgb >> shift & 15]);
}

void r3d_xml_base64(r3d_xml *xml, const uint8_t *bytes, size_t size) {
    static const char digits[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    for (size_t first = 0; first < size; first += 3) {
        uint32_t bits = 0;
        for (size_t i = first; i < first + 3; i++)
            bits = bits << 8 | (i < size ? bytes[i] : 0u);
        for (uint32_t i = 0; i < 4; i++)
            put_byte(xml, digits[first + i <= size ? bits >> (18 - 6 * i) & 63 : 64]);
    }
}
