cold_sources += files('max_text.c')
