cold_sources += files('memory.c', 'save.c')
kernels += files('output.c')
cold_sources += files('animation.c', 'encode.c', 'save_jpeg.c', 'save_webp.c')
