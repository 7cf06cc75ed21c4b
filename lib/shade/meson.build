kernels += files('light.c', 'maps.c', 'normal_map.c', 'physical.c', 'shader.c')
