sources += files('texture.c')
