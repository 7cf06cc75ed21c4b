sources += files('block.c', 'indices.c', 'parse.c', 'vertex_colors.c')
cold_sources += files('colors.c', 'maps.c', 'materials.c', 'mtl.c', 'obj.c', 'palette.c')
