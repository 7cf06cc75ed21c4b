cold_sources += files('memory.c', 'save.c')
long_kernels += files('output.c')
cold_sources += files('animation.c', 'encode.c', 'save_jpeg.c', 'save_webp.c')
