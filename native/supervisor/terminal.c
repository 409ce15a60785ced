#include "terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "io.h"
#include "spec.h"

// Never closed, since that would hang up on a task that has only closed its own side.
static int master = -1;

bool terminal_open(int *our_side, int *task_side) {
    if (master < 0) {
        master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
        if (master < 0 || unlockpt(master) < 0) return false;
        terminal_resize(spec.window);
    }
    const char *path = ptsname(master);
    *task_side = path ? open(path, O_RDWR | O_NOCTTY | O_CLOEXEC) : -1;
    return *task_side >= 0 && (*our_side = fcntl(master, F_DUPFD_CLOEXEC, 0)) >= 0;
}

bool terminal_pipe(int ends[2]) {
    int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
    ends[0] = posix_openpt(flags);
    const char *path = ends[0] >= 0 && unlockpt(ends[0]) == 0 ? ptsname(ends[0]) : NULL;
    ends[1] = path ? open(path, flags) : -1;
    struct termios modes;
    if (ends[1] >= 0 && tcgetattr(ends[1], &modes) == 0) {
        cfmakeraw(&modes);
        if (tcsetattr(ends[1], TCSANOW, &modes) == 0) return true;
    }
    close_once(&ends[0]);
    close_once(&ends[1]);
    return false;
}

void terminal_resize(struct slice window) {
    struct winsize size = {0};
    size.ws_row = (unsigned short)take_u32(&window);
    size.ws_col = (unsigned short)take_u32(&window);
    if (master >= 0) ioctl(master, TIOCSWINSZ, &size);
}

bool terminal_end_input(void) {
    struct termios modes;
    return tcgetattr(master, &modes) < 0 || write(master, &modes.c_cc[VEOF], 1) == 1 || errno != EAGAIN;
}
