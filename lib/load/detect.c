/* Tells a file's format by its first bytes, and names the files that are no model. */
#include "base/text.h"
#include "load/lines.h"

enum { HEAD = 1024, STL_HEADER = 84, STL_FACET = 50 };

typedef struct opening {
    char text[HEAD + 1];
    size_t size;
} opening;

static bool read_head(r3d_loader *loader, const r3d_input *input, opening *h) {
    *h = (opening){.size = input->end - input->start < HEAD ? (size_t)(input->end - input->start)
                                                            : HEAD};
    return r3d_model_was_read(loader, r3d_input_read(input, input->start, h->text, h->size));
}

static bool fits_binary_stl(const opening *h, uint64_t size) {
    return size >= STL_HEADER &&
           size - STL_HEADER == (uint64_t)r3d_little_endian(h->text + STL_HEADER - 4) * STL_FACET;
}

/* A few bytes too long, as some programs leave it. */
static bool is_nearly_binary_stl(const opening *h, uint64_t size) {
    const uint64_t facets = (uint64_t)r3d_little_endian(h->text + STL_HEADER - 4) * STL_FACET;
    return facets && size > STL_HEADER + facets && size < STL_HEADER + facets + HEAD;
}

/* A few NULs alone, as after a name, do not make a file binary. */
bool r3d_detect_binary(const char *head, size_t size) {
    size_t zeros = 0, controls = 0;
    for (size_t i = 0; i < size; i++) {
        zeros += head[i] == 0;
        controls +=
            head[i] > 0 && head[i] < ' ' && !r3d_is_blank(head[i]) && !r3d_is_break(head[i]);
    }
    return zeros && (controls || zeros > 2 + size / 16);
}

static bool looks_like_utf16(const opening *h) {
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < h->size; i++)
        zeros[i % 2] += h->text[i] == 0;
    return (zeros[0] == 0 || zeros[1] == 0) && zeros[0] + zeros[1] > h->size / 3;
}

static bool is_named_stl(const r3d_loader *loader) {
    const size_t length = strlen(loader->path);
    return length >= 4 && r3d_text_starts(loader->path + length - 4, ".stl");
}

static r3d_file_format format_of_text(const r3d_loader *loader, const opening *h) {
    const char *start = h->text + strspn(h->text, " \t\r\n");
    if (r3d_text_starts(start, "solid") || r3d_text_starts(start, "facet"))
        return R3D_FORMAT_STL;
    const size_t counts = strspn(start, " \t\r\n0123456789");
    if (r3d_is_digit(*start) && (counts >= strlen("3 1 0 ") || !start[counts]))
        return R3D_FORMAT_MAX_TEXT;
    const bool stl = is_named_stl(loader) && strstr(start, "facet");
    return stl ? R3D_FORMAT_STL : R3D_FORMAT_OBJ;
}

static r3d_reader *refuse(r3d_loader *loader, const char *what) {
    r3d_task_fail(&loader->task, R3D_ERROR_FORMAT, "the file is %s", what);
    return NULL;
}

r3d_reader *r3d_detect(r3d_loader *loader, r3d_input *input) {
    const r3d_file_format wanted = loader->options.format;
    const r3d_input raw = *input;
    const bool may_be_stl = wanted == R3D_FORMAT_AUTO || wanted == R3D_FORMAT_STL;

    opening h;
    if (!read_head(loader, input, &h))
        return NULL;
    if (fits_binary_stl(&h, input->end))
        return may_be_stl ? r3d_read_stl_binary : refuse(loader, "a binary STL model");
    const bool is_stl =
        may_be_stl && (wanted || is_named_stl(loader) || r3d_text_starts(h.text, "solid"));
    if (is_stl && is_nearly_binary_stl(&h, input->end))
        return r3d_read_stl_binary;
    if (!r3d_model_was_read(loader, r3d_input_decode(loader, input)) ||
        !read_head(loader, input, &h))
        return NULL;
    const char *stranger = r3d_describe_file(h.text, h.size);
    if (stranger || h.size == 0)
        return refuse(loader, stranger ? stranger : "empty");
    const bool binary = r3d_detect_binary(h.text, h.size);
    if (binary && looks_like_utf16(&h))
        return refuse(loader, "UTF-16 with no byte order mark; save it as UTF-8");
    if (binary) {
        if (!is_stl || input->owned)
            return refuse(loader, "binary data, and no model that r3d reads");
        *input = raw;
        return r3d_read_stl_binary;
    }
    char last;
    if (!r3d_model_was_read(loader, r3d_input_read(input, input->end - 1, &last, 1)))
        return NULL;
    if (!last && loader->options.scope != R3D_LOAD_FILES)
        return refuse(loader, "cut short: it ends in zero bytes, as an unfinished copy does");
    const r3d_file_format format = wanted ? wanted : format_of_text(loader, &h);
    return format == R3D_FORMAT_OBJ   ? r3d_read_obj
           : format == R3D_FORMAT_STL ? r3d_read_stl_text
                                      : r3d_read_max_text;
}
