sources += files('stl.c')
cold_sources += files('colors.c')
