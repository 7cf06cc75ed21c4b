#include "dib.h"

#include "image/rows.h"

r3d_status r3d_win32_error(r3d_error *error, const char *what) {
    return r3d_error_set(error, R3D_ERROR_BACKEND, "%s (Windows error %lu)", what, GetLastError());
}

static BITMAPINFO top_down(uint32_t width, uint32_t height) {
    return (BITMAPINFO){.bmiHeader = {.biSize = sizeof(BITMAPINFOHEADER),
                                      .biWidth = (LONG)width,
                                      .biHeight = -(LONG)height,
                                      .biPlanes = 1,
                                      .biBitCount = 32,
                                      .biCompression = BI_RGB}};
}

void r3d_dib_finish(r3d_dib *dib) {
    /* The DC goes first, because a bitmap cannot be deleted while it is selected. */
    if (dib->dc)
        DeleteDC(dib->dc);
    if (dib->bitmap)
        DeleteObject(dib->bitmap);
    *dib = (r3d_dib){0};
}

r3d_status r3d_dib_resize(r3d_dib *dib, uint32_t width, uint32_t height, r3d_error *error) {
    if (width == dib->width && height == dib->height)
        return R3D_OK;
    r3d_dib_finish(dib);
    const BITMAPINFO info = top_down(width, height);
    void *pixels = NULL;
    dib->bitmap = CreateDIBSection(NULL, &info, DIB_RGB_COLORS, &pixels, NULL, 0);
    dib->dc = dib->bitmap ? CreateCompatibleDC(NULL) : NULL;
    if (!dib->dc || !SelectObject(dib->dc, dib->bitmap)) {
        const DWORD code = GetLastError();
        r3d_dib_finish(dib);
        return r3d_error_set(error, R3D_ERROR_BACKEND,
                             "cannot create a DIB of %u by %u pixels (Windows error %lu)", width,
                             height, code);
    }
    *dib = (r3d_dib){dib->dc, dib->bitmap, pixels, width, height};
    return R3D_OK;
}

static void use_device_pixels(HDC dc) {
    if (GetGraphicsMode(dc) == GM_ADVANCED)
        ModifyWorldTransform(dc, NULL, MWT_IDENTITY);
    SetMapMode(dc, MM_TEXT);
    SetWindowOrgEx(dc, 0, 0, NULL);
    SetViewportOrgEx(dc, 0, 0, NULL);
}

static bool transfer(const r3d_dib *dib, HDC dc, POINT at, bool blend) {
    const int width = (int)dib->width, height = (int)dib->height;
    if (blend) {
        const BLENDFUNCTION over = {AC_SRC_OVER, 0, 255, AC_SRC_ALPHA};
        return GdiAlphaBlend(dc, at.x, at.y, width, height, dib->dc, 0, 0, width, height, over);
    }
    /* Unlike BitBlt, this also works on printers. */
    const BITMAPINFO info = top_down(dib->width, dib->height);
    return StretchDIBits(dc, at.x, at.y, width, height, 0, 0, width, height, dib->pixels, &info,
                         DIB_RGB_COLORS, SRCCOPY) != 0;
}

r3d_status r3d_dib_show(const r3d_dib *dib, HDC dc, POINT at, const r3d_rect *within, bool blend,
                        r3d_error *error) {
    const int saved = SaveDC(dc);
    if (!saved)
        return r3d_win32_error(error, "cannot save the state of the DC");
    if (within)
        IntersectClipRect(dc, within->x, within->y, within->x + within->width,
                          within->y + within->height);
    const DWORD layout = GetLayout(dc);
    const bool mirrored = r3d_is_mirrored(dc);
    if (mirrored)
        SetLayout(dc, 0);
    use_device_pixels(dc);

    /* A transfer that is wholly clipped away may report a failure, though it is none. */
    const RECT box = {at.x, at.y, at.x + (LONG)dib->width, at.y + (LONG)dib->height};
    r3d_status status = R3D_OK;
    if (!transfer(dib, dc, at, blend) && RectVisible(dc, &box))
        status = r3d_win32_error(error, blend ? "AlphaBlend failed" : "StretchDIBits failed");

    if (mirrored)
        SetLayout(dc, layout);
    RestoreDC(dc, saved);
    GdiFlush(); /* the caller may read the bits of a DIB of its own next */
    return status;
}

void r3d_dib_read(const r3d_dib *dib, const r3d_memory_image *image) {
    /* A DIB has red and blue the other way round. */
    r3d_memory_image swapped = *image;
    swapped.format = image->format == R3D_RGBA8 ? R3D_BGRA8 : R3D_RGBA8;
    for (uint32_t y = 0; y < dib->height; y++)
        r3d_row_store(&swapped, y, dib->pixels + (size_t)y * dib->width);
}
