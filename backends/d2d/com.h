/* The parts of Direct2D's vtables that r3d calls. Microsoft's d2d1.h gives C the structs but no
 * vtables. tests/windows/vtables.c checks each position against MinGW's header. */
#ifndef R3D_D2D_COM_H
#define R3D_D2D_COM_H

#include <windows.h>

#include <d2d1.h>

/* As D2D1_MATRIX_3X2_F, whose members differ between headers: (x, y) goes to
 * x * `x` + y * `y` + `origin`. */
typedef struct r3d_affine {
    D2D1_POINT_2F x, y, origin;
} r3d_affine;

typedef struct r3d_com {
    const struct r3d_com_calls *calls;
} r3d_com;
typedef struct r3d_factory {
    const struct r3d_factory_calls *calls;
} r3d_factory;
typedef struct r3d_render_target {
    const struct r3d_render_target_calls *calls;
} r3d_render_target;
typedef struct r3d_device_context {
    const struct r3d_device_context_calls *calls;
} r3d_device_context;
typedef struct r3d_bitmap {
    const struct r3d_bitmap_calls *calls;
} r3d_bitmap;
typedef struct r3d_solid_brush {
    const struct r3d_solid_brush_calls *calls;
} r3d_solid_brush;
typedef struct r3d_bitmap_brush {
    const struct r3d_bitmap_brush_calls *calls;
} r3d_bitmap_brush;
typedef struct r3d_path_geometry {
    const struct r3d_path_geometry_calls *calls;
} r3d_path_geometry;
typedef struct r3d_geometry_sink {
    const struct r3d_geometry_sink_calls *calls;
} r3d_geometry_sink;

struct r3d_com_calls {
    HRESULT(WINAPI *QueryInterface)(void *, const IID *, void **);
    ULONG(WINAPI *AddRef)(void *);
    ULONG(WINAPI *Release)(void *);
};

struct r3d_factory_calls {
    void *unused1[10];
    HRESULT(WINAPI *CreatePathGeometry)(void *, r3d_path_geometry **);
    void *unused2[3];
    HRESULT(WINAPI *CreateHwndRenderTarget)
    (void *, const D2D1_RENDER_TARGET_PROPERTIES *, const D2D1_HWND_RENDER_TARGET_PROPERTIES *,
     r3d_render_target **);
    void *unused3;
    HRESULT(WINAPI *CreateDCRenderTarget)
    (void *, const D2D1_RENDER_TARGET_PROPERTIES *, r3d_render_target **);
};

struct r3d_render_target_calls {
    void *unused1[3];
    void(WINAPI *GetFactory)(void *, r3d_factory **);
    HRESULT(WINAPI *CreateBitmap)
    (void *, D2D1_SIZE_U, const void *, UINT32, const D2D1_BITMAP_PROPERTIES *, r3d_bitmap **);
    void *unused2[2];
    HRESULT(WINAPI *CreateBitmapBrush)
    (void *, r3d_bitmap *, const D2D1_BITMAP_BRUSH_PROPERTIES *, const D2D1_BRUSH_PROPERTIES *,
     r3d_bitmap_brush **);
    HRESULT(WINAPI *CreateSolidColorBrush)
    (void *, const D2D1_COLOR_F *, const D2D1_BRUSH_PROPERTIES *, r3d_solid_brush **);
    void *unused3[8];
    void(WINAPI *FillRectangle)(void *, const D2D1_RECT_F *, void *brush);
    void *unused4[5];
    void(WINAPI *FillGeometry)(void *, r3d_path_geometry *, void *brush, void *opacity_brush);
    void *unused5[2];
    void(WINAPI *DrawBitmap)(void *, r3d_bitmap *, const D2D1_RECT_F *, FLOAT,
                             D2D1_BITMAP_INTERPOLATION_MODE, const D2D1_RECT_F *);
    void *unused6[3];
    void(WINAPI *SetTransform)(void *, const r3d_affine *);
    void(WINAPI *GetTransform)(void *, r3d_affine *);
    void(WINAPI *SetAntialiasMode)(void *, D2D1_ANTIALIAS_MODE);
    D2D1_ANTIALIAS_MODE(WINAPI *GetAntialiasMode)(void *);
    void *unused7[11];
    void(WINAPI *PushAxisAlignedClip)(void *, const D2D1_RECT_F *, D2D1_ANTIALIAS_MODE);
    void(WINAPI *PopAxisAlignedClip)(void *);
    void(WINAPI *Clear)(void *, const D2D1_COLOR_F *);
    void(WINAPI *BeginDraw)(void *);
    HRESULT(WINAPI *EndDraw)(void *, D2D1_TAG *, D2D1_TAG *);
    void *unused8;
    void(WINAPI *SetDpi)(void *, FLOAT, FLOAT);
    void(WINAPI *GetDpi)(void *, FLOAT *, FLOAT *);
    void *unused9;
    /* A C++ method returns a struct through a pointer that follows `this`. */
    D2D1_SIZE_U *(WINAPI *GetPixelSize)(void *, D2D1_SIZE_U *);
    UINT32(WINAPI *GetMaximumBitmapSize)(void *);
    void *unused10;
    HRESULT(WINAPI *BindDC)(void *, HDC, const RECT *);   /* of a DC target only */
    HRESULT(WINAPI *Resize)(void *, const D2D1_SIZE_U *); /* of an HWND target only */
};

/* As D2D1_UNIT_MODE, which d2d1.h lacks. */
typedef enum r3d_unit_mode { R3D_UNIT_MODE_DIPS, R3D_UNIT_MODE_PIXELS } r3d_unit_mode;

struct r3d_device_context_calls {
    void *unused1[75];
    void(WINAPI *GetTarget)(void *, r3d_com **);
    void *unused2[4];
    void(WINAPI *SetUnitMode)(void *, r3d_unit_mode);
    r3d_unit_mode(WINAPI *GetUnitMode)(void *);
};

struct r3d_bitmap_calls {
    void *unused[10];
    HRESULT(WINAPI *CopyFromMemory)(void *, const D2D1_RECT_U *, const void *, UINT32);
};

struct r3d_solid_brush_calls {
    void *unused[8];
    void(WINAPI *SetColor)(void *, const D2D1_COLOR_F *);
};

struct r3d_bitmap_brush_calls {
    void *unused1[4];
    void(WINAPI *SetOpacity)(void *, FLOAT);
    void(WINAPI *SetTransform)(void *, const r3d_affine *);
    void *unused2[2];
    void(WINAPI *SetExtendModeX)(void *, D2D1_EXTEND_MODE);
    void(WINAPI *SetExtendModeY)(void *, D2D1_EXTEND_MODE);
    void *unused3;
    void(WINAPI *SetBitmap)(void *, r3d_bitmap *);
};

struct r3d_path_geometry_calls {
    void *unused[17];
    HRESULT(WINAPI *Open)(void *, r3d_geometry_sink **);
};

struct r3d_geometry_sink_calls {
    void *unused1[3];
    void(WINAPI *SetFillMode)(void *, D2D1_FILL_MODE);
    void *unused2;
    void(WINAPI *BeginFigure)(void *, D2D1_POINT_2F, D2D1_FIGURE_BEGIN);
    void(WINAPI *AddLines)(void *, const D2D1_POINT_2F *, UINT32);
    void *unused3;
    void(WINAPI *EndFigure)(void *, D2D1_FIGURE_END);
    HRESULT(WINAPI *Close)(void *);
};

/* These take any COM object, or NULL. */
static inline void r3d_com_retain(void *object) {
    if (object)
        ((r3d_com *)object)->calls->AddRef(object);
}
static inline void r3d_com_release(void *object) {
    if (object)
        ((r3d_com *)object)->calls->Release(object);
}

#endif
