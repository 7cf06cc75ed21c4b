sources += files(
  'clip.c',
  'cull.c',
  'edges.c',
  'facets.c',
  'prepare.c',
  'state.c',
  'transform.c',
)
kernels += files('project.c', 'strokes.c', 'triangles.c', 'vertex_colors.c')
cold_sources += files('depth_pass.c', 'render.c')
