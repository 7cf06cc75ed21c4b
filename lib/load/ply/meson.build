sources += files('blocks.c', 'records.c')
cold_sources += files('body.c', 'header.c', 'looks.c', 'ply.c')
