// The launcher: `sluice-supervisor SPOOL`. It forks a supervisor for each connection to its socket, and exits when its
// standard input ends, which is when the daemon does. It reads no spec, so it stays tiny and cheap to fork.
// On standard output it says "ready", or why it cannot work.
// `sluice-supervisor --as UID GID GROUPS PROGRAM [ARGUMENT...]` is how a root daemon runs a program as a job's owner.
// `sluice-supervisor --read` is such a program: see reader.h.
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "io.h"
#include "owner.h"
#include "protocol.h"
#include "reader.h"
#include "supervise.h"
#include "wakeful.h"

static int checked(int result, const char *what) {
    if (result >= 0) return result;
    printf("%s: %s\n", what, strerror(errno));
    exit(1);
}

// Tasks would inherit what the daemon ignores. The C library will not touch its own two signals, so ask the kernel.
static void reset_signals(void) {
    const unsigned long default_action[8] = {0};
    for (int number = 1; number < _NSIG; number++) syscall(SYS_rt_sigaction, number, default_action, NULL, _NSIG / 8);
    signal(SIGCHLD, SIG_IGN); // Nobody waits for a supervisor.
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

// A supervisor has up to three pipes and a socket for each task.
static void allow_many_files(void) {
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
}

// systemd-tmpfiles ages out nothing beneath a locked folder. Supervisors inherit the lock, so it outlasts the daemon.
static void keep_home_from_cleaners(void) {
    int home = open("..", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (home >= 0) flock(home, LOCK_SH | LOCK_NB);
}

static void launch(int listener, int fence, int null) {
    int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (connection < 0) return;
    pid_t child = fork();
    if (child == 0) {
        close(listener);
        dup2(null, STDIN_FILENO);
        close(null);
        supervise(connection, fence);
    }
    if (child < 0) refuse(connection, "Could not start a supervisor", errno);
    close(connection);
}

static int run_as(char **words) {
    owner_parse(words);
    owner_become();
    execv(words[3], words + 3);
    perror(words[3]);
    return 1;
}

int main(int count, char **arguments) {
    if (count > 5 && strcmp(arguments[1], "--as") == 0) return run_as(arguments + 2);
    if (count == 2 && strcmp(arguments[1], "--read") == 0) return serve_reads();
    if (count != 2) {
        fputs("The Sluice daemon runs this program, as: sluice-supervisor SPOOL\n", stderr);
        return 2;
    }
    setsid();
    umask(077);
    reset_signals();
    allow_many_files();
    checked(chdir(arguments[1]), arguments[1]);
    keep_home_from_cleaners();
    // Each supervisor shares this lock until it has claimed its step. So once we have it, whatever an earlier launcher
    // had in hand is either in the spool or will never run.
    int fence = checked(open("launcher.lock", O_RDWR | O_CREAT | O_CLOEXEC, 0600), "launcher.lock");
    checked(flock(fence, LOCK_EX), "launcher.lock");
    int listener = checked(listen_at("launcher.socket"), "launcher.socket");
    int null = checked(open("/dev/null", O_RDWR | O_CLOEXEC), "/dev/null");
    write_all(STDOUT_FILENO, "ready\n", strlen("ready\n"));
    dup2(null, STDOUT_FILENO);
    dup2(null, STDERR_FILENO);
    stay_awake();

    struct pollfd watched[] = {{STDIN_FILENO, POLLIN, 0}, {listener, POLLIN, 0}};
    for (;;) {
        if (poll(watched, 2, -1) < 0) continue;
        if (watched[0].revents) return 0;
        launch(listener, fence, null);
    }
}
