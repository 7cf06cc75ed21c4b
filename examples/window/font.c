#include "font.h"

#include "system_font.h"

#include <stb_truetype.h>
#include <stdlib.h>
#include <string.h>

/* A glyph starts at a quarter of a pixel, which keeps the spacing of small text even. */
enum { EM_PIXELS = 13, SUBPIXELS = 4, CACHE_SIZE = 4093 };

typedef struct cached_glyph {
    uint64_t key; /* 0 in an unused place */
    uint8_t *coverage;
    ui_rect box; /* from the pen's place on the baseline */
} cached_glyph;

typedef struct typeface {
    uint8_t *file; /* NULL if there is none */
    stbtt_fontinfo info;
    cached_glyph cache[CACHE_SIZE]; /* a glyph evicts whichever had its place */
} typeface;

static typeface regular, bold;

static bool open_typeface(typeface *face, r3d_error *error) {
    int index;
    face->file = system_font_read(face == &bold, &index, error);
    if (!face->file)
        return false;
    const int offset = stbtt_GetFontOffsetForIndex(face->file, index);
    if (offset >= 0 && stbtt_InitFont(&face->info, face->file, offset))
        return true;
    free(face->file);
    face->file = NULL;
    r3d_error_set(error, R3D_ERROR_UNSUPPORTED, "the system's font is not a TrueType file");
    return false;
}

bool font_open(r3d_error *error) {
    (void)open_typeface(&bold, NULL);
    return open_typeface(&regular, error);
}

static void close_typeface(typeface *face) {
    for (size_t i = 0; i < CACHE_SIZE; i++)
        stbtt_FreeBitmap(face->cache[i].coverage, NULL);
    free(face->file);
    memset(face, 0, sizeof *face);
}

void font_close(void) {
    close_typeface(&regular);
    close_typeface(&bold);
}

/* A typeface at one size. */
typedef struct sized_font {
    typeface *face;
    int em;      /* pixels */
    float scale; /* pixels for one of the font's units */
} sized_font;

static sized_font font_for(const ui_canvas *c, text_style style) {
    typeface *face = style.bold && bold.file ? &bold : &regular;
    const int em = canvas_px(c, EM_PIXELS * style.size);
    return (sized_font){face, em,
                        face->file ? stbtt_ScaleForMappingEmToPixels(&face->info, (float)em) : 0};
}

/* Steps past one character of UTF-8, and never past the end of the text. */
static int next_code_point(const char **text) {
    const int first = (uint8_t) * (*text)++;
    int more = (first >= 0xc0) + (first >= 0xe0) + (first >= 0xf0);
    int code = more ? first & 0x3f >> more : first;
    for (; more && (**text & 0xc0) == 0x80; more--)
        code = code << 6 | (*(*text)++ & 0x3f);
    return code;
}

static float advance(sized_font font, int code) {
    int units = 0;
    if (font.face->file)
        stbtt_GetCodepointHMetrics(&font.face->info, code, &units, NULL);
    return (float)units * font.scale;
}

static const cached_glyph *rasterize(sized_font font, int code, int subpixel) {
    const uint64_t key = (uint64_t)font.em << 32 | (uint32_t)(code * SUBPIXELS + subpixel);
    cached_glyph *glyph = &font.face->cache[key % CACHE_SIZE];
    if (glyph->key != key) {
        ui_rect box;
        stbtt_FreeBitmap(glyph->coverage, NULL);
        uint8_t *coverage = stbtt_GetCodepointBitmapSubpixel(
            &font.face->info, font.scale, font.scale, (float)subpixel / SUBPIXELS, 0, code,
            &box.width, &box.height, &box.x, &box.y);
        *glyph = (cached_glyph){key, coverage, coverage ? box : (ui_rect){0}};
    }
    return glyph;
}

static void draw_line(const ui_canvas *c, text_style style, int x, int y, const char *text,
                      const char *end) {
    const sized_font font = font_for(c, style);
    const int baseline = y + (font.em * 3 + 4) / 8; /* capitals are about 3/4 of an em high */
    float pen = 0;
    while (font.face->file && text < end) {
        const int code = next_code_point(&text), start = (int)lroundf(pen * SUBPIXELS);
        const cached_glyph *glyph = rasterize(font, code, start % SUBPIXELS);
        ui_rect box = glyph->box;
        box.x += x + start / SUBPIXELS;
        box.y += baseline;
        canvas_fill_mask(c, box, glyph->coverage, style.color);
        pen += advance(font, code);
    }
}

int font_width(const ui_canvas *c, text_style style, const char *text) {
    const sized_font font = font_for(c, style);
    float width = 0;
    while (*text)
        width += advance(font, next_code_point(&text));
    return (int)lroundf(width);
}

void font_draw(const ui_canvas *c, text_style style, int x, int y, const char *text) {
    draw_line(c, style, x, y, text, text + strlen(text));
}

void font_draw_centered(const ui_canvas *c, text_style style, ui_rect area, const char *text) {
    const int spare = area.width - font_width(c, style, text);
    font_draw(c, style, area.x + spare / 2, area.y + area.height / 2, text);
}

/* After the words that fit, or within the first if that is too long. */
static const char *line_end(sized_font font, const char *start, float room) {
    const char *text = start, *after_space = NULL;
    while (*text) {
        const char *character = text;
        room -= advance(font, next_code_point(&text));
        after_space = *character == ' ' ? text : after_space;
        if (room < 0 && character > start)
            return after_space ? after_space : character;
    }
    return text;
}

int font_wrap(const ui_canvas *c, text_style style, ui_rect area, const char *text, bool draw) {
    const int line = canvas_px(c, 20 * style.size);
    int height = 0;
    for (; *text; height += line) {
        const char *end = line_end(font_for(c, style), text, (float)area.width);
        if (draw)
            draw_line(c, style, area.x, area.y + height + line / 2, text, end);
        text = end;
    }
    return height;
}
