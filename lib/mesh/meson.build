sources += files(
  'blocks.c',
  'build.c',
  'closed.c',
  'meshlets.c',
  'ears.c',
  'fans.c',
  'gather.c',
  'grid.c',
  'groups.c',
  'grow.c',
  'normals.c',
  'polygons.c',
  'rays.c',
  'survey.c',
  'two_sided.c',
)
cold_sources += files('create.c', 'mesh.c', 'specks.c')
