#include "terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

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
