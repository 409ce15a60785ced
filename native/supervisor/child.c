#include "child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../common/memory.h"
#include "cell.h"
#include "io.h"
#include "owner.h"
#include "pmi.h"

enum { MAX_HOOK_OUTPUT_BYTES = 4 << 20 };

static char *complain(const char *message, const char *detail) {
    char *text = spec_message(message, detail);
    char *line = formatted("%s%s\n", spec.message_prefix, text);
    write_all(STDERR_FILENO, line, strlen(line));
    return text;
}

static void append_variables(struct buffer *to, char **variables) {
    for (; *variables; variables++) buffer_append(to, variables, sizeof *variables);
}

static void set_environment(const struct task *task, pid_t task_pid) {
    struct buffer pointers = {0};
    append_variables(&pointers, spec.variables);
    append_variables(&pointers, task->spec->variables);
    char *last[] = {formatted("%s=%d", spec.pid_variable, task_pid), NULL};
    buffer_append(&pointers, last, sizeof last);
    environ = (char **)pointers.bytes;
}

// A limit above this node's hard one becomes the hard one.
static void set_limits(void) {
    for (uint32_t i = 0; i < spec.limit_count; i++) {
        struct rlimit limit;
        if (spec.limits[i].resource == RLIMIT_LOCKS || getrlimit(spec.limits[i].resource, &limit) < 0) continue;
        limit.rlim_cur = spec.limits[i].value < limit.rlim_max ? spec.limits[i].value : limit.rlim_max;
        setrlimit(spec.limits[i].resource, &limit);
    }
}

// Forks a process in the task's setting. It has a process group of its own, so that its `kill 0` spares the supervisor.
static pid_t fork_for(const struct task *task, bool with_terminal) {
    pid_t supervisor = getpid();
    pid_t child = fork();
    if (child > 0 && !with_terminal) setpgid(child, 0); // Both sides do this, so that neither has to wait.
    if (child != 0) return child;
    for (int fd = 0; fd < 3; fd++)
        if (task->ends[fd] >= 0) dup2(task->ends[fd], fd);
    if (with_terminal) {
        setsid();
        ioctl(STDIN_FILENO, TIOCSCTTY, 0);
    } else {
        setpgid(0, 0);
    }
    if (!cell_enter((uint32_t)(task - tasks))) {
        complain("Could not confine the task to its share of the node: %s", strerror(errno));
        _exit(1);
    }
    owner_become();
    prctl(PR_SET_PDEATHSIG, SIGKILL); // A change of user would clear it.
    if (getppid() != supervisor) _exit(1);
    umask(spec.umask);
    if (chdir(spec.directory) < 0) {
        complain(spec.directory_message, strerror(errno));
        if (chdir(spec.fallback_directory) < 0) _exit(errno);
    }
    set_environment(task, task->group > 0 ? task->group : getpid());
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    return 0;
}

static volatile sig_atomic_t hook_is_late;

static void on_alarm(int number) {
    hook_is_late = number;
}

// Runs a prolog or an epilog, and returns what it printed. If it fails, so does this process.
static char *run_hook(const struct hook *hook, const char *context) {
    int printed[2];
    pid_t child = pipe2(printed, O_CLOEXEC) < 0 ? -1 : fork();
    if (child == 0) {
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(printed[1], STDOUT_FILENO);
        set_limits();
        setenv("SLURM_SCRIPT_CONTEXT", context, 1);
        execvp(hook->program, (char *[]){hook->program, NULL});
    }
    if (child <= 0) {
        int error = errno;
        char *line = formatted("%s%s: %s\n", spec.message_prefix, hook->program, strerror(error));
        write_all(STDERR_FILENO, line, strlen(line));
        _exit(error);
    }
    close(printed[1]);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
    alarm(hook->seconds);
    struct buffer text = {0};
    while (!hook_is_late && text.length < MAX_HOOK_OUTPUT_BYTES && read_more(printed[0], &text, BUFSIZ) > 0) continue;
    close(printed[0]);
    put_u8(&text, '\0');
    int status = 0;
    if (!hook_is_late) waitpid(child, &status, 0);
    alarm(0);
    if (hook_is_late) {
        kill(child, SIGKILL);
        complain(hook->message, formatted("timeout, after %u s", hook->seconds));
        _exit(1);
    }
    if (status == 0) return (char *)text.bytes;
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    complain(hook->message, formatted("%d", code));
    _exit(code);
}

// What follows the word, if the line starts with it.
static char *after(char *line, const char *word) {
    line += strspn(line, " \t");
    return strncmp(line, word, strlen(word)) == 0 ? line + strlen(word) : NULL;
}

static void obey_prolog(char *printed) {
    for (char *line, *rest; (line = strsep(&printed, "\n"));) {
        if ((rest = after(line, "print "))) {
            dprintf(STDOUT_FILENO, "%s\n", rest);
        } else if ((rest = after(line, "unset "))) {
            for (char *name; (name = strsep(&rest, " \t"));) unsetenv(name);
        } else if ((rest = after(line, "export ")) && strchr(rest, '=')) {
            putenv(rest + strspn(rest, " \t"));
        }
    }
}

// Returns the most telling error, as a shell's search does.
static int exec_program(const struct task_spec *task) {
    int error = ENOENT;
    for (char **program = task->programs; *program; program++) {
        execve(*program, task->arguments, environ);
        if (errno == EACCES)
            error = EACCES;
        else if (errno != ENOENT && errno != ENOTDIR)
            return errno;
    }
    return error;
}

pid_t child_start_program(const struct task *task, int failure_pipe) {
    pid_t child = fork_for(task, task->spec->routes[STDIN_FILENO].kind == ROUTE_TERMINAL);
    if (child != 0) return child;
    const char *announcement = cell_announcement((uint32_t)(task - tasks));
    if (*announcement) dprintf(STDERR_FILENO, "%s\n", spec_message(announcement, formatted("%d", getpid())));
    for (uint32_t i = 0; i < spec.prologs.count; i++) obey_prolog(run_hook(&spec.prologs.items[i], "prolog_task"));
    pmi_inherit();
    set_limits();
    int error = exec_program(task->spec);
    char *cause = complain(task->spec->exec_message, strerror(error));
    if (failure_pipe >= 0) write_all(failure_pipe, cause, strlen(cause));
    _exit(error);
}

pid_t child_start_epilog(const struct task *task) {
    pid_t child = fork_for(task, false);
    if (child != 0) return child;
    // Each in a process of its own, so that the user's failure does not pass over the site's.
    for (uint32_t i = 0; i < spec.epilogs.count; i++) {
        if (fork() == 0) {
            run_hook(&spec.epilogs.items[i], "epilog_task");
            break;
        }
        wait(NULL);
    }
    _exit(0);
}
