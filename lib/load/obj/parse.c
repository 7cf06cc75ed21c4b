/* The functions that nearly all of a large file passes through are inline. Each reads the usual
 * spelling of its part, and leaves what is left of any other to a function beside it. */
#include "load/obj/parse.h"

#include <stdio.h>

typedef struct obj_parser {
    r3d_scanner scanner;
    uint64_t line; /* where the statement starts */
    r3d_obj_block *block;
    const r3d_text_block *text;
    r3d_heap *heap;
} obj_parser;

static const r3d_word NO_WORD = {"", 0};

static bool refuse(obj_parser *p, const char *message, r3d_word word) {
    p->block->error_line = p->line;
    (void)snprintf(p->block->error, sizeof p->block->error, "%s%s%.*s%s", message,
                   word.length ? " '" : "", R3D_WORD_ARGS(word), word.length ? "'" : "");
    return false;
}

static void warn(obj_parser *p, r3d_obj_warning warning) {
    r3d_obj_keep_first_line(&p->block->warning_lines[warning], p->line);
}

static bool is_cut_off(const obj_parser *p) { return r3d_is_cut_off(p->text, p->scanner.at); }

/* No count in a block reaches R3D_MOST_VERTICES, so none can wrap. */
static bool reserve(obj_parser *p, void *array, size_t count, size_t size) {
    if (count < R3D_MOST_VERTICES && r3d_array_reserve(p->heap, array, count, size))
        return true;
    p->block->failure = r3d_no_memory;
    return false;
}

/* ---- Vertices ---- */

static bool grow_vertices(obj_parser *p, uint32_t attribute) {
    r3d_obj_block *block = p->block;
    const uint32_t count = block->capacities[attribute] = 2 * block->capacities[attribute] + 64;
    return reserve(p, &block->vertices[attribute], count, r3d_vertex_size(attribute));
}

/* To the last position. */
static bool add_color(obj_parser *p, const double *rgb) {
    r3d_obj_block *block = p->block;
    const size_t count = block->counts[R3D_POSITIONS];
    while (block->capacities[R3D_COLORS] < count)
        if (!grow_vertices(p, R3D_COLORS))
            return false;
    float *colors = block->vertices[R3D_COLORS];
    for (size_t i = 3 * (size_t)block->counts[R3D_COLORS]; i < 3 * count - 3; i++)
        colors[i] = NAN;
    for (size_t k = 0; k < 3; k++)
        colors[3 * count - 3 + k] = r3d_to_float(rgb[k]);
    block->counts[R3D_COLORS] = (uint32_t)count;
    if (rgb[0] < -0.01 || rgb[1] < -0.01 || rgb[2] < -0.01)
        warn(p, R3D_OBJ_NOT_COLORS);
    return true;
}

/* For a vertex that may lack a number, or have one that is out of range. */
static bool repair_vertex(obj_parser *p, uint32_t attribute, double *numbers, size_t count) {
    const uint32_t needed = attribute == R3D_UVS ? 2 : 3;
    bool finite = true;
    for (uint32_t i = 0; i < needed; i++) {
        numbers[i] = i >= count                                   ? 0
                     : fabs(numbers[i]) <= R3D_LARGEST_COORDINATE ? numbers[i]
                                                                  : (double)NAN;
        finite &= !isnan(numbers[i]);
    }
    if (is_cut_off(p) && (count < needed || (!finite && strchr("+-eE", p->scanner.at[-1]))))
        return refuse(p, "the file is cut short in the middle of a vertex", NO_WORD);
    if (attribute == R3D_POSITIONS && count < needed)
        return refuse(p, "a vertex needs three numbers, with blanks between them", NO_WORD);
    if (attribute == R3D_POSITIONS && !finite)
        warn(p, R3D_OBJ_NAN);
    else if (!finite || count < (attribute == R3D_UVS ? 1 : 3))
        warn(p, R3D_OBJ_BAD_ATTRIBUTE);
    if (attribute == R3D_NORMALS && count < needed)
        numbers[0] = numbers[1] = 0;
    if (p->scanner.saw_comma)
        warn(p, R3D_OBJ_COMMA);
    p->scanner.saw_comma = p->scanner.saw_rare_form = false;
    return true;
}

static inline bool read_vertex(obj_parser *p, uint32_t attribute) {
    enum { MOST_NUMBERS = 8 };
    r3d_obj_block *block = p->block;
    double numbers[MOST_NUMBERS];
    size_t count = 0;
    while (count < MOST_NUMBERS && r3d_has_word(&p->scanner))
        numbers[count++] = r3d_scan_number(&p->scanner);
    const size_t needed = attribute == R3D_UVS ? 2 : 3;
    const bool is_usual = count >= needed && !p->scanner.saw_rare_form;
    if ((!is_usual && !repair_vertex(p, attribute, numbers, count)) ||
        (block->counts[attribute] == block->capacities[attribute] && !grow_vertices(p, attribute)))
        return false;
    const size_t index = block->counts[attribute]++;
    if (attribute == R3D_POSITIONS) {
        ((r3d_vec3 *)block->vertices[attribute])[index] =
            r3d_vec3_make(numbers[0], numbers[1], numbers[2]);
        return count < 6 || add_color(p, numbers + 3);
    }
    float *out = (float *)block->vertices[attribute] + needed * index;
    out[0] = (float)numbers[0];
    out[1] = (float)numbers[1];
    if (attribute == R3D_NORMALS)
        out[2] = (float)numbers[2];
    return true;
}

/* ---- Elements ---- */

static const char *skip_sign(const char *at) { return at + (*at == '-' || *at == '+'); }

/* Returns what follows it, which is `at` if there is none. None and 0 give R3D_NONE, and one that
 * no file could reach gives R3D_MOST_VERTICES. */
static const char *read_any_index(obj_parser *p, const char *at, uint32_t attribute,
                                  uint32_t *index) {
    const char *first = skip_sign(at), *significant = first;
    while (*significant == '0')
        significant++;
    uint64_t value = 0;
    const char *end = r3d_read_many_digits(significant, &value);
    const bool is_too_large = end - significant > 10 || value > R3D_MOST_VERTICES;
    *index = is_too_large ? R3D_MOST_VERTICES : (uint32_t)value - 1;
    if (*at == '-' && value && !is_too_large) {
        *index = R3D_OBJ_RELATIVE + p->block->counts[attribute] - (uint32_t)value;
        p->block->has_relative = true;
    }
    if (end > first && end == significant && attribute != R3D_POSITIONS)
        warn(p, R3D_OBJ_NO_ATTRIBUTE);
    return end > first ? end : at;
}

/* A uv's or a normal's index. It often repeats the position's, which has `length` digits, and that
 * is quicker to see than to read. Returns what follows it. */
INLINE const char *read_other_index(obj_parser *p, const char *at, size_t length, uint32_t position,
                                    uint32_t attribute, uint32_t *index) {
    if (!((r3d_little_endian_64(at) ^ r3d_little_endian_64(p->scanner.at)) << (64 - 8 * length)) &&
        !r3d_is_digit(at[length])) {
        *index = position;
        return at + length;
    }
    uint64_t value = 0;
    const char *end = r3d_read_many_digits(at, &value);
    *index = (uint32_t)value - 1;
    return end - at < 10 && value ? end : read_any_index(p, at, attribute, index);
}

/* In any spelling, or wrong. */
static bool read_any_corner(obj_parser *p, uint32_t *const *indices, size_t slot) {
    const char *at = read_any_index(p, p->scanner.at, R3D_POSITIONS, &indices[R3D_POSITIONS][slot]);
    for (uint32_t a = R3D_UVS; a < R3D_INDEXED_ARRAYS; a++) {
        indices[a][slot] = R3D_NONE;
        if (*at == '/' && *++at != '/')
            at = read_any_index(p, at, a, &indices[a][slot]);
    }
    const bool has_position = indices[R3D_POSITIONS][slot] != R3D_NONE;
    if (has_position && r3d_is_space[(uint8_t)*at]) {
        p->scanner.at = at;
        return true;
    }
    const r3d_word word = r3d_scan_word(&p->scanner);
    if (at != word.text + word.length || !r3d_is_digit(*skip_sign(word.text)))
        return refuse(p, is_cut_off(p) ? "the file is cut short at" : "there is no index in", word);
    return has_position || refuse(p, "vertex indices start at 1, but one is", word);
}

INLINE bool read_corner(obj_parser *p, uint32_t *const *indices, size_t slot) {
    uint64_t value = 0;
    const char *at = r3d_read_many_digits(p->scanner.at, &value);
    const size_t length = (size_t)(at - p->scanner.at);
    if (length > 8 || !value)
        return read_any_corner(p, indices, slot);
    const uint32_t position = indices[R3D_POSITIONS][slot] = (uint32_t)value - 1;
    uint32_t *uv = indices[R3D_UVS] + slot, *normal = indices[R3D_NORMALS] + slot;
    *uv = *normal = R3D_NONE;
    if (*at == '/') {
        if (*++at != '/')
            at = read_other_index(p, at, length, position, R3D_UVS, uv);
        if (*at == '/')
            at = read_other_index(p, at + 1, length, position, R3D_NORMALS, normal);
    }
    if (!r3d_is_space[(uint8_t)*at])
        return read_any_corner(p, indices, slot);
    p->scanner.at = at;
    return true;
}

/* A bit for each slash and each index, to tell a whole corner from a part of one. */
static uint32_t form_of(const char *corner) {
    uint32_t form = 0;
    do {
        const size_t length = strspn(corner, "+-0123456789");
        form = form << 2 | (length ? 3 : 1);
        corner += length;
    } while (*corner++ == '/');
    return form;
}

static bool grow_list(obj_parser *p, r3d_obj_list *list, uint32_t kind) {
    const uint32_t count = list->capacity = 2 * list->capacity + 64;
    bool done =
        reserve(p, &list->flags, count, 1) && reserve(p, &list->lines, count, sizeof *list->lines);
    for (uint32_t a = 0; done && a < R3D_INDEXED_ARRAYS; a++)
        done = reserve(p, &list->indices[a], count, kind * sizeof(uint32_t));
    return done;
}

static inline bool add_primitive(obj_parser *p, r3d_obj_list *list, uint32_t kind, uint8_t flags) {
    if (list->count == list->capacity && !grow_list(p, list, kind))
        return false;
    const size_t index = list->count++;
    list->lines[index] = (uint32_t)p->line;
    list->flags[index] = flags;
    return true;
}

/* Adds to a strip of lines or a fan of triangles, all but the last corner. */
static inline bool continue_element(obj_parser *p, r3d_obj_list *list, uint32_t kind) {
    const size_t slot = (size_t)kind * list->count;
    list->flags[list->count - 1] &= (uint8_t)~R3D_CLOSES_POLYGON;
    if (!add_primitive(p, list, kind, r3d_fan_flags(1, 2)))
        return false;
    for (uint32_t a = 0; kind > 1 && a < R3D_INDEXED_ARRAYS; a++) {
        uint32_t *next = list->indices[a] + slot;
        next[0] = *(next - kind);
        next[kind - 2] = next[-1];
    }
    return true;
}

/* `start` is just after the keyword, and `last` at the last corner. */
static bool finish_element(obj_parser *p, const char *start, const char *last, bool is_whole) {
    r3d_scanner first = {.at = start};
    r3d_skip_blanks(&first);
    if (is_cut_off(p) && (!is_whole || form_of(first.at) != form_of(last)))
        return refuse(p, "the file is cut short in the middle of an element", NO_WORD);
    if (!is_whole)
        warn(p, R3D_OBJ_FEW_CORNERS);
    return true;
}

/* Its primitives have `kind` corners each. */
INLINE bool read_element(obj_parser *p, uint32_t kind) {
    r3d_obj_list *list = &p->block->lists[kind - 1];
    const char *start = p->scanner.at, *last = start;
    size_t slot = (size_t)kind * list->count, end = slot + kind;
    if (!add_primitive(p, list, kind, R3D_ALL_EDGES))
        return false;
    for (; r3d_has_word(&p->scanner); slot++) {
        if (slot == end) {
            if (!continue_element(p, list, kind))
                return false;
            end += kind;
            slot = end - 1;
        }
        last = p->scanner.at;
        if (!read_corner(p, list->indices, slot))
            return false;
    }
    if (slot == end && !p->text->added_break)
        return true;
    list->count -= slot < end;
    return finish_element(p, start, last, slot == end);
}

/* ---- Other lines ---- */

static bool add_statement(obj_parser *p, r3d_obj_keyword keyword, r3d_word text) {
    r3d_obj_block *block = p->block;
    if (!reserve(p, &block->statements, block->statement_count + 1, sizeof *block->statements) ||
        !reserve(p, &block->strings, block->string_size + text.length + 1, 1))
        return false;
    block->statements[block->statement_count++] =
        (r3d_obj_statement){keyword,
                            {block->lists[0].count, block->lists[1].count, block->lists[2].count},
                            p->line,
                            block->string_size};
    char *copy = block->strings + block->string_size;
    for (size_t i = 0; i < text.length; i++)
        copy[i] = text.text[i] == R3D_CONTINUATION ? ' ' : text.text[i];
    copy[text.length] = 0;
    block->string_size += text.length + 1;
    return true;
}

/* ZBrush writes eight hexadecimal digits for each vertex. */
static bool read_mrgb(obj_parser *p) {
    p->scanner.at += strlen("#MRGB");
    const r3d_word word = r3d_scan_word(&p->scanner);
    return word.length % 8 || strspn(word.text, "0123456789abcdefABCDEF") != word.length ||
           add_statement(p, R3D_OBJ_MRGB, word);
}

static bool read_unknown(obj_parser *p, r3d_word word) {
    if (!word.length)
        return memcmp(word.text, "#MRGB", 5) != 0 || read_mrgb(p);
    /* ZBrush ends a file with a NUL, which is in the middle once another is joined to it. */
    if (memchr(word.text, 0, word.length))
        return word.length == 1 || refuse(p, "the file holds binary data", NO_WORD);
    if (is_cut_off(p) && word.length < 6 &&
        (memcmp(word.text, "usemtl", word.length) == 0 ||
         memcmp(word.text, "mtllib", word.length) == 0))
        return refuse(p, "the file is cut short at", word);
    if (!p->block->warning_lines[R3D_OBJ_UNKNOWN])
        (void)snprintf(p->block->unknown, sizeof p->block->unknown, "%.*s", R3D_WORD_ARGS(word));
    warn(p, R3D_OBJ_UNKNOWN);
    return true;
}

/* R3D_OBJ_KEYWORDS if it is none. */
static r3d_obj_keyword keyword_of(r3d_word word) {
    // clang-format off
    static const char *const spellings[R3D_OBJ_KEYWORDS] = {
        "v", "vt", "vn", "p", "l", "f fo", "o", "g", "s", "", "usemtl", "mtllib",
        "maplib shadow_obj trace_obj",
        "cstype deg bmat step curv curv2 surf parm trim hole scrv sp end con",
        "vp mg lod bevel c_interp d_interp usemap ctech stech"};
    // clang-format on
    uint32_t i = word.length ? 0 : R3D_OBJ_KEYWORDS;
    while (i < R3D_OBJ_KEYWORDS && !r3d_word_is_any(word, spellings[i]))
        i++;
    return (r3d_obj_keyword)i;
}

static bool read_other(obj_parser *p, r3d_obj_keyword keyword, const char *start) {
    if (keyword <= R3D_OBJ_F)
        return read_element(p, R3D_POINTS + keyword - R3D_OBJ_P);
    if (keyword <= R3D_OBJ_OTHER_FILE)
        return add_statement(p, keyword,
                             keyword == R3D_OBJ_SMOOTHING ? r3d_scan_word(&p->scanner)
                                                          : r3d_scan_rest(&p->scanner));
    if (keyword == R3D_OBJ_CURVE)
        warn(p, R3D_OBJ_FREE_FORM);
    return keyword < R3D_OBJ_KEYWORDS ||
           read_unknown(p, r3d_scan_word(&(r3d_scanner){.at = start}));
}

static inline bool skip_keyword(obj_parser *p, const char *keyword, size_t length) {
    const bool matches =
        memcmp(p->scanner.at, keyword, length) == 0 && p->scanner.at[length] == ' ';
    if (matches)
        p->scanner.at += length;
    return matches;
}

/* The commonest keywords are known on sight, and a face is read with its kind folded in. */
static inline bool read_line(obj_parser *p) {
    const char *start = p->scanner.at;
    if (skip_keyword(p, "f", 1))
        return read_element(p, R3D_TRIANGLES);
    const r3d_obj_keyword keyword = skip_keyword(p, "v", 1)    ? R3D_OBJ_V
                                    : skip_keyword(p, "vn", 2) ? R3D_OBJ_VN
                                    : skip_keyword(p, "vt", 2)
                                        ? R3D_OBJ_VT
                                        : keyword_of(r3d_scan_word(&p->scanner));
    return keyword <= R3D_OBJ_VN ? read_vertex(p, keyword) : read_other(p, keyword, start);
}

static void read_lines(obj_parser *p) {
    const char *const end = p->text->end;
    for (p->line = p->scanner.line = 1; p->scanner.at < end; p->line = p->scanner.line) {
        if (!read_line(p))
            return;
        r3d_scan_next_line(&p->scanner);
    }
    p->block->line_count = p->line - 1;
    if (!p->block->has_relative)
        r3d_obj_summarize(p->block);
}

/* Each keyword that names a file or a material has one of these letters and no number has, so
 * memchr passes over nearly all of a file. */
static void read_names(obj_parser *p) {
    const char *const start = p->text->start, *const end = p->text->end;
    for (const char *letter = "mM_"; *letter; letter++) {
        r3d_scanner scanner = {.at = start};
        while ((scanner.at = memchr(scanner.at, *letter, (size_t)(end - scanner.at)))) {
            while (scanner.at > start && !r3d_is_break(scanner.at[-1]))
                scanner.at--;
            const r3d_obj_keyword keyword = keyword_of(r3d_scan_word(&scanner));
            const r3d_word name = r3d_scan_rest(&scanner);
            if (keyword >= R3D_OBJ_MATERIAL && keyword <= R3D_OBJ_OTHER_FILE &&
                !add_statement(p, keyword, name))
                return;
        }
    }
}

void r3d_obj_parse(r3d_obj_block *block, const r3d_text_block *text, r3d_heap *heap,
                   bool names_only) {
    obj_parser p = {.scanner.at = text->start, .block = block, .text = text, .heap = heap};
    if (names_only)
        read_names(&p);
    else
        read_lines(&p);
}
