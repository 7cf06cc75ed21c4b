kernels += files('darkening.c', 'environment.c', 'light.c', 'maps.c', 'normal_map.c', 'physical.c')
kernels += files('ground.c', 'shader.c', 'shadows.c')
