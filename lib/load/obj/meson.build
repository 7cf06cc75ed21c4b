sources += files('block.c', 'indices.c', 'obj.c', 'parse.c')
cold_sources += files('colors.c', 'list_files.c', 'maps.c', 'materials.c', 'mtl.c', 'palette.c')
