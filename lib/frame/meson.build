sources += files(
  'clip.c',
  'cull.c',
  'facets.c',
  'prepare.c',
  'strokes.c',
  'state.c',
  'transform.c',
)
kernels += files('triangles.c')
cold_sources += files('depth_pass.c', 'render.c')
