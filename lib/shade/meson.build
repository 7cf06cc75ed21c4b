kernels += files('light.c', 'maps.c', 'shader.c')
long_kernels += files('darkening.c', 'environment.c', 'ground.c', 'normal_map.c', 'physical.c', 'shadows.c')
