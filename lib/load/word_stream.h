/* The words of a whole text, in order. */
#ifndef R3D_LOAD_WORD_STREAM_H
#define R3D_LOAD_WORD_STREAM_H

#include "load/text_block.h"

typedef struct r3d_word_stream {
    r3d_loader *loader;
    const r3d_input *input;
    const char *file;
    float progress; /* to reach at the end; 0 leaves it where it is */
    r3d_scanner scanner;
    r3d_text_block block;
    uint32_t next_block;
} r3d_word_stream;

static inline r3d_word_stream r3d_model_stream(r3d_loader *loader, const r3d_input *input) {
    return (r3d_word_stream){
        .loader = loader, .input = input, .file = loader->path, .progress = R3D_READING_SHARE};
}

/* The next word, on whatever line. Empty at the end, and once the task has failed. */
r3d_word r3d_stream_word(r3d_word_stream *stream);
r3d_location r3d_stream_location(const r3d_word_stream *stream);
/* As r3d_word_number, with the warning for a decimal comma. */
double r3d_stream_number(r3d_word_stream *stream, r3d_word word);
/* Frees the stream, and returns whether the task is still going. */
bool r3d_stream_finish(r3d_word_stream *stream);

#endif
