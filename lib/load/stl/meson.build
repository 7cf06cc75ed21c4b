sources += files('stl.c')
cold_sources += files('stl_colors.c')
