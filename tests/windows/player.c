#include "player.h"

/* MinGW declares no command sink for C. */
typedef struct list_player {
    void (*const *calls)(void);
    ID2D1RenderTarget *target;
    FLOAT dpi_x, dpi_y;
} list_player;

static HRESULT WINAPI ignore(list_player *self) { return S_OK; }

static HRESULT WINAPI set_antialias_mode(list_player *self, D2D1_ANTIALIAS_MODE mode) {
    ID2D1RenderTarget_SetAntialiasMode(self->target, mode);
    return S_OK;
}

static HRESULT WINAPI set_transform(list_player *self, const D2D1_MATRIX_3X2_F *transform) {
    ID2D1RenderTarget_SetTransform(self->target, transform);
    return S_OK;
}

/* Wine's drawing ignores the unit mode. */
static HRESULT WINAPI set_unit_mode(list_player *self, D2D1_UNIT_MODE mode) {
    const bool in_pixels = mode == D2D1_UNIT_MODE_PIXELS;
    ID2D1RenderTarget_SetDpi(self->target, in_pixels ? 96 : self->dpi_x,
                             in_pixels ? 96 : self->dpi_y);
    return S_OK;
}

static HRESULT WINAPI draw_bitmap(list_player *self, ID2D1Bitmap *bitmap, const D2D1_RECT_F *to,
                                  FLOAT opacity, D2D1_BITMAP_INTERPOLATION_MODE mode,
                                  const D2D1_RECT_F *from, const void *perspective) {
    ID2D1RenderTarget_DrawBitmap(self->target, bitmap, to, opacity, mode, from);
    return S_OK;
}

/* Wine shears a brush wrongly unless its bitmap is square in DIPs. */
static void square_up(ID2D1RenderTarget *target, ID2D1BitmapBrush *brush) {
    ID2D1Bitmap *bitmap = NULL, *square = NULL;
    D2D1_SIZE_U size;
    FLOAT dpi_x, dpi_y, transform[6];
    ID2D1BitmapBrush_GetBitmap(brush, &bitmap);
    ID2D1Bitmap_GetDpi(bitmap, &dpi_x, &dpi_y);
    assert_true(dpi_x == 96 && dpi_y == 96); /* or the unit mode would change its size */
    /* A C++ method returns a struct through a pointer that follows `this`. */
    ((void(WINAPI *)(void *, D2D1_SIZE_U *))(void (*)(void))bitmap->lpVtbl->GetPixelSize)(bitmap,
                                                                                          &size);
    const float stretch = (float)size.height / (float)size.width;
    const D2D1_BITMAP_PROPERTIES properties = {
        {DXGI_FORMAT_B8G8R8A8_UNORM, D2D1_ALPHA_MODE_PREMULTIPLIED}, 96, 96 * stretch};
    assert_int_equal(ID2D1RenderTarget_CreateBitmap(target, size, NULL, 0, &properties, &square),
                     S_OK);
    assert_int_equal(ID2D1Bitmap_CopyFromBitmap(square, NULL, bitmap, NULL), S_OK);
    ID2D1BitmapBrush_SetBitmap(brush, square);
    ID2D1Brush_GetTransform((ID2D1Brush *)brush, (D2D1_MATRIX_3X2_F *)transform);
    transform[2] *= stretch;
    transform[3] *= stretch;
    ID2D1Brush_SetTransform((ID2D1Brush *)brush, (D2D1_MATRIX_3X2_F *)transform);
    release(square);
    release(bitmap);
}

static HRESULT WINAPI fill_geometry(list_player *self, ID2D1Geometry *geometry, ID2D1Brush *brush,
                                    ID2D1Brush *opacity) {
    void *textured = NULL;
    if (SUCCEEDED(IUnknown_QueryInterface((IUnknown *)brush, &IID_ID2D1BitmapBrush, &textured))) {
        square_up(self->target, textured);
        release(textured);
    }
    ID2D1RenderTarget_FillGeometry(self->target, geometry, brush, opacity);
    return S_OK;
}

static HRESULT WINAPI fill_rectangle(list_player *self, const D2D1_RECT_F *rect,
                                     ID2D1Brush *brush) {
    ID2D1RenderTarget_FillRectangle(self->target, rect, brush);
    return S_OK;
}

static HRESULT WINAPI push_clip(list_player *self, const D2D1_RECT_F *rect,
                                D2D1_ANTIALIAS_MODE mode) {
    ID2D1RenderTarget_PushAxisAlignedClip(self->target, rect, mode);
    return S_OK;
}

static HRESULT WINAPI pop_clip(list_player *self) {
    ID2D1RenderTarget_PopAxisAlignedClip(self->target);
    return S_OK;
}

void play_list(ID2D1CommandList *list, ID2D1RenderTarget *target) {
    typedef void (*call)(void);
    /* By their places in ID2D1CommandSink. With 64 bits, a callee may ignore its arguments. */
    static const call calls[28] = {
        [3] = (call)ignore,        [4] = (call)ignore,         [5] = (call)set_antialias_mode,
        [6] = (call)ignore,        [7] = (call)ignore,         [8] = (call)ignore,
        [9] = (call)set_transform, [10] = (call)ignore,        [11] = (call)set_unit_mode,
        [17] = (call)draw_bitmap,  [22] = (call)fill_geometry, [23] = (call)fill_rectangle,
        [24] = (call)push_clip,    [26] = (call)pop_clip};
    const struct list_calls {
        void *unused[4];
        HRESULT(WINAPI *Stream)(ID2D1CommandList *, list_player *);
        HRESULT(WINAPI *Close)(ID2D1CommandList *);
    } *const list_calls = *(const struct list_calls **)list;
    list_player player = {.calls = calls, .target = target};
    ID2D1RenderTarget_GetDpi(target, &player.dpi_x, &player.dpi_y);
    assert_int_equal(list_calls->Close(list), S_OK);
    ID2D1RenderTarget_BeginDraw(target);
    assert_int_equal(list_calls->Stream(list, &player), S_OK);
    assert_int_equal(ID2D1RenderTarget_EndDraw(target, NULL, NULL), S_OK);
    ID2D1RenderTarget_SetDpi(target, player.dpi_x, player.dpi_y);
}
