#include "base/output_signals.h"

#include <stddef.h>

static const int fatal_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};
enum { COUNT = sizeof fatal_signals / sizeof *fatal_signals };

void r3d_signals_hold(sigset_t *held) {
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, NULL, &before);
    for (size_t i = 0; i < COUNT; i++)
        if (!sigismember(&before, fatal_signals[i]))
            sigaddset(held, fatal_signals[i]);
    pthread_sigmask(SIG_BLOCK, held, NULL);
}

bool r3d_signals_are_fatal(const sigset_t *held) {
    for (size_t i = 0; i < COUNT; i++) {
        sigset_t pending;
        struct sigaction action;
        if (sigismember(held, fatal_signals[i]) && sigpending(&pending) == 0 &&
            sigismember(&pending, fatal_signals[i]) &&
            sigaction(fatal_signals[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            return true;
    }
    return false;
}

void r3d_signals_release(const sigset_t *held) { pthread_sigmask(SIG_UNBLOCK, held, NULL); }
