reference = static_library(
  'reference',
  ['geometry.c', 'physical.c', 'rays.c', 'reference.c', 'shading.c', 'texture.c'],
  dependencies: test_dep,
)
