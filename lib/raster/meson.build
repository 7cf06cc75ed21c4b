sources += files('rasterizer.c', 'tile.c')
kernels += files(
  'cells.c',
  'deferred.c',
  'depth_test.c',
  'draw.c',
  'edge_functions.c',
  'forward.c',
  'interpolate.c',
  'occlusion.c',
  'records.c',
  'points.c',
  'resolve.c',
  'small.c',
  'spans.c',
  'strokes.c',
  'thin.c',
  'visibility.c',
)
