#include "load/ply/blocks.h"

const r3d_ply_element *r3d_ply_element_of(const r3d_ply_header *header, uint64_t record) {
    for (uint32_t i = 0; i < header->element_count; i++)
        if (record < header->elements[i].first + header->elements[i].count)
            return &header->elements[i];
    return NULL;
}

static bool refuse_short(const r3d_ply_cutter *c) {
    const r3d_ply_element *element = r3d_ply_element_of(c->header, c->records);
    return r3d_task_fail(&c->loader->task, R3D_ERROR_FORMAT,
                         "the file is cut short: it has %llu of its %llu of '%s'",
                         (unsigned long long)(c->records - element->first),
                         (unsigned long long)element->count, element->name);
}

static void warn_of_excess(const r3d_ply_cutter *c) {
    r3d_warn(c->loader, r3d_model_line(c->loader, 0), NULL,
             "the file holds more than its header counts, and the rest is left out");
}

/* ---- Text ---- */

typedef struct text_wave {
    const r3d_ply_cutter *cutter;
    r3d_ply_block *blocks;
} text_wave;

static void count_lines(void *context, uint32_t index, uint32_t worker) {
    (void)worker;
    const text_wave *wave = context;
    const r3d_ply_cutter *c = wave->cutter;
    r3d_ply_block *block = &wave->blocks[index];
    block->failure =
        r3d_text_block_read(&block->bytes, c->loader->task.heap, &c->input, c->text_blocks + index);
    r3d_scanner scanner = {.at = block->bytes.start};
    uint64_t count = 0;
    for (; !block->failure && r3d_ply_find_record(&scanner, block->bytes.end); count++) {
        scanner.at += strcspn(scanner.at, "\n\r\v");
        r3d_scan_next_line(&scanner);
    }
    block->count = count;
    block->line_count = scanner.line;
}

static uint32_t next_text_blocks(r3d_ply_cutter *c, r3d_ply_block *blocks, uint32_t most) {
    const uint32_t left = r3d_text_block_count(&c->input) - c->text_blocks;
    const uint32_t count = left < most ? left : most;
    r3d_jobs_run(c->loader->task.jobs, count, count_lines, &(text_wave){c, blocks});
    for (r3d_ply_block *block = blocks; block < blocks + count; block++) {
        if (!r3d_check_model_read(c->loader, block->failure))
            return 0;
        if (block->count > c->header->record_count - c->records) {
            block->count = c->header->record_count - c->records;
            warn_of_excess(c);
        }
        block->first = c->records;
        block->first_line = c->header->line_count + c->lines + 1;
        c->records += block->count;
        c->lines += block->line_count;
    }
    c->text_blocks += count;
    c->offset = count < left ? (uint64_t)c->text_blocks * R3D_TEXT_BLOCK_SIZE
                             : c->input.end - c->input.start;
    return count;
}

/* ---- Binary ---- */

enum { MOST_PLACES = 8 };

/* A record's size, and the places of the bytes that it depends on. */
typedef struct record_shape {
    uint64_t size; /* 0 if a list's length is no count */
    uint64_t places[MOST_PLACES];
    uint32_t place_count; /* may be more than there is room for */
} record_shape;

/* Its size is more than `left` if the record is not whole. */
static record_shape shape_of(const r3d_ply_element *element, bool big_end_first,
                             const uint8_t *record, size_t left) {
    record_shape shape = {.size = element->has_lists ? 0 : element->least_size};
    for (uint32_t i = 0; element->has_lists && i < element->property_count; i++) {
        const r3d_ply_property property = element->properties[i];
        const uint64_t start = shape.size;
        shape.size += r3d_ply_size(property.is_list ? property.count_type : property.type);
        if (shape.size > left)
            break;
        if (!property.is_list)
            continue;
        for (uint64_t place = start; place < shape.size; place++)
            shape.places[shape.place_count++ % MOST_PLACES] = place;
        const double length = r3d_ply_value(record + start, property.count_type, big_end_first);
        if (!(length >= 0 && length <= UINT32_MAX))
            return (record_shape){0};
        shape.size += (uint32_t)length * (uint64_t)r3d_ply_size(property.type);
    }
    return shape;
}

/* How many of `most` records have the first one's shape, as nearly all do. */
static size_t count_alike(const record_shape *shape, const uint8_t *first, size_t most) {
    size_t count = shape->place_count > MOST_PLACES ? 1 : most;
    for (uint32_t i = 0; i < shape->place_count && count > 1; i++) {
        const uint8_t *bytes = first + shape->places[i];
        size_t same = 1;
        while (same < count && bytes[same * shape->size] == *bytes)
            same++;
        count = same;
    }
    return count;
}

/* Passes the element's whole records. False if one is damaged. */
static bool pass_records(r3d_ply_cutter *c, const r3d_ply_element *element, r3d_text_block *bytes,
                         const char *end) {
    const bool big_end_first = c->header->encoding == R3D_PLY_BIG_ENDIAN;
    /* The run that is tried grows while it holds, so that no byte is compared many times. */
    for (uint64_t run = 1, last = element->first + element->count; c->records < last;) {
        const uint8_t *record = (const uint8_t *)bytes->end;
        const size_t left = (size_t)(end - bytes->end);
        const record_shape shape = shape_of(element, big_end_first, record, left);
        if (!shape.size || shape.size > left)
            return shape.size != 0;
        run = run < last - c->records ? run : last - c->records;
        run = run * shape.size <= left ? run : left / shape.size;
        const size_t count = count_alike(&shape, record, (size_t)run);
        bytes->end += count * shape.size;
        c->records += count;
        run = 2 * (uint64_t)count;
    }
    return true;
}

/* Takes in the whole records of `size` bytes. */
static bool fill_block(r3d_ply_cutter *c, r3d_ply_block *block, size_t size) {
    r3d_loader *loader = c->loader;
    r3d_text_block *bytes = &block->bytes;
    if (!r3d_task_reserve(&loader->task, &bytes->buffer, size, 1) ||
        !r3d_check_model_read(
            loader, r3d_input_read(&c->input, c->input.start + c->offset, bytes->buffer, size)))
        return false;
    bytes->start = bytes->end = bytes->buffer;
    block->first = c->records;
    for (const r3d_ply_element *element; (element = r3d_ply_element_of(c->header, c->records));) {
        if (!pass_records(c, element, bytes, bytes->buffer + size))
            return r3d_task_fail(&loader->task, R3D_ERROR_FORMAT,
                                 "the file is damaged: a list of %s %llu has a length that is no "
                                 "count",
                                 element->name, (unsigned long long)(c->records - element->first));
        if (c->records < element->first + element->count)
            break;
    }
    block->count = c->records - block->first;
    c->offset += (size_t)(bytes->end - bytes->start);
    return true;
}

/* A block grows until it holds a record. */
static uint32_t next_binary_blocks(r3d_ply_cutter *c, r3d_ply_block *blocks, uint32_t most) {
    const uint64_t total = c->input.end - c->input.start;
    uint32_t count = 0;
    for (uint64_t size = R3D_TEXT_BLOCK_SIZE;
         count < most && c->records < c->header->record_count;) {
        const uint64_t left = total - c->offset, taken = size < left ? size : left;
        if (!fill_block(c, &blocks[count], taken < SIZE_MAX ? (size_t)taken : SIZE_MAX))
            return 0;
        const bool has_any = blocks[count].count > 0;
        if (!has_any && taken == left)
            break;
        size = has_any ? R3D_TEXT_BLOCK_SIZE : 4 * size;
        count += has_any;
    }
    /* Some programs end with a line break. */
    if (c->records == c->header->record_count && total - c->offset > 2)
        warn_of_excess(c);
    return count;
}

uint32_t r3d_ply_next_blocks(r3d_ply_cutter *cutter, r3d_ply_block *blocks, uint32_t most) {
    const uint32_t count = cutter->header->encoding == R3D_PLY_TEXT
                               ? next_text_blocks(cutter, blocks, most)
                               : next_binary_blocks(cutter, blocks, most);
    if (!count && cutter->records < cutter->header->record_count &&
        !cutter->loader->task.error.code)
        refuse_short(cutter);
    return cutter->loader->task.error.code ? 0 : count;
}
