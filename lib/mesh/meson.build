sources += files(
  'adjacency.c',
  'blocks.c',
  'closed.c',
  'ears.c',
  'grid.c',
  'groups.c',
  'grow.c',
  'meshlets.c',
  'normals.c',
  'polygons.c',
  'rays.c',
  'submesh.c',
  'survey.c',
  'two_sided.c',
)
cold_sources += files('builder.c', 'create.c', 'mesh.c', 'nodes.c', 'specks.c')
