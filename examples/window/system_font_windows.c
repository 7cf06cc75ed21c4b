#include "system_font.h"

#include <stdlib.h>
#include <windows.h>

const char system_font_missing[] = "no TrueType font was found";

/* A member of a collection has offsets from the start of the whole file, which is the table
 * "ttcf". */
static uint8_t *read_selected_font(HDC dc) {
    const DWORD collection = 0x66637474;
    const DWORD table = GetFontData(dc, collection, 0, NULL, 0) == GDI_ERROR ? 0 : collection;
    const DWORD size = GetFontData(dc, table, 0, NULL, 0);
    uint8_t *bytes = size && size != GDI_ERROR ? malloc(size) : NULL;
    if (bytes && GetFontData(dc, table, 0, bytes, size) == size)
        return bytes;
    free(bytes);
    return NULL;
}

const uint8_t *system_font_read(bool bold, int *index) {
    NONCLIENTMETRICSW metrics = {.cbSize = sizeof metrics};
    SystemParametersInfoW(SPI_GETNONCLIENTMETRICS, sizeof metrics, &metrics, 0);
    metrics.lfMessageFont.lfWeight = bold ? FW_BOLD : FW_NORMAL;
    metrics.lfMessageFont.lfOutPrecision = OUT_TT_ONLY_PRECIS;
    HFONT font = CreateFontIndirectW(&metrics.lfMessageFont);
    HDC dc = CreateCompatibleDC(NULL);
    uint8_t *bytes = font && dc && SelectObject(dc, font) ? read_selected_font(dc) : NULL;
    DeleteDC(dc);
    DeleteObject(font);
    (void)index; /* GDI does not tell which, and a collection's members look much alike */
    return bytes;
}
