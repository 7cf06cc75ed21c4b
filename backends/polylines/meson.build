cold_sources += files('polylines.c')
