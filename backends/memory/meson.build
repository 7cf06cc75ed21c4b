sources += files('bins.c', 'rows.c')
cold_sources += files('memory.c', 'save.c')
kernels += files('forward.c', 'occlusion.c', 'opaque.c', 'resolve.c', 'shade.c', 'strokes.c', 'tile.c', 'visibility.c')
