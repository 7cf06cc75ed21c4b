/* The viewer's colours and lettering. */
#ifndef VIEW_THEME_H
#define VIEW_THEME_H

#include "window/font.h"

enum { BAR = 0x1b1e24, PANEL = 0x22262d, ALARM = 0x8c2a2a, ACCENT = 0x4c9be8, TRACK = 0x3a404a };
enum { CARD = 0x171a1f, CHOSEN = 0x2d5c8c, INK = 0xe4e7ec, FAINT = 0x9aa3b0 };

static inline text_style lettering(uint32_t color) { return (text_style){1, color, false}; }

#endif
