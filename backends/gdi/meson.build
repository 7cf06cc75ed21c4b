sources += files('gdi.c', 'paint.c', 'steps.c')
kernels += files('mend.c', 'tiles.c')
