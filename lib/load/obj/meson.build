sources += files('obj.c', 'obj_indices.c', 'obj_parse.c', 'obj_quick.c', 'obj_store.c')
cold_sources += files('colors.c', 'maps.c', 'materials.c', 'mtl.c', 'obj_files.c')
