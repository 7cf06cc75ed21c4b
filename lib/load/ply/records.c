#include "load/ply/records.h"

#include <stdarg.h>
#include <stdio.h>

/* The constant spherical harmonic, 1 / sqrt(4 pi). */
#define SPLAT_SCALE 0.28209479177387814

/* Binary data is passed with the scanner's `at` too. */
typedef struct record_reader {
    r3d_scanner scanner;
    const r3d_ply_decoder *decoder;
    const r3d_ply_block *block;
    r3d_ply_batch *batch;
    const r3d_ply_element *element;
    uint64_t number;            /* of the record, within its element */
    uint32_t corners, uv_count; /* the lengths of its lists */
    size_t capacities[2];       /* of the batch's arrays for them */
    double vertex_count;
    double values[R3D_PLY_ROLES];
} record_reader;

static bool R3D_PRINTF(2, 3) refuse(const record_reader *r, const char *format, ...) {
    char text[80];
    va_list list;
    va_start(list, format);
    (void)vsnprintf(text, sizeof text, format, list);
    va_end(list);
    const bool is_text = r->decoder->header->encoding == R3D_PLY_TEXT;
    (void)snprintf(
        r->batch->error, sizeof r->batch->error, "%s%.16s %u %.72s",
        is_text && r3d_is_cut_off(&r->block->bytes, r->scanner.at) ? "the file is cut short: " : "",
        r->element->name, (uint32_t)r->number, text);
    r->batch->error_line = is_text ? r->scanner.line : 0;
    return false;
}

INLINE bool read_value(record_reader *r, r3d_ply_type type, r3d_ply_encoding encoding,
                       double *value) {
    r3d_scanner *scanner = &r->scanner;
    if (encoding != R3D_PLY_TEXT) {
        *value = r3d_ply_value((const uint8_t *)scanner->at, type, encoding == R3D_PLY_BIG_ENDIAN);
        scanner->at += r3d_ply_size(type);
        return true;
    }
    if ((int8_t)*scanner->at <= '#' && !r3d_has_word(scanner))
        return refuse(r, "has fewer numbers than the header lists");
    *value = r3d_scan_number(scanner);
    return true;
}

INLINE bool to_index(const record_reader *r, double value, uint32_t *index) {
    if (!(value >= 0 && value < r->vertex_count))
        return refuse(r, "names vertex %.12g, but the file has %.0f", value, r->vertex_count);
    *index = (uint32_t)value;
    return true;
}

static bool make_room_for_list(record_reader *r, bool is_uvs, size_t length) {
    r->capacities[is_uvs] = length;
    return is_uvs
               ? r3d_task_reserve(r->decoder->task, &r->batch->polygon_uvs, length, sizeof(float))
               : r3d_task_reserve(r->decoder->task, &r->batch->polygon, length, sizeof(uint32_t));
}

INLINE bool read_list(record_reader *r, r3d_ply_property property, r3d_ply_encoding encoding) {
    double value = 0;
    if (!read_value(r, property.count_type, encoding, &value))
        return false;
    if (!(value >= 0 && value <= (double)(r->block->bytes.end - r->scanner.at) &&
          value < R3D_MOST_PRIMITIVES))
        return refuse(r, "has a list of %.12g numbers, which are not there", value);
    const uint32_t length = (uint32_t)value;
    const bool is_uvs = property.role == R3D_PLY_CORNER_UVS;
    if (property.role == R3D_PLY_SKIPPED && encoding != R3D_PLY_TEXT) {
        r->scanner.at += length * r3d_ply_size(property.type);
        return true;
    }
    if (length > r->capacities[is_uvs] && !make_room_for_list(r, is_uvs, length))
        return false;
    for (uint32_t i = 0; i < length; i++) {
        if (!read_value(r, property.type, encoding, &value) ||
            (property.role == R3D_PLY_CORNERS && !to_index(r, value, &r->batch->polygon[i])))
            return false;
        if (is_uvs)
            r->batch->polygon_uvs[i] = r3d_to_float(value);
    }
    if (property.role != R3D_PLY_SKIPPED)
        *(is_uvs ? &r->uv_count : &r->corners) = length;
    return true;
}

/* A line may have more numbers than are needed, and may lack those that are not. */
INLINE bool read_record(record_reader *r, r3d_ply_encoding encoding) {
    const r3d_ply_element *element = r->element;
    const char *start = r->scanner.at;
    const bool reads_all = encoding != R3D_PLY_TEXT && element->has_lists;
    const r3d_ply_property *property = element->properties;
    const r3d_ply_property *end =
        property + (reads_all ? element->property_count : element->used_count);
    for (; property < end; property++)
        if (property->is_list
                ? !read_list(r, *property, encoding)
                : !read_value(r, property->type, encoding, &r->values[property->role]))
            return false;
    if (encoding != R3D_PLY_TEXT && !reads_all)
        r->scanner.at = start + element->least_size;
    return true;
}

INLINE void put_floats(float *items, size_t index, const double *values, size_t count) {
    for (size_t k = 0; items && k < count; k++)
        items[index * count + k] = r3d_to_float(values[k]);
}

INLINE void put_vertex(record_reader *r, const r3d_geometry *to, bool is_splat) {
    const size_t index = (size_t)(r->number - r->decoder->first_vertex);
    double *values = r->values;
    const r3d_vec3 position = {values[R3D_PLY_X], values[R3D_PLY_X + 1], values[R3D_PLY_X + 2]};
    to->positions[index] = position;
    if (!r3d_position_is_usable(position))
        r->batch->saw_nan = true;
    for (size_t k = 0; is_splat && k < 3; k++)
        values[R3D_PLY_COLOR + k] = 0.5 + SPLAT_SCALE * values[R3D_PLY_SPLAT_COLOR + k];
    put_floats(to->normals, index, values + R3D_PLY_NORMAL, 3);
    put_floats(to->colors, index, values + R3D_PLY_COLOR, 3);
    put_floats(r->decoder->has_uvs ? NULL : to->uvs, index, values + R3D_PLY_UV, 2);
}

static bool grow_list(const r3d_ply_decoder *d, r3d_ply_list *list, size_t kind, size_t count) {
    const size_t capacity = count + count / 2 + 256;
    if (count > R3D_MOST_PRIMITIVES)
        return r3d_task_out_of_memory(d->task);
    list->capacity = (uint32_t)capacity;
    return r3d_task_reserve(d->task, &list->corners, capacity, kind * sizeof(uint32_t)) &&
           r3d_task_reserve(d->task, &list->flags, capacity, 1) &&
           (!d->has_colors ||
            r3d_task_reserve(d->task, &list->colors, capacity, sizeof(r3d_color))) &&
           (!d->has_uvs || r3d_task_reserve(d->task, &list->uvs, capacity, 6 * sizeof(float))) &&
           (!d->has_textures ||
            r3d_task_reserve(d->task, &list->textures, capacity, sizeof(uint32_t)));
}

static void put_face_attributes(const record_reader *r, const r3d_ply_list *list,
                                const uint32_t corners[3]) {
    const double texture = r->values[R3D_PLY_TEXTURE];
    const size_t at = list->count;
    put_floats((float *)list->colors, at, r->values + R3D_PLY_COLOR, 3);
    for (size_t k = 0; list->uvs && k < 6; k++)
        list->uvs[6 * at + k] = r->corners >= 3 && r->uv_count >= 2 * r->corners
                                    ? r->batch->polygon_uvs[2 * corners[k / 2] + k % 2]
                                    : NAN;
    if (list->textures)
        list->textures[at] = texture >= 0 && texture < R3D_NONE ? (uint32_t)texture : R3D_NONE;
}

INLINE bool put_face(record_reader *r) {
    const r3d_ply_decoder *d = r->decoder;
    const uint32_t *polygon = r->batch->polygon;
    uint32_t ends[2] = {0, 0};
    if (!r3d_ply_has(r->element, R3D_PLY_CORNERS, 1)) {
        if (!to_index(r, r->values[R3D_PLY_ENDS], &ends[0]) ||
            !to_index(r, r->values[R3D_PLY_ENDS + 1], &ends[1]))
            return false;
        polygon = ends;
        r->corners = 2;
    }
    if (!r->corners)
        return true;
    const uint32_t kind = r->corners < 3 ? r->corners : 3, fan = r->corners - kind + 1;
    r3d_ply_list *list = &r->batch->lists[kind - 1];
    if (fan > list->capacity - list->count && !grow_list(d, list, kind, (size_t)list->count + fan))
        return false;
    for (uint32_t t = 0; t < fan; t++, list->count++) {
        const uint32_t corners[3] = {0, t + 1, t + 2};
        uint32_t *to = &list->corners[(size_t)kind * list->count];
        for (uint32_t k = 0; k < 3; k++)
            if (k < kind)
                to[k] = polygon[corners[k]];
        list->flags[list->count] = r3d_fan_flags(t, fan);
        if (d->has_colors || d->has_uvs || d->has_textures)
            put_face_attributes(r, list, corners);
    }
    return true;
}

INLINE bool read_records(record_reader *r, uint64_t end, r3d_ply_encoding encoding) {
    const r3d_ply_kind kind = r->element->kind;
    const r3d_geometry room = r->decoder->builder->open;
    const bool is_splat = r3d_ply_is_splat(r->element);
    for (; r->number < end; r->number++) {
        if (encoding == R3D_PLY_TEXT)
            r3d_ply_find_record(&r->scanner, r->block->bytes.end);
        if (!read_record(r, encoding))
            return false;
        if (kind == R3D_PLY_VERTICES)
            put_vertex(r, &room, is_splat);
        else if (kind != R3D_PLY_OTHERS && !put_face(r))
            return false;
        if (encoding == R3D_PLY_TEXT)
            r3d_scan_next_line(&r->scanner);
    }
    return true;
}

void r3d_ply_decode(const r3d_ply_decoder *decoder, const r3d_ply_block *block,
                    r3d_ply_batch *batch) {
    const r3d_ply_header *header = decoder->header;
    record_reader r = {.scanner = {.at = block->bytes.start, .line = block->first_line},
                       .decoder = decoder,
                       .block = block,
                       .batch = batch,
                       .vertex_count = (double)header->of_kind[R3D_PLY_VERTICES]->count};
    for (uint32_t k = 0; k < 3; k++)
        batch->lists[k].count = 0;
    const uint64_t end = block->first + block->count;
    bool is_sound = true;
    for (uint64_t next = block->first; is_sound && next < end; next = r.element->first + r.number) {
        r.element = r3d_ply_element_of(header, next);
        r.number = next - r.element->first;
        r.uv_count = 0;
        for (uint32_t k = 0; k < 3; k++)
            r.values[R3D_PLY_COLOR + k] = (double)NAN;
        const uint64_t held = end - r.element->first;
        const uint64_t last = held < r.element->count ? held : r.element->count;
        is_sound = header->encoding == R3D_PLY_TEXT ? read_records(&r, last, R3D_PLY_TEXT)
                   : header->encoding == R3D_PLY_LITTLE_ENDIAN
                       ? read_records(&r, last, R3D_PLY_LITTLE_ENDIAN)
                       : read_records(&r, last, R3D_PLY_BIG_ENDIAN);
    }
    batch->saw_comma = r.scanner.saw_comma;
}

void r3d_ply_batch_finish(r3d_ply_batch *batch, r3d_heap *heap) {
    for (r3d_ply_list *list = batch->lists; list < batch->lists + 3; list++) {
        r3d_heap_free(heap, list->corners);
        r3d_heap_free(heap, list->flags);
        r3d_heap_free(heap, list->colors);
        r3d_heap_free(heap, list->uvs);
        r3d_heap_free(heap, list->textures);
    }
    r3d_heap_free(heap, batch->polygon);
    r3d_heap_free(heap, batch->polygon_uvs);
}
