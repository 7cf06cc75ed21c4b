#include "base/output_signals.h"

#include <signal.h>
#include <stddef.h>

static const int fatal_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};
enum { COUNT = sizeof fatal_signals / sizeof *fatal_signals, ALL = (1 << COUNT) - 1 };

/* Returns those that were blocked before. */
static sigset_t change_mask(int how, r3d_held_signals which) {
    sigset_t set, before;
    sigemptyset(&set);
    for (uint32_t i = 0; i < COUNT; i++)
        if (which >> i & 1)
            sigaddset(&set, fatal_signals[i]);
    pthread_sigmask(how, &set, &before);
    return before;
}

r3d_held_signals r3d_signals_hold(void) {
    const sigset_t before = change_mask(SIG_BLOCK, ALL);
    r3d_held_signals held = 0;
    for (uint32_t i = 0; i < COUNT; i++)
        held |= sigismember(&before, fatal_signals[i]) ? 0 : 1u << i;
    return held;
}

bool r3d_signals_are_fatal(r3d_held_signals held) {
    sigset_t pending;
    if (!held || sigpending(&pending) != 0)
        return false;
    for (uint32_t i = 0; i < COUNT; i++) {
        struct sigaction action;
        if (held >> i & 1 && sigismember(&pending, fatal_signals[i]) &&
            sigaction(fatal_signals[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            return true;
    }
    return false;
}

void r3d_signals_release(r3d_held_signals held) {
    if (held)
        change_mask(SIG_UNBLOCK, held);
}
