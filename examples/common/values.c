#include "values.h"

#include <stdlib.h>
#include <string.h>

/* These two return what follows the value, or NULL. */
static const char *take_count(const char *text, uint32_t most, uint32_t *count) {
    if (*text < '0' || *text > '9')
        return NULL;
    char *end;
    const unsigned long value = strtoul(text, &end, 10);
    *count = (uint32_t)value;
    return value >= 1 && value <= most ? end : NULL;
}

static const char *take_number(const char *text, double *number) {
    char *end;
    *number = strtod(text, &end);
    return end != text && isfinite(*number) ? end : NULL;
}

bool read_count(const char *text, uint32_t most, uint32_t *count) {
    text = take_count(text, most, count);
    return text && !*text;
}

bool read_size(const char *text, uint32_t *width, uint32_t *height) {
    text = take_count(text, R3D_MAX_TARGET_SIZE, width);
    return text && (*text == 'x' || *text == 'X') &&
           read_count(text + 1, R3D_MAX_TARGET_SIZE, height);
}

bool read_number(const char *text, double *number) {
    text = take_number(text, number);
    return text && !*text;
}

static const char *take_vector(const char *text, r3d_vec3 *vector) {
    text = take_number(text, &vector->x);
    text = text && *text == ',' ? take_number(text + 1, &vector->y) : NULL;
    return text && *text == ',' ? take_number(text + 1, &vector->z) : NULL;
}

bool read_vector(const char *text, r3d_vec3 *vector) {
    text = take_vector(text, vector);
    return text && !*text;
}

bool read_plane(const char *text, r3d_section_plane *plane) {
    text = take_vector(text, &plane->normal);
    const double length = text ? r3d_vec3_length(plane->normal) : 0;
    return text && *text == ',' && read_number(text + 1, &plane->distance) && isfinite(length) &&
           isfinite(plane->distance / length);
}

bool read_color(const char *text, r3d_color *color) {
    text += *text == '#';
    if (strspn(text, "0123456789abcdefABCDEF") != 6 || text[6])
        return false;
    *color = r3d_color_hex((uint32_t)strtoul(text, NULL, 16));
    return true;
}

bool read_choice(const char *text, const char *choices, uint32_t *place) {
    for (*place = 0; *choices; ++*place) {
        const size_t length = strcspn(choices, "|");
        if (strlen(text) == length && strncmp(text, choices, length) == 0)
            return true;
        choices += length + (choices[length] == '|');
    }
    return false;
}
