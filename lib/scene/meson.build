sources += files('check.c', 'extreme.c', 'lens.c', 'lights.c', 'margins.c', 'material.c', 'pattern.c', 'pick.c', 'pick_hole.c')
cold_sources += files('fit.c', 'orbit.c')
