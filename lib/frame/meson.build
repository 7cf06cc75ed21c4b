sources += files(
  'clip.c',
  'cull.c',
  'edges.c',
  'facets.c',
  'outline.c',
  'prepare.c',
  'state.c',
  'transform.c',
)
kernels += files('project.c', 'strokes.c', 'triangles.c')
long_kernels += files('cloud.c', 'depth_rows.c', 'ground_bands.c', 'obscurance.c', 'vertex_colors.c')
cold_sources += files('depth_pass.c', 'ground.c', 'occlusion_map.c', 'prepass.c', 'render.c', 'shadow_maps.c', 'studio.c')
