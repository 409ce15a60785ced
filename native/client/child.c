#include "child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "connection.h"
#include "signals.h"
#include "tty.h"

static pid_t child;
static uint32_t child_number;
static int end_status;
static bool ended, end_sent;

// Returns only on failure, with errno set.
static void become(char **command, char **environment, const char *directory, bool foreground) {
    setpgid(0, 0);
    if (foreground) tty_set_foreground(getpid());
    environ = environment;
    if (chdir(directory) == 0) execvp(command[0], command);
}

// Returns 0 or an errno, which the child sends through a pipe that a successful exec closes.
static int start(char **command, char **environment, const char *directory) {
    int failure[2], error = 0;
    if (pipe2(failure, O_CLOEXEC) != 0) return errno;
    signals_wake_on(SIGCHLD);
    bool foreground = tty_is_in_foreground();
    if (foreground) tty_lend();
    pid_t pid = fork();
    if (pid == 0) {
        become(command, environment, directory, foreground);
        error = errno;
        _exit(write(failure[1], &error, sizeof error) < 0 ? 126 : 127);
    }
    if (pid < 0) error = errno;
    close(failure[1]);
    while (pid > 0 && read(failure[0], &error, sizeof error) < 0 && errno == EINTR) continue;
    close(failure[0]);
    if (!error) {
        child = pid;
        return 0;
    }
    if (pid > 0) waitpid(pid, NULL, 0);
    tty_restore();
    return error;
}

void child_spawn(uint32_t call, struct slice fields) {
    uint32_t number = take_u32(&fields);
    char **command = take_strings(&fields);
    char **environment = take_strings(&fields);
    char *directory = take_string(&fields);
    if (!command[0]) fail_on_bad_frame();
    if (number > child_number) {
        child_number = number;
        child = 0;
        ended = end_sent = false;
    }
    reply_begin(call, child ? 0 : start(command, environment, directory));
    frame_send();
    free_strings(command);
    free_strings(environment);
    free(directory);
}

void child_signal(struct slice fields) {
    int number = (int)take_u32(&fields);
    if (child && !ended && kill(-child, number) != 0) kill(child, number);
}

// The user's shell knows only our process group. So we stop when the child does, and pass on the shell's `fg` or `bg`.
static void follow_stop(void) {
    if (!tty_is_in_foreground() && !tty_is_in_background()) return;
    tty_reclaim();
    struct sigaction before;
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &before);
    kill(0, SIGTSTP);
    sigaction(SIGTSTP, &before, NULL);
    if (tty_is_in_foreground()) {
        tty_lend();
        tty_set_foreground(child);
    }
    kill(-child, SIGCONT);
}

void child_check(void) {
    while (child && !ended && waitpid(child, &end_status, WNOHANG | WUNTRACED) == child) {
        ended = !WIFSTOPPED(end_status);
        if (ended)
            tty_restore();
        else
            follow_stop();
    }
    if (!ended || end_sent || connection_fd() < 0) return;
    struct buffer *frame = frame_begin(FRAME_CHILD_ENDED);
    put_u32(frame, child_number);
    put_u32(frame, WIFEXITED(end_status) ? (uint32_t)WEXITSTATUS(end_status) : 0);
    put_u32(frame, WIFSIGNALED(end_status) ? (uint32_t)WTERMSIG(end_status) : 0);
    frame_send();
    end_sent = true;
}

void child_disconnected(void) {
    end_sent = false;
}
