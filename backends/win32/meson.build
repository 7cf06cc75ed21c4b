# What the GDI and Direct2D backends share.
sources += files('canvas.c', 'dib.c')
library_deps += [cc.find_library('gdi32'), cc.find_library('user32')]
kernels += files('scan.c')
