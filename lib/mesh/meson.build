sources += files(
  'adjacency.c',
  'blocks.c',
  'closed.c',
  'cloud.c',
  'cloud_normals.c',
  'cloud_sizes.c',
  'groups.c',
  'grow.c',
  'meshlet_writer.c',
  'meshlets.c',
  'normals.c',
  'polygons.c',
  'rays.c',
  'submesh.c',
  'survey.c',
)
cold_sources += files('builder.c', 'corner_colors.c', 'create.c')
cold_sources += files('ears.c', 'grid.c', 'mesh.c', 'nodes.c', 'specks.c', 'two_sided.c')
cold_sources += files('half_edges.c', 'shells.c', 'read.c', 'topology.c', 'update.c')
kernels += files('refit.c')
