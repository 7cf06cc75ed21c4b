/* The library declares Direct2D's vtables itself. Building this file checks them against MinGW's.
 */
#include "../../backends/d2d/com.h"

#include <d2d1_1.h>
#include <stddef.h>

#define SAME(ours, theirs, call)                                                                   \
    _Static_assert(offsetof(struct r3d_##ours##_calls, call) == offsetof(theirs##Vtbl, call), #call)

SAME(com, IUnknown, QueryInterface);
SAME(com, IUnknown, AddRef);
SAME(com, IUnknown, Release);
SAME(factory, ID2D1Factory, CreatePathGeometry);
SAME(factory, ID2D1Factory, CreateHwndRenderTarget);
SAME(factory, ID2D1Factory, CreateDCRenderTarget);
SAME(render_target, ID2D1Resource, GetFactory);
SAME(render_target, ID2D1RenderTarget, CreateBitmap);
SAME(render_target, ID2D1RenderTarget, CreateBitmapBrush);
SAME(render_target, ID2D1RenderTarget, CreateSolidColorBrush);
SAME(render_target, ID2D1RenderTarget, FillRectangle);
SAME(render_target, ID2D1RenderTarget, FillGeometry);
SAME(render_target, ID2D1RenderTarget, DrawBitmap);
SAME(render_target, ID2D1RenderTarget, SetTransform);
SAME(render_target, ID2D1RenderTarget, GetTransform);
SAME(render_target, ID2D1RenderTarget, SetAntialiasMode);
SAME(render_target, ID2D1RenderTarget, GetAntialiasMode);
SAME(render_target, ID2D1RenderTarget, PushAxisAlignedClip);
SAME(render_target, ID2D1RenderTarget, PopAxisAlignedClip);
SAME(render_target, ID2D1RenderTarget, Clear);
SAME(render_target, ID2D1RenderTarget, BeginDraw);
SAME(render_target, ID2D1RenderTarget, EndDraw);
SAME(render_target, ID2D1RenderTarget, SetDpi);
SAME(render_target, ID2D1RenderTarget, GetDpi);
SAME(render_target, ID2D1RenderTarget, GetPixelSize);
SAME(render_target, ID2D1RenderTarget, GetMaximumBitmapSize);
SAME(render_target, ID2D1DCRenderTarget, BindDC);
SAME(render_target, ID2D1HwndRenderTarget, Resize);
SAME(device_context, ID2D1DeviceContext, GetTarget);
SAME(device_context, ID2D1DeviceContext, SetUnitMode);
SAME(device_context, ID2D1DeviceContext, GetUnitMode);
SAME(bitmap, ID2D1Bitmap, CopyFromMemory);
SAME(solid_brush, ID2D1SolidColorBrush, SetColor);
SAME(bitmap_brush, ID2D1Brush, SetOpacity);
SAME(bitmap_brush, ID2D1Brush, SetTransform);
SAME(bitmap_brush, ID2D1BitmapBrush, SetExtendModeX);
SAME(bitmap_brush, ID2D1BitmapBrush, SetExtendModeY);
SAME(bitmap_brush, ID2D1BitmapBrush, SetBitmap);
SAME(path_geometry, ID2D1PathGeometry, Open);
SAME(geometry_sink, ID2D1SimplifiedGeometrySink, SetFillMode);
SAME(geometry_sink, ID2D1SimplifiedGeometrySink, BeginFigure);
SAME(geometry_sink, ID2D1SimplifiedGeometrySink, AddLines);
SAME(geometry_sink, ID2D1SimplifiedGeometrySink, EndFigure);
SAME(geometry_sink, ID2D1SimplifiedGeometrySink, Close);
_Static_assert(sizeof(r3d_affine) == sizeof(D2D1_MATRIX_3X2_F), "r3d_affine");
