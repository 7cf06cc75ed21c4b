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

/* Passes as many of `most` records as are whole, and returns how many. `*is_damaged` is set at a
 * list whose length is no count. */
static uint64_t pass_records(const r3d_ply_element *element, bool big_end_first, uint64_t most,
                             const uint8_t *bytes, size_t size, size_t *used, bool *is_damaged) {
    if (!element->has_lists) {
        const uint64_t whole = (size - *used) / element->least_size;
        *used += (size_t)(whole < most ? whole : most) * element->least_size;
        return whole < most ? whole : most;
    }
    const r3d_ply_property *const end = element->properties + element->property_count;
    uint64_t count = 0, at = *used;
    for (; count < most; count++, *used = (size_t)at) {
        for (const r3d_ply_property *p = element->properties; p < end; p++) {
            const uint64_t start = at;
            at += r3d_ply_size(p->is_list ? p->count_type : p->type);
            if (!p->is_list)
                continue;
            if (at > size)
                return count;
            const double length = r3d_ply_value(bytes + start, p->count_type, big_end_first);
            *is_damaged = !(length >= 0 && length <= UINT32_MAX);
            if (*is_damaged)
                return count;
            at += (uint32_t)length * (uint64_t)r3d_ply_size(p->type);
        }
        if (at > size)
            break;
    }
    return count;
}

/* Takes in the whole records of `size` bytes. */
static bool fill_block(r3d_ply_cutter *c, r3d_ply_block *block, size_t size) {
    r3d_loader *loader = c->loader;
    r3d_text_block *bytes = &block->bytes;
    if (!r3d_task_reserve(&loader->task, &bytes->buffer, size, 1) ||
        !r3d_check_model_read(
            loader, r3d_input_read(&c->input, c->input.start + c->offset, bytes->buffer, size)))
        return false;
    size_t used = 0;
    block->first = c->records;
    for (const r3d_ply_element *element; (element = r3d_ply_element_of(c->header, c->records));) {
        const uint64_t end = element->first + element->count;
        bool is_damaged = false;
        c->records +=
            pass_records(element, c->header->encoding == R3D_PLY_BIG_ENDIAN, end - c->records,
                         (const uint8_t *)bytes->buffer, size, &used, &is_damaged);
        if (is_damaged)
            return r3d_task_fail(&loader->task, R3D_ERROR_FORMAT,
                                 "the file is damaged: a list of %s %llu has a length that is no "
                                 "count",
                                 element->name, (unsigned long long)(c->records - element->first));
        if (c->records < end)
            break;
    }
    block->count = c->records - block->first;
    bytes->start = bytes->buffer;
    bytes->end = bytes->buffer + used;
    c->offset += used;
    return true;
}

/* A block grows until it holds a record. */
static uint32_t next_binary_blocks(r3d_ply_cutter *c, r3d_ply_block *blocks, uint32_t most) {
    const uint64_t total = c->input.end - c->input.start;
    uint32_t count = 0;
    for (uint64_t size = R3D_TEXT_BLOCK_SIZE; count < most && c->records < c->header->record_count;
         size = blocks[count].count ? (count++, R3D_TEXT_BLOCK_SIZE) : 4 * size) {
        const uint64_t left = total - c->offset, taken = size < left ? size : left;
        if (!fill_block(c, &blocks[count], taken < SIZE_MAX ? (size_t)taken : SIZE_MAX))
            return 0;
        if (!blocks[count].count && taken == left)
            break;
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
