#include "launcher.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include "connection.h"
#include "home.h"
#include "report.h"

enum { PROBE_SECONDS = 10 };

// Connecting proves nothing: a daemon that was just killed goes on taking connections until its last thread is gone.
static bool daemon_answers(void) {
    if (!connection_open()) return false;
    struct timeval patience = {.tv_sec = PROBE_SECONDS};
    setsockopt(connection_fd(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    struct buffer *probe = frame_begin(FRAME_PROBE);
    put_u32(probe, 0);    // No call number,
    put_u8(probe, false); // and no description wanted.
    return frame_send() && connection_receive();
}

static void close_inherited_on_exec(void) {
    DIR *descriptors = opendir("/proc/self/fd");
    if (!descriptors) fail("Cannot list /proc/self/fd: %s. Mount /proc.", strerror(errno));
    for (struct dirent *entry; (entry = readdir(descriptors));)
        if (atoi(entry->d_name) > STDERR_FILENO) fcntl(atoi(entry->d_name), F_SETFD, FD_CLOEXEC);
    closedir(descriptors);
}

static _Noreturn void detach(char **command) {
    setsid();
    close_inherited_on_exec();
    for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execv(command[0], command);
    fail("Cannot run %s: %s. SLUICE_HOME must be on a file system that allows programs.", command[0], strerror(errno));
}

int launcher_run(char **arguments) {
    const char *tool = arguments[0] ? arguments[0] : "";
    if (strcmp(tool, "probe") == 0) return daemon_answers() ? 0 : 1;
    if (strcmp(tool, "detach") == 0 && arguments[1]) detach(arguments + 1);
    if (arguments[0] && arguments[1] && strcmp(arguments[1], "machine") == 0) home_prefer_the_machines();
    if (strcmp(tool, "prepare") == 0)
        home_prepare();
    else if (strcmp(tool, "home") == 0)
        home_check_owner();
    else
        fail("This program takes its command from its name. Run it through a link, such as sbatch.");
    return puts(home_path()) < 0;
}
