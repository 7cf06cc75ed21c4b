kernels += files('light.c')
