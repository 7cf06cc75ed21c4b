/* The part is cut into blocks that end with a '>'. While one job inflates the next wave of them,
 * the others each guess that a block starts between two vertices or two triangles, and parse it so.
 * The reader then goes through the blocks in order, and is spared what was guessed right. */
#include "load/3mf/stream.h"

enum { BLOCK = 1 << 14, LOOK_BACK = 1024, BLOCKS_PER_WORKER = 16, MOST_BLOCKS = 128 };

typedef struct xml_block {
    r3d_task *task;
    const char *bytes;
    size_t size;
    /* The guess: what its first bytes hold, if they are in this state. */
    uint32_t state;
    size_t taken, line_count;
    r3d_3mf_mesh rows;
    char padding[64]; /* from the next block, which another worker writes */
} xml_block;

typedef struct part_stream {
    r3d_entry_stream entry;
    r3d_xml_stream xml;
    r3d_3mf_take_rows *take;
    char *buffers[2]; /* the wave's, and the next one's */
    size_t room, sizes[2];
    bool guesses;
    xml_block blocks[MOST_BLOCKS * BLOCK / (BLOCK - LOOK_BACK) + 1];
} part_stream;

static bool take_row(void *user, const char *name, r3d_xml_attributes list) {
    xml_block *block = user;
    const uint32_t state = r3d_xml_is(name, "triangle") ? R3D_3MF_IN_TRIANGLES
                           : r3d_xml_is(name, "vertex") ? R3D_3MF_IN_VERTICES
                                                        : R3D_XML_SKIPPED;
    if (!state || (block->state && block->state != state))
        return false;
    block->state = state;
    return state == R3D_3MF_IN_VERTICES ? r3d_3mf_add_vertex(block->task, &block->rows, list)
                                        : r3d_3mf_add_triangle(block->task, &block->rows, list);
}

static void guess(xml_block *block) {
    r3d_3mf_mesh_clear(&block->rows);
    block->taken =
        r3d_xml_take_empty_elements(block->task, block->bytes, block->size, take_row, block);
    const char *end = block->bytes + block->taken;
    for (const char *at = block->bytes; (at = memchr(at, '\n', (size_t)(end - at))) != NULL; at++)
        block->line_count++;
}

static void run_job(void *context, uint32_t index, uint32_t worker) {
    (void)worker;
    part_stream *s = context;
    if (index)
        guess(&s->blocks[index - 1]);
    else if (s->entry.left)
        s->sizes[1] +=
            r3d_entry_read(&s->entry, s->buffers[1] + s->sizes[1], s->room - s->sizes[1]);
}

/* Returns how many. What follows the last is moved to the next wave. */
static uint32_t cut_blocks(part_stream *s) {
    const char *at = s->buffers[0], *const end = at + s->sizes[0];
    uint32_t count = 0;
    while (end - at >= BLOCK || (at < end && !s->entry.left)) {
        size_t size = end - at < BLOCK ? (size_t)(end - at) : BLOCK;
        while (size > BLOCK - LOOK_BACK && at[size - 1] != '>')
            size--;
        xml_block *block = &s->blocks[count++];
        *block = (xml_block){&s->xml.loader->task, at, size, .rows = block->rows};
        at += size;
    }
    s->sizes[1] = (size_t)(end - at);
    memcpy(s->buffers[1], at, s->sizes[1]);
    return count;
}

static bool accept(part_stream *s, const xml_block *block) {
    const size_t taken = block->state == r3d_xml_state_after_tag(&s->xml) ? block->taken : 0;
    s->xml.passed_lines += taken ? block->line_count : 0;
    return !block->task->error.code && (!taken || s->take(&s->xml, &block->rows)) &&
           (taken == block->size ||
            r3d_xml_feed(&s->xml, block->bytes + taken, block->size - taken, false));
}

static bool read_waves(part_stream *s, double progress_per_byte) {
    r3d_task *task = &s->xml.loader->task;
    const double start = task->fraction, total = (double)s->entry.left;
    do {
        const uint32_t count = cut_blocks(s);
        r3d_jobs_run(task->jobs, s->guesses ? 1 + count : 1, run_job, s);
        for (uint32_t i = 0; i < count; i++)
            if (!accept(s, &s->blocks[i]))
                return false;
        char *const done = s->buffers[0];
        s->buffers[0] = s->buffers[1];
        s->buffers[1] = done;
        s->sizes[0] = s->sizes[1];
        const double fraction = start + (total - (double)s->entry.left) * progress_per_byte;
        if (task->error.code || !r3d_task_advance(task, (float)fmin(fraction, R3D_READING_SHARE)))
            return false;
    } while (s->sizes[0]);
    return r3d_xml_feed(&s->xml, "", 0, true);
}

bool r3d_3mf_stream_part(r3d_archive *archive, uint32_t entry, r3d_xml_reader reader,
                         r3d_3mf_take_rows *take, double progress_per_byte) {
    r3d_task *task = &archive->loader->task;
    part_stream s = {.take = take};
    const size_t blocks = (size_t)r3d_jobs_worker_count(task->jobs) * BLOCKS_PER_WORKER;
    s.room = (blocks < MOST_BLOCKS ? blocks : MOST_BLOCKS) * BLOCK;
    char *room = NULL;
    if (r3d_entry_open(&s.entry, archive, entry) && r3d_xml_begin(&s.xml, archive, entry, reader)) {
        s.guesses = s.entry.left > 4 * BLOCK;
        s.room = s.entry.left < s.room ? (size_t)s.entry.left : s.room;
        room = r3d_task_alloc(task, 2, s.room);
    }
    s.buffers[0] = room;
    s.buffers[1] = room ? room + s.room : NULL;
    const bool done = room && read_waves(&s, progress_per_byte);
    for (size_t i = 0; i < sizeof s.blocks / sizeof *s.blocks; i++)
        r3d_3mf_mesh_finish(&s.blocks[i].rows, task->heap);
    r3d_heap_free(task->heap, room);
    r3d_xml_finish(&s.xml);
    r3d_entry_close(&s.entry);
    return done;
}
