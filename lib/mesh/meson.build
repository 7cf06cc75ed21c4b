sources += files(
  'adjacency.c',
  'blocks.c',
  'closed.c',
  'groups.c',
  'grow.c',
  'meshlets.c',
  'normals.c',
  'polygons.c',
  'rays.c',
  'submesh.c',
  'survey.c',
)
cold_sources += files('builder.c', 'create.c', 'ears.c', 'grid.c', 'mesh.c', 'nodes.c', 'specks.c', 'two_sided.c')
