#include "load/input.h"

#include "base/text.h"

#include <string.h>

const char r3d_no_memory[] = "out of memory";

/* Returned once the task's own error is set. */
static const char FAILED[] = "loading failed";

bool r3d_input_check_size(r3d_loader *loader, const r3d_input *input, const char *path) {
    const unsigned long long size = input->end, limit = loader->options.limits.max_file_size;
    return size <= limit ||
           r3d_fail_at(loader, R3D_ERROR_LIMIT, (r3d_location){path, 0},
                       "has %llu bytes, more than the file size limit of %llu (max_file_size)",
                       size, limit);
}

const char *r3d_input_open(r3d_loader *loader, r3d_input *input, const char *path) {
    const r3d_file_hook *hook = &loader->options.files;
    *input = (r3d_input){0};
    if (hook->open) {
        input->is_lent = hook->open(hook->user, path, &input->lent);
        if (!input->is_lent)
            return "the host has no such file";
        input->data = input->lent.data ? input->lent.data : "";
        input->end = input->lent.data ? input->lent.size : 0;
    } else {
        const char *failure = r3d_file_open(&input->file, path);
        if (failure)
            return failure;
        input->is_open = true;
        input->end = input->file.size;
    }
    return r3d_list_file(loader, path) && r3d_input_check_size(loader, input, path) ? NULL : FAILED;
}

void r3d_input_close(r3d_loader *loader, r3d_input *input) {
    const r3d_file_hook *hook = &loader->options.files;
    if (input->is_open)
        r3d_file_close(&input->file);
    if (input->is_lent && hook->close)
        hook->close(hook->user, input->lent);
    r3d_heap_free(loader->task.heap, input->owned);
    *input = (r3d_input){0};
}

const char *r3d_input_read(const r3d_input *input, uint64_t offset, void *buffer, size_t size) {
    if (!input->data)
        return r3d_file_read(&input->file, offset, buffer, size);
    memcpy(buffer, input->data + offset, size);
    return NULL;
}

const char *r3d_input_read_head(const r3d_input *input, r3d_file_head *head) {
    const uint64_t size = input->end - input->start, room = sizeof head->text - 1;
    *head = (r3d_file_head){.size = (size_t)(size < room ? size : room), .file_size = size};
    return r3d_input_read(input, input->start, head->text, head->size);
}

/* Room for `size` bytes for every `per` of the input. */
static char *room_for(r3d_loader *loader, const r3d_input *input, uint64_t per, size_t size) {
    const uint64_t count = input->end / per;
    return r3d_task_alloc(&loader->task, count < SIZE_MAX ? (size_t)count : SIZE_MAX, size);
}

const char *r3d_input_load(r3d_loader *loader, r3d_input *input) {
    if (input->data)
        return NULL;
    input->owned = room_for(loader, input, 1, 1);
    const char *failure =
        input->owned ? r3d_input_read(input, 0, input->owned, (size_t)input->end) : FAILED;
    input->data = input->owned;
    return failure;
}

static const char *convert_utf16(r3d_loader *loader, r3d_input *input, bool big_end_first) {
    if (input->end % 2)
        return "it is cut short in the middle of a UTF-16 character";
    char *units = room_for(loader, input, 1, 1);
    input->owned = units ? room_for(loader, input, 2, 3) : NULL;
    const size_t size = (size_t)input->end;
    const char *failure = input->owned ? r3d_input_read(input, 0, units, size) : FAILED;
    for (size_t i = 0; !failure && big_end_first && i < size; i += 2) {
        const char high = units[i];
        units[i] = units[i + 1];
        units[i + 1] = high;
    }
    if (!failure) {
        const size_t length = r3d_text_from_utf16(units + 2, size / 2 - 1, input->owned);
        failure = length == SIZE_MAX ? "it cannot be converted from UTF-16" : NULL;
        input->data = input->owned;
        input->end = failure ? 0 : length;
    }
    r3d_heap_free(loader->task.heap, units);
    return failure;
}

/* Some programs end a text with NUL or with Ctrl-Z, and some put a line break after that. */
static const char *trim_end(r3d_input *input) {
    char tail[8];
    const uint64_t length = input->end - input->start;
    size_t size = length < sizeof tail ? (size_t)length : sizeof tail;
    const uint64_t start = input->end - size;
    const char *failure = r3d_input_read(input, start, tail, size);
    for (; !failure && size && strchr("\x1A\r\n", tail[size - 1]); size--)
        if (tail[size - 1] == 0 || tail[size - 1] == 0x1A)
            input->end = start + size - 1;
    return failure;
}

const char *r3d_input_to_utf8(r3d_loader *loader, r3d_input *input) {
    char mark[4] = {1, 1, 1, 1};
    const char *failure = r3d_input_read(input, 0, mark, input->end < 4 ? (size_t)input->end : 4);
    if (failure)
        return failure;
    if (memcmp(mark, "\xFF\xFE\0\0", 4) == 0 || memcmp(mark, "\0\0\xFE\xFF", 4) == 0)
        return "it is UTF-32; save it as UTF-8";
    if (memcmp(mark, "\xEF\xBB\xBF", 3) == 0)
        input->start = 3;
    else if (memcmp(mark, "\xFF\xFE", 2) == 0 || memcmp(mark, "\xFE\xFF", 2) == 0)
        failure = convert_utf16(loader, input, mark[0] == '\xFE');
    return failure ? failure : trim_end(input);
}

bool r3d_check_read(r3d_loader *loader, const char *file, const char *failure) {
    if (failure == r3d_no_memory)
        return r3d_task_out_of_memory(&loader->task);
    return !failure || r3d_fail_at(loader, R3D_ERROR_FILE, (r3d_location){file, 0},
                                   "cannot be read: %s", failure);
}

bool r3d_check_model_read(r3d_loader *loader, const char *failure) {
    return r3d_check_read(loader, loader->path, failure);
}
