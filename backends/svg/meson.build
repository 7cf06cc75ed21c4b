sources += files('bake.c', 'bitmap.c', 'fills.c', 'patch.c', 'svg.c', 'xml.c')
