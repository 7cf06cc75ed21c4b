/* Wine records a command list but cannot draw one, so this plays the commands that r3d uses. */
#ifndef TESTS_WINDOWS_PLAYER_H
#define TESTS_WINDOWS_PLAYER_H

#include "harness.h"

#include <d2d1_1.h>

/* Closes the list, and draws it on the target that recorded it, at that target's DPI. */
void play_list(ID2D1CommandList *list, ID2D1RenderTarget *target);

#endif
