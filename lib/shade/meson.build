kernels += files('light.c', 'shader.c')
