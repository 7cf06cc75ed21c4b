sources += files('extreme.c', 'lens.c', 'lights.c', 'margins.c', 'material.c', 'pattern.c', 'pick.c', 'pick_hole.c')
sources += files('point_size.c')
cold_sources += files('check.c', 'fit.c', 'orbit.c', 'overrides.c')
cold_sources += files('slab.c', 'view.c')
