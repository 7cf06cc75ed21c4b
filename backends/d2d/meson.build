sources += files('d2d.c', 'paint.c', 'state.c', 'fills.c')
library_deps += cc.find_library('d2d1')
