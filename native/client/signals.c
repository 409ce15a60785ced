#include "signals.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "connection.h"
#include "report.h"
#include "tty.h"

static const int ENDING[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

static int wake[2] = {-1, -1};
static bool any_caught, caught[NSIG];
static volatile sig_atomic_t kept[NSIG];
static bool daemon_has_spoken, unheard[NSIG];

// Without SA_RESTART, so that a signal also gets us out of a write to a stopped terminal.
static void handle(int number, void (*handler)(int)) {
    sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL);
    sigset_t just_this;
    sigemptyset(&just_this);
    sigaddset(&just_this, number);
    sigprocmask(SIG_UNBLOCK, &just_this, NULL);
}

static bool is_handled_by(int number, void (*handler)(int)) {
    struct sigaction current;
    return sigaction(number, NULL, &current) == 0 && current.sa_handler == handler;
}

static void keep(int number) {
    int interrupted_errno = errno;
    kept[number] = caught[number];
    ssize_t ignored = write(wake[1], "", 1); // If the pipe is full, the main loop is about to wake anyway.
    (void)ignored;
    errno = interrupted_errno;
}

void signals_wake_on(int number) {
    if (wake[0] < 0 && pipe2(wake, O_CLOEXEC | O_NONBLOCK) != 0)
        fail("Cannot make a pipe: %s. Check `ulimit -n`.", strerror(errno));
    handle(number, keep);
}

void signals_catch(uint32_t call, struct slice fields) {
    for (uint32_t count = take_u32(&fields); count > 0; count--) {
        uint32_t number = take_u32(&fields);
        if (number == 0 || number >= NSIG) fail_on_bad_frame();
        if (number == SIGHUP && is_handled_by(SIGHUP, SIG_IGN)) continue; // Under nohup.
        any_caught = caught[number] = true;
        signals_wake_on((int)number);
    }
    reply_begin(call, 0);
    frame_send();
}

bool signals_are_caught(void) {
    return any_caught;
}

bool signals_catches(int number) {
    return caught[number];
}

void signals_guard_terminal(void) {
    for (size_t i = 0; i < sizeof ENDING / sizeof *ENDING; i++)
        if (is_handled_by(ENDING[i], SIG_DFL)) handle(ENDING[i], signals_die_of);
}

int signals_fd(void) {
    return wake[0];
}

static bool send_signal(int number) {
    if (number == SIGWINCH)
        tty_put_size(frame_begin(FRAME_RESIZED));
    else
        put_u32(frame_begin(FRAME_SIGNAL), (uint32_t)number);
    return frame_send();
}

void signals_forward(void) {
    if (wake[0] < 0) return;
    char wakes[64];
    while (read(wake[0], wakes, sizeof wakes) > 0) continue;
    for (int number = 1; number < NSIG && connection_fd() >= 0; number++) {
        if (!kept[number]) continue;
        kept[number] = false;
        unheard[number] = !daemon_has_spoken;
        if (!send_signal(number)) kept[number] = true;
    }
}

void signals_daemon_spoke(void) {
    daemon_has_spoken = true;
}

void signals_disconnected(void) {
    for (int number = 1; number < NSIG; number++) {
        if (unheard[number] && !daemon_has_spoken) kept[number] = true;
        unheard[number] = false;
    }
    daemon_has_spoken = false;
}

int signals_kept_ending(void) {
    for (size_t i = 0; i < sizeof ENDING / sizeof *ENDING; i++)
        if (kept[ENDING[i]]) return ENDING[i];
    return 0;
}

void signals_release(void) {
    for (size_t i = 0; i < sizeof ENDING / sizeof *ENDING; i++) {
        if (!caught[ENDING[i]]) continue;
        caught[ENDING[i]] = false;
        handle(ENDING[i], signals_die_of);
    }
}

void signals_die_of(int number) {
    tty_restore();
    handle(number, SIG_DFL);
    raise(number);
    _exit(128 + number); // As process 1 of a container, we are immune to our own signals.
}
