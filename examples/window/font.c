#include "font.h"

#include "system_font.h"

#include <stb_truetype.h>
#include <stdio.h>
#include <string.h>

/* A glyph starts at a quarter of a pixel, which keeps the spacing of small text even. */
enum { EM_PIXELS = 13, SUBPIXELS = 4 };

typedef struct typeface {
    const uint8_t *file;
    bool usable;
    stbtt_fontinfo info;
} typeface;

static typeface regular, bold;

/* Returns NULL, or why it cannot be used. */
static const char *open_typeface(typeface *face) {
    int index = 0;
    face->file = system_font_read(face == &bold, &index);
    if (!face->file)
        return system_font_missing;
    const int offset = stbtt_GetFontOffsetForIndex(face->file, index);
    face->usable = offset >= 0 && stbtt_InitFont(&face->info, face->file, offset);
    return face->usable ? NULL : "the system's font is not a TrueType file";
}

void font_open(const char *program) {
    (void)open_typeface(&bold);
    const char *failure = open_typeface(&regular);
    if (failure)
        fprintf(stderr, "%s: warning: the window has no text: %s\n", program, failure);
}

/* A typeface at one size. */
typedef struct sized_font {
    const stbtt_fontinfo *info; /* NULL if there is no font */
    int em;                     /* pixels */
    float scale;                /* pixels for one of the font's units */
} sized_font;

static sized_font font_for(const ui_canvas *c, text_style style) {
    const typeface *face = style.bold && bold.usable ? &bold : &regular;
    const int em = canvas_px(c, EM_PIXELS * style.size);
    if (!face->usable)
        return (sized_font){0};
    return (sized_font){&face->info, em, stbtt_ScaleForMappingEmToPixels(&face->info, (float)em)};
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
    if (font.info)
        stbtt_GetCodepointHMetrics(font.info, code, &units, NULL);
    return (float)units * font.scale;
}

/* A glyph takes about a microsecond to rasterize, so none is kept. */
static void draw_line(const ui_canvas *c, text_style style, int x, int y, const char *text,
                      const char *end) {
    const sized_font font = font_for(c, style);
    const int baseline = y + (font.em * 3 + 4) / 8; /* capitals are about 3/4 of an em high */
    float pen = 0;
    while (font.info && text < end) {
        const int code = next_code_point(&text), start = (int)lroundf(pen * SUBPIXELS);
        ui_rect box;
        uint8_t *coverage = stbtt_GetCodepointBitmapSubpixel(
            font.info, font.scale, font.scale, (float)(start % SUBPIXELS) / SUBPIXELS, 0, code,
            &box.width, &box.height, &box.x, &box.y);
        box.x += x + start / SUBPIXELS;
        box.y += baseline;
        if (coverage)
            canvas_fill_mask(c, box, coverage, style.color);
        stbtt_FreeBitmap(coverage, NULL);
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

label_text font_shortened(const ui_canvas *c, text_style style, const char *text, int width) {
    label_text label;
    snprintf(label.text, sizeof label.text, "%s", text);
    for (size_t end = strlen(label.text); end > 3 && font_width(c, style, label.text) > width;
         end--)
        if ((label.text[end - 4] & 0xC0) != 0x80)
            memcpy(label.text + end - 4, "...", 4);
    return label;
}
