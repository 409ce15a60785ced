#include "wakeful.h"

#include <signal.h>
#include <time.h>

enum { LONGEST_STOP_SECONDS = 5 };

static void on_continue(int number) {
    (void)number;
}

void stay_awake(void) {
    // A timer whose signal is ignored is not set again.
    sigaction(SIGCONT, &(struct sigaction){.sa_handler = on_continue, .sa_flags = SA_RESTART}, NULL);
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGCONT};
    struct itimerspec period = {{LONGEST_STOP_SECONDS, 0}, {LONGEST_STOP_SECONDS, 0}};
    timer_t timer;
    if (timer_create(CLOCK_MONOTONIC, &event, &timer) == 0) timer_settime(timer, 0, &period, NULL);
}
