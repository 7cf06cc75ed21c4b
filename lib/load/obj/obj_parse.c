/* One chunk of an OBJ file: every statement, in every spelling. */
#include "base/text.h"
#include "load/obj/obj_store.h"

#include <stdio.h>

typedef struct corner {
    uint32_t indices[R3D_OBJ_ATTRIBUTES];
} corner;

static bool add_primitive(r3d_obj_parser *p, uint32_t kind, const corner *corners, uint8_t flags) {
    r3d_obj_list *list = &p->piece->lists[kind - 1];
    if (list->count == list->capacity && !r3d_obj_widen_list(p, list, kind))
        return false;
    const size_t index = list->count++;
    for (size_t a = 0; a < R3D_OBJ_ATTRIBUTES; a++)
        for (size_t k = 0; k < kind; k++)
            list->indices[a][kind * index + k] = corners[k].indices[a];
    list->lines[index] = (uint32_t)p->line;
    list->flags[index] = flags;
    return true;
}

/* Takes corner `index` of an element from the last of `window`, and makes room for the next. */
static bool add_corner(r3d_obj_parser *p, uint32_t kind, corner window[3], size_t index) {
    if (index + 1 >= kind &&
        !add_primitive(p, kind, window + 3 - kind, r3d_fan_flags(index + 1 - kind, 0)))
        return false;
    window[kind == R3D_TRIANGLES && index == 0 ? 0 : 1] = window[2];
    return true;
}

static void close_polygon(r3d_obj_parser *p) {
    const r3d_obj_list *list = &p->piece->lists[2];
    list->flags[list->count - 1] |= R3D_CLOSES_POLYGON;
}

static bool refuse(r3d_obj_parser *p, const char *format, r3d_word word) {
    p->piece->error_line = p->line;
    r3d_error_set(&p->piece->error, R3D_ERROR_FORMAT, "%s%s%.*s%s", format, word.length ? " '" : "",
                  R3D_SHOW(word), word.length ? "'" : "");
    return false;
}

static const r3d_word NO_WORD = {"", 0};

/* Whether the line that was just read stops at the end of the file, with no line break. */
static bool is_cut_off(const r3d_obj_parser *p) {
    return p->chunk->added_break && p->scanner.at + 1 == p->chunk->end;
}

static bool read_vertex(r3d_obj_parser *p, uint32_t attribute) {
    double numbers[R3D_OBJ_MOST_NUMBERS] = {0};
    const uint32_t count = r3d_scan_numbers(&p->scanner, numbers, R3D_OBJ_MOST_NUMBERS);
    const uint32_t needed = attribute == R3D_OBJ_UV ? 2 : 3;
    bool finite = true;
    for (uint32_t i = 0; i < needed; i++) {
        numbers[i] = fabs(numbers[i]) <= R3D_LARGEST_COORDINATE ? numbers[i] : (double)NAN;
        finite &= !isnan(numbers[i]);
    }
    const char last = p->scanner.at[-1];
    if (is_cut_off(p) && (count < needed || (!finite && strchr("+-eE", last))))
        return refuse(p, "the file is cut short in the middle of a vertex", NO_WORD);
    if (attribute == R3D_OBJ_POSITION && count < needed)
        return refuse(p, "a vertex needs three numbers, with blanks between them", NO_WORD);
    if (attribute == R3D_OBJ_POSITION && !finite)
        r3d_obj_note(p, R3D_OBJ_NAN);
    else if (!finite || count < (attribute == R3D_OBJ_UV ? 1 : 3))
        r3d_obj_note(p, R3D_OBJ_BAD_ATTRIBUTE);
    if (attribute == R3D_OBJ_NORMAL && count < needed)
        numbers[0] = numbers[1] = 0;
    if (p->scanner.saw_comma)
        r3d_obj_note(p, R3D_OBJ_COMMA);
    p->scanner.saw_comma = false;
    return r3d_obj_add_vertex(p, attribute, numbers, count);
}

/* Returns what follows the index, which is `at` if there is none. An index of 0 gives R3D_NONE, and
 * one that no file could reach gives R3D_MOST_VERTICES. */
static const char *read_index(r3d_obj_parser *p, const char *at, uint32_t attribute,
                              uint32_t *index) {
    const char *first = at + (*at == '-' || *at == '+'), *end = first;
    uint64_t value = 0;
    for (; r3d_is_digit(*end); end++)
        value = value <= R3D_MOST_VERTICES ? value * 10 + (uint64_t)(*end - '0') : value;
    *index = value > R3D_MOST_VERTICES ? R3D_MOST_VERTICES : (uint32_t)value - 1;
    if (*at == '-' && value && value <= R3D_MOST_VERTICES) {
        *index = R3D_OBJ_RELATIVE + p->piece->counts[attribute] - (uint32_t)value;
        p->piece->has_relative = true;
    }
    if (end > first && value == 0 && attribute != R3D_OBJ_POSITION)
        r3d_obj_note(p, R3D_OBJ_NO_ATTRIBUTE);
    return end > first ? end : at;
}

/* `form` gets a bit for each slash and each index, to tell a whole corner from a part of one. */
static bool read_corner(r3d_obj_parser *p, r3d_word word, corner *c, uint32_t *form) {
    const char *at = word.text;
    *c = (corner){{R3D_NONE, R3D_NONE, R3D_NONE}};
    *form = 0;
    for (uint32_t a = 0; a < R3D_OBJ_ATTRIBUTES && (a == 0 || *at == '/'); a++) {
        const char *start = at + (a > 0);
        at = read_index(p, start, a, &c->indices[a]);
        *form |= (at > start ? 3u : 1u) << 2 * a;
    }
    if (at != word.text + word.length || !(*form & 2))
        return refuse(p, is_cut_off(p) ? "the file is cut short at" : "there is no index in", word);
    return c->indices[R3D_OBJ_POSITION] != R3D_NONE ||
           refuse(p, "vertex indices start at 1, but one is", word);
}

static bool read_element(r3d_obj_parser *p, uint32_t kind) {
    corner window[3] = {0};
    size_t count = 0;
    uint32_t form = 0, first_form = 0;
    for (r3d_word word; (word = r3d_scan_word(&p->scanner)).length; count++) {
        if (!read_corner(p, word, &window[2], &form) || !add_corner(p, kind, window, count))
            return false;
        first_form = count ? first_form : form;
    }
    if (is_cut_off(p) && (count < kind || form != first_form))
        return refuse(p, "the file is cut short in the middle of an element", NO_WORD);
    if (count < kind)
        r3d_obj_note(p, R3D_OBJ_FEW_CORNERS);
    else if (kind == R3D_TRIANGLES)
        close_polygon(p);
    return true;
}

static bool read_statement(r3d_obj_parser *p, r3d_obj_verb verb) {
    r3d_obj_piece *piece = p->piece;
    const r3d_word text =
        verb == R3D_OBJ_SMOOTHING ? r3d_scan_word(&p->scanner) : r3d_scan_rest(&p->scanner);
    if (!r3d_obj_reserve(p, &piece->statements, piece->statement_count + 1,
                         sizeof *piece->statements) ||
        !r3d_obj_reserve(p, &piece->strings, piece->string_size + text.length + 1, 1))
        return false;
    piece->statements[piece->statement_count++] =
        (r3d_obj_statement){verb,
                            {piece->lists[0].count, piece->lists[1].count, piece->lists[2].count},
                            p->line,
                            piece->string_size};
    for (size_t i = 0; i < text.length; i++)
        piece->strings[piece->string_size++] = text.text[i] == R3D_JOINT ? ' ' : text.text[i];
    piece->strings[piece->string_size++] = 0;
    return true;
}

/* ZBrush writes eight hexadecimal digits for each vertex: a mask, red, green and blue. */
static bool read_paint(r3d_obj_parser *p) {
    r3d_obj_piece *piece = p->piece;
    p->scanner.at += strlen("#MRGB");
    const r3d_word word = r3d_scan_word(&p->scanner);
    if (word.length % 8 || strspn(word.text, "0123456789abcdefABCDEF") != word.length)
        return true;
    if (!r3d_obj_reserve(p, &piece->paint, piece->paint_count + word.length / 8,
                         sizeof *piece->paint))
        return false;
    for (const char *at = word.text; at < word.text + word.length;) {
        uint32_t color = 0;
        for (uint32_t i = 0; i < 8; i++, at++)
            color =
                color << 4 | (uint32_t)(*at <= '9' ? *at - '0' : r3d_text_lower(*at) - 'a' + 10);
        piece->paint[piece->paint_count++] = color;
    }
    return true;
}

static bool read_other(r3d_obj_parser *p, r3d_word keyword) {
    if (r3d_word_is_among(keyword, "cstype deg bmat step curv curv2 surf parm trim hole scrv sp "
                                   "end con")) {
        r3d_obj_note(p, R3D_OBJ_FREE_FORM);
        return true;
    }
    if (r3d_word_is_among(keyword, R3D_OBJ_FILE_KEYWORDS))
        return read_statement(p, R3D_OBJ_OTHER_FILE);
    /* ZBrush ends a file with a NUL, which is in the middle once another is joined to it. */
    if (r3d_word_is_among(keyword, "vp mg lod bevel c_interp d_interp usemap ctech stech") ||
        (keyword.length == 1 && !*keyword.text))
        return true;
    if (memchr(keyword.text, 0, keyword.length))
        return refuse(p, "the file holds binary data", NO_WORD);
    if (is_cut_off(p) && keyword.length < 6 &&
        (memcmp(keyword.text, "usemtl", keyword.length) == 0 ||
         memcmp(keyword.text, "mtllib", keyword.length) == 0))
        return refuse(p, "the file is cut short at", keyword);
    if (!p->piece->defects[R3D_OBJ_UNKNOWN])
        (void)snprintf(p->piece->unknown, sizeof p->piece->unknown, "%.*s", R3D_SHOW(keyword));
    r3d_obj_note(p, R3D_OBJ_UNKNOWN);
    return true;
}

static bool read_line(r3d_obj_parser *p) {
    static const char *const vertices[] = {"v", "vt", "vn"}, *const elements[] = {"p", "l", "f"};
    static const char *const verbs[] = {"o", "g", "s", "usemtl", "mtllib"};
    const r3d_word keyword = r3d_scan_word(&p->scanner);
    if (!keyword.length)
        return memcmp(keyword.text, "#MRGB", 5) != 0 || read_paint(p);
    for (uint32_t i = 0; i < 3; i++) {
        if (r3d_word_is(keyword, vertices[i]))
            return read_vertex(p, i);
        if (r3d_word_is(keyword, elements[i]))
            return read_element(p, i + 1);
    }
    for (uint32_t i = 0; i <= R3D_OBJ_LIBRARY; i++)
        if (r3d_word_is(keyword, verbs[i]))
            return read_statement(p, (r3d_obj_verb)i);
    return r3d_word_is(keyword, "fo") ? read_element(p, R3D_TRIANGLES) : read_other(p, keyword);
}

void r3d_obj_parse(r3d_obj_piece *piece, const r3d_chunk *chunk, r3d_heap *heap) {
    r3d_obj_parser p = {.piece = piece, .chunk = chunk, .heap = heap, .line = 1};
    r3d_obj_empty(piece);
    for (const char *at = chunk->start; (at = r3d_obj_read_quickly(&p, at)) < chunk->end;) {
        p.scanner = (r3d_scanner){.at = at, .line = p.line};
        if (piece->error.code || !read_line(&p))
            return;
        r3d_scan_next_line(&p.scanner);
        at = p.scanner.at;
        p.line = p.scanner.line;
    }
    piece->line_count = p.line - 1;
    if (!piece->has_relative)
        r3d_obj_summarize(piece);
}
