/* The lines that make up nearly all of a large OBJ file. Each function returns what follows the
 * text that it read, or NULL if it is unsure; obj_parse.c then reads that line from its start. */
#include "load/obj/obj_store.h"

static inline const char *quick_digits(const char *at, uint64_t *value) {
    uint64_t sum = *value;
    for (uint64_t digit; (digit = (uint64_t)(uint8_t)*at - '0') < 10; at++)
        sum = sum * 10 + digit;
    *value = sum;
    return at;
}

static inline uint64_t eight_bytes(const char *at) {
    return r3d_little_endian(at) | (uint64_t)r3d_little_endian(at + 4) << 32;
}

/* For a run that is likely to be long: takes its first six or four digits at once. The branches
 * predict well, so the next number need not wait to learn where this one ends. */
static inline const char *quick_long_digits(const char *at, uint64_t *value) {
    const uint64_t ones = UINT64_C(0x0101010101010101), digits = eight_bytes(at) ^ '0' * ones;
    const uint64_t others = ((digits + 0x76 * ones) | digits) & 0x80 * ones;
    const uint64_t pairs = (digits * (10 << 8 | 1) >> 8) & UINT64_C(0x00FF00FF00FF);
    if (!(others << 16)) {
        *value =
            *value * 1000000 + (pairs & 0xFF) * 10000 + (pairs >> 16 & 0xFF) * 100 + (pairs >> 32);
        at += 6;
    } else if (!(others << 32)) {
        *value = *value * 10000 + (pairs & 0xFF) * 100 + (pairs >> 16 & 0xFF);
        at += 4;
    }
    return quick_digits(at, value);
}

static inline const char *quick_line_end(const char *at) {
    if (*at == '\n')
        return at + 1;
    return at[0] == '\r' && at[1] == '\n' ? at + 2 : NULL;
}

static inline const char *quick_number(const char *at, double *number) {
    static const double signs[2] = {1, -1};
    const bool negative = *at == '-';
    const char *first = at + negative;
    uint64_t digits = 0;
    const char *point = quick_digits(first, &digits);
    at = *point == '.' ? quick_long_digits(point + 1, &digits) : point;
    if ((size_t)(at - first) > 18 || point == first)
        return NULL;
    *number =
        (double)(int64_t)digits / r3d_powers_of_ten[at - point - (at > point)] * signs[negative];
    return at;
}

static inline const char *quick_vertex(r3d_obj_parser *p, const char *at, uint32_t attribute) {
    double numbers[R3D_OBJ_MOST_NUMBERS];
    uint32_t count = 0;
    at += at[0] == ' ' && at[1] == ' ';
    for (; count < (attribute == R3D_OBJ_UV ? 2u : 3u); count++)
        if (*at != ' ' || !(at = quick_number(at + 1, &numbers[count])))
            return NULL;
    for (; *at == ' ' && !r3d_is_break(*++at); count++)
        if (count == R3D_OBJ_MOST_NUMBERS || !(at = quick_number(at, &numbers[count])))
            return NULL;
    at = quick_line_end(at);
    return at && r3d_obj_add_vertex(p, attribute, numbers, count) ? at : NULL;
}

static inline const char *quick_index(const char *at, uint32_t *index) {
    uint64_t value = 0;
    const char *end = quick_long_digits(at, &value);
    *index = (uint32_t)value - 1;
    return end - at < 10 && value != 0 ? end : NULL;
}

/* An index after a slash. It often repeats the position's, which is quicker to see than to read. */
static inline const char *quick_other_index(const char *at, const char *position, size_t length,
                                            uint32_t same, uint32_t *index) {
    if (length > 8 || (eight_bytes(at) ^ eight_bytes(position)) << (64 - 8 * length) ||
        r3d_is_digit(at[length]))
        return quick_index(at, index);
    *index = same;
    return at + length;
}

static inline const char *quick_corner(const char *start, uint32_t *position, uint32_t *uv,
                                       uint32_t *normal) {
    uint32_t index;
    const char *at = quick_index(start, &index);
    *position = index;
    *uv = *normal = R3D_NONE;
    if (!at || *at != '/')
        return at;
    const size_t length = (size_t)(at++ - start);
    if (*at != '/')
        at = quick_other_index(at, start, length, index, uv);
    return at && *at == '/' ? quick_other_index(at + 1, start, length, index, normal) : at;
}

/* Writes the fan in place, and counts it only once the whole line is good. */
static inline const char *quick_face(r3d_obj_parser *p, const char *at) {
    enum { MOST_TRIANGLES = 16 };
    r3d_obj_list *list = &p->piece->lists[2];
    const size_t first = list->count;
    if (list->capacity - first <= MOST_TRIANGLES && !r3d_obj_widen_list(p, list, R3D_TRIANGLES))
        return NULL;
    uint32_t *positions = list->indices[R3D_OBJ_POSITION] + 3 * first;
    uint32_t *uvs = list->indices[R3D_OBJ_UV] + 3 * first;
    uint32_t *normals = list->indices[R3D_OBJ_NORMAL] + 3 * first;
    size_t i = 0;
    for (; i < 3; i++)
        if (*at != ' ' || !(at = quick_corner(at + 1, positions + i, uvs + i, normals + i)))
            return NULL;
    for (; at[0] == ' ' && r3d_is_digit(at[1]); i += 3) {
        at = quick_corner(at + 1, positions + i + 2, uvs + i + 2, normals + i + 2);
        if (!at || i == 3 * MOST_TRIANGLES)
            return NULL;
        positions[i] = positions[0], positions[i + 1] = positions[i - 1];
        uvs[i] = uvs[0], uvs[i + 1] = uvs[i - 1];
        normals[i] = normals[0], normals[i + 1] = normals[i - 1];
    }
    at = quick_line_end(at + (*at == ' '));
    const size_t count = at ? i / 3 : 0;
    list->count += (uint32_t)count;
    for (size_t t = 0; t < count; t++) {
        list->lines[first + t] = (uint32_t)p->line;
        list->flags[first + t] = r3d_fan_flags(t, count);
    }
    return at;
}

static inline const char *quick_line(r3d_obj_parser *p, const char *at) {
    if (at[0] == 'f')
        return quick_face(p, at + 1);
    if (at[0] != 'v')
        return NULL;
    if (at[1] == 't')
        return quick_vertex(p, at + 2, R3D_OBJ_UV);
    return at[1] == 'n' ? quick_vertex(p, at + 2, R3D_OBJ_NORMAL)
                        : quick_vertex(p, at + 1, R3D_OBJ_POSITION);
}

const char *r3d_obj_read_quickly(r3d_obj_parser *p, const char *at) {
    /* The chunk ends in a NUL, at which this stops. */
    for (const char *next; (next = quick_line(p, at)) != NULL; at = next)
        p->line++;
    return at;
}
