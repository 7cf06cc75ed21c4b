/* Counts what is asked of Windows, and makes calls fail. GDI and files are watched through the
 * linker's --wrap, and Direct2D by patching its vtables. */
#ifndef TESTS_WINDOWS_SPY_H
#define TESTS_WINDOWS_SPY_H

#include <stdbool.h>
#include <windows.h>

typedef struct spy_log {
    int gdi_created, gdi_alive; /* bitmaps, pens and DCs */
    int polygons, gradients, polylines, transfers;
    int factories, brushes, bitmaps, geometry_fills, bitmap_draws, end_draws;
    int unsafe_fills; /* anti-aliased or not in DIPs at 96 DPI, which Wine would not show */

    /* Set these. */
    bool fail_dib;
    UINT32 largest_bitmap; /* pixels a side, and also of an HWND target; 0 is Wine's own */
    int failing_end_draws; /* the next so many draw as usual, clear the target and return: */
    HRESULT end_draw_result;
    DWORD replace_error;   /* ReplaceFile fails with it, and leaves what Microsoft says it does */
    int failing_moves;     /* the next so many calls of MoveFileEx */
    UINT exit_after_write; /* the process ends with this status, as by Ctrl+C */
} spy_log;

extern spy_log spy;

/* Zeroes the log, and forgets the factories so far. */
void spy_start(void);
/* The references to the factories made since then. Each object holds one on its factory, so this
 * is 0 only when all are gone. */
int spy_com_references(void);

#endif
