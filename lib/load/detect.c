#include "load/detect.h"

#include "base/file_kind.h"
#include "load/find.h"
#include "load/scanner.h"

int64_t r3d_stl_excess_size(const r3d_file_head *head) {
    return (int64_t)head->file_size - 84 - 50 * (int64_t)r3d_little_endian(head->text + 80);
}

/* A few NULs alone, as after a name, do not make a file binary. */
bool r3d_is_binary_data(const char *head, size_t size) {
    size_t zeros = 0, controls = 0;
    for (size_t i = 0; i < size; i++) {
        zeros += head[i] == 0;
        controls +=
            head[i] > 0 && head[i] < ' ' && !r3d_is_blank(head[i]) && !r3d_is_break(head[i]);
    }
    return zeros && (controls || zeros > 2 + size / 16);
}

static bool looks_like_utf16(const r3d_file_head *head) {
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < head->size; i++)
        zeros[i % 2] += head->text[i] == 0;
    return (zeros[0] == 0 || zeros[1] == 0) && zeros[0] + zeros[1] > head->size / 3;
}

typedef struct format_choice {
    const r3d_format *format;
    r3d_match match;
} format_choice;

static format_choice best_match(const r3d_loader *loader, const r3d_format *const *formats,
                                const r3d_file_head *head, bool as_text) {
    const r3d_file_format forced = loader->options.format;
    format_choice best = {0};
    for (const r3d_format *format; (format = *formats) != NULL; formats++) {
        const r3d_format_reader *reader = as_text ? &format->text : &format->binary;
        if (!reader->test || (forced && format->id != forced))
            continue;
        r3d_match match =
            reader->test(head, forced || r3d_has_extension(loader->path, format->extensions));
        match = forced && !match ? R3D_MATCH_POSSIBLE : match;
        if (match > best.match)
            best = (format_choice){format, match};
    }
    return best;
}

static const r3d_format_reader *choose(r3d_loader *loader, const r3d_format *format, bool as_text) {
    loader->extensions = format->extensions;
    loader->mesh->info.up = format->up;
    return as_text ? &format->text : &format->binary;
}

static const r3d_format_reader *refuse(r3d_loader *loader, const char *what) {
    r3d_task_fail(&loader->task, R3D_ERROR_FORMAT, "the file is %s", what);
    return NULL;
}

const r3d_format_reader *r3d_detect_format(r3d_loader *loader, r3d_input *input,
                                           const r3d_format *const *formats) {
    const r3d_input raw = *input;
    r3d_file_head head;
    if (!r3d_check_model_read(loader, r3d_input_read_head(input, &head)))
        return NULL;
    const format_choice binary = best_match(loader, formats, &head, false);
    if (binary.match == R3D_MATCH_SURE)
        return choose(loader, binary.format, false);
    if (r3d_stl_excess_size(&head) == 0)
        return refuse(loader, "a binary STL model");

    if (!r3d_check_model_read(loader, r3d_input_to_utf8(loader, input)) ||
        !r3d_check_model_read(loader, r3d_input_read_head(input, &head)))
        return NULL;
    const format_choice text = best_match(loader, formats, &head, true);
    const char *kind = head.size ? r3d_describe_file(head.text, head.size) : "empty";
    if (kind && text.match != R3D_MATCH_SURE)
        return refuse(loader, kind);
    if (r3d_is_binary_data(head.text, head.size)) {
        if (looks_like_utf16(&head))
            return refuse(loader, "UTF-16 with no byte order mark; save it as UTF-8");
        if (!binary.match || input->owned)
            return refuse(loader, "binary data, and no model that r3d reads");
        *input = raw;
        return choose(loader, binary.format, false);
    }
    char last;
    if (!r3d_check_model_read(loader, r3d_input_read(input, input->end - 1, &last, 1)))
        return NULL;
    if (!last && loader->options.scope != R3D_LOAD_FILES)
        return refuse(loader, "cut short: it ends in zero bytes, as an unfinished copy does");
    return text.match ? choose(loader, text.format, true)
                      : refuse(loader, "text, and no model that r3d reads");
}
