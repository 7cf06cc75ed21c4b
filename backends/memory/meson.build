cold_sources += files('memory.c', 'save.c')
kernels += files('output.c')
