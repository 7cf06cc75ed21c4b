sources += files('extreme.c', 'pattern.c', 'pick.c', 'pick_hole.c')
branchy_sources += files('lens.c', 'lights.c', 'margins.c', 'material.c', 'object.c', 'point_size.c', 'slice.c')
cold_sources += files('bridges.c', 'caps.c', 'check.c', 'fit.c', 'loops.c', 'orbit.c', 'overrides.c', 'section.c', 'slab.c', 'view.c')
