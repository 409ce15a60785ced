#include "tty.h"

#include <signal.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "signals.h"

static struct termios original;
static volatile sig_atomic_t saved, lent;

void tty_put_size(struct buffer *frame) {
    struct winsize size = {0};
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO && ioctl(fd, TIOCGWINSZ, &size) != 0; fd++) continue;
    put_u32(frame, size.ws_row);
    put_u32(frame, size.ws_col);
}

bool tty_is_in_foreground(void) {
    return tcgetpgrp(STDIN_FILENO) == getpgrp();
}

bool tty_is_in_background(void) {
    pid_t foreground = tcgetpgrp(STDIN_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

static bool save_modes(void) {
    if (!saved && tcgetattr(STDIN_FILENO, &original) == 0) {
        signals_guard_terminal();
        saved = true;
    }
    return saved;
}

void tty_enter_raw_mode(void) {
    // From the background this stops us until `fg`. Only then are the modes ours, and not the shell's line editor's.
    tcdrain(STDIN_FILENO);
    if (!save_modes()) return;
    struct termios raw = original;
    cfmakeraw(&raw);
    tcsetattr(STDIN_FILENO, TCSADRAIN, &raw);
}

void tty_leave_raw_mode(void) {
    if (!lent) tty_restore();
}

void tty_lend(void) {
    lent = save_modes();
}

void tty_set_foreground(pid_t group) {
    sigset_t stop, before;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTTOU);
    sigprocmask(SIG_BLOCK, &stop, &before);
    tcsetpgrp(STDIN_FILENO, group);
    sigprocmask(SIG_SETMASK, &before, NULL);
}

void tty_reclaim(void) {
    if (lent) tty_set_foreground(getpgrp());
    lent = false;
}

void tty_restore(void) {
    tty_reclaim();
    if (saved && !tty_is_in_background()) tcsetattr(STDIN_FILENO, TCSANOW, &original);
    saved = false;
}
