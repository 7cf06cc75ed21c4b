sources += files(
  'clip.c',
  'cull.c',
  'facets.c',
  'prepare.c',
  'strokes.c',
  'surface.c',
  'transform.c',
)
kernels += files('triangles.c')
cold_sources += files('render.c')
