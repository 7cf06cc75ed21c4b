sources += files('rasterizer.c')
kernels += files(
  'deferred.c',
  'draw.c',
  'forward.c',
  'interpolate.c',
  'occlusion.c',
  'resolve.c',
  'strokes.c',
  'visibility.c',
)
