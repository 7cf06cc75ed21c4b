#include "load/word_stream.h"

static bool refill(r3d_word_stream *stream) {
    r3d_task *task = &stream->loader->task;
    const uint32_t count = r3d_text_block_count(stream->input), index = stream->next_block;
    if (index == count || !r3d_task_advance(task, stream->progress * (float)index / (float)count))
        return false;
    stream->next_block++;
    stream->scanner.line += index == 0;
    const char *failure = r3d_text_block_read(&stream->block, task->heap, stream->input, index);
    stream->scanner.at = stream->block.start;
    return r3d_check_read(stream->loader, stream->file, failure);
}

r3d_word r3d_stream_word(r3d_word_stream *stream) {
    while (!stream->loader->task.error.code) {
        if (stream->scanner.at != stream->block.end) {
            const r3d_word word = r3d_scan_word(&stream->scanner);
            if (word.length)
                return word;
            r3d_scan_next_line(&stream->scanner);
        } else if (!refill(stream)) {
            break;
        }
    }
    return (r3d_word){"", 0};
}

r3d_location r3d_stream_location(const r3d_word_stream *stream) {
    const bool past_end = stream->scanner.at == stream->block.end && stream->scanner.line;
    return (r3d_location){stream->file, stream->scanner.line - past_end};
}

double r3d_stream_number(r3d_word_stream *stream, r3d_word word) {
    const bool warned = stream->scanner.saw_comma;
    const double number = r3d_word_number(&stream->scanner, word);
    if (stream->scanner.saw_comma && !warned)
        r3d_warn(stream->loader, r3d_stream_location(stream), NULL, R3D_COMMA_WARNING);
    return number;
}

bool r3d_stream_finish(r3d_word_stream *stream) {
    r3d_heap_free(stream->loader->task.heap, stream->block.buffer);
    return !stream->loader->task.error.code;
}
