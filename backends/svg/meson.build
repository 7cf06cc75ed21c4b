sources += files('bake.c', 'bitmap.c', 'fills.c', 'ground.c', 'patch.c', 'svg.c', 'xml.c')
