#include "tasks.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../common/memory.h"
#include "child.h"
#include "files.h"
#include "input.h"
#include "io.h"
#include "output.h"
#include "overuse.h"
#include "owner.h"
#include "pmi.h"
#include "stop.h"
#include "terminal.h"
#include "usage.h"

struct task *tasks;

static uint32_t ended_count;
static bool have_processes;
static char *failure;
// Over this a batch step's task says why its exec failed. An srun step's exit code says that.
static int failure_pipe[2] = {-1, -1};

void tasks_prepare(void) {
    tasks = resize(NULL, spec.task_count * sizeof *tasks);
    for (uint32_t i = 0; i < spec.task_count; i++)
        tasks[i] = (struct task){.spec = &spec.tasks[i], .ends = {-1, -1, -1}};
    usage_prepare();
    output_prepare();
    input_prepare();
    pmi_prepare();
}

static void hand_over(uint32_t index, int fd, int our_end) {
    fcntl(our_end, F_SETFL, O_NONBLOCK);
    if (fd == STDIN_FILENO)
        input_add(index, our_end);
    else
        output_add(index, fd, our_end);
}

static bool connect_stream(uint32_t index, int fd) {
    struct task *task = &tasks[index];
    struct route route = task->spec->routes[fd];
    int ends[2];
    switch (route.kind) {
    case ROUTE_NULL:
        return true; // Our own standard streams are /dev/null.
    case ROUTE_FILE:
        task->ends[fd] = fcntl(files_descriptor(route.file), F_DUPFD_CLOEXEC, 0);
        return task->ends[fd] >= 0;
    case ROUTE_TERMINAL:
        if (!terminal_open(&ends[0], &task->ends[fd])) return false;
        if (fd == STDERR_FILENO)
            close(ends[0]);
        else
            hand_over(index, fd, ends[0]);
        break;
    case ROUTE_RELAY:
    case ROUTE_LABELLED_FILE:
        // A machine that has run out of terminals still runs the task.
        if (!(fd == STDOUT_FILENO && spec.unbuffered && terminal_pipe(ends)) && pipe2(ends, O_CLOEXEC) < 0)
            return false;
        task->ends[fd] = ends[fd == STDIN_FILENO ? 0 : 1];
        hand_over(index, fd, ends[fd == STDIN_FILENO ? 1 : 0]);
        break;
    }
    return owner_give(task->ends[fd]);
}

static void release_ends(struct task *task) {
    for (int fd = 0; fd < 3; fd++) close_once(&task->ends[fd]);
}

static bool start(uint32_t index) {
    struct task *task = &tasks[index];
    for (int fd = 0; fd < 3; fd++)
        if (!connect_stream(index, fd)) return false;
    if (!pmi_connect(index)) return false;
    task->pid = task->group = child_start_program(task, failure_pipe[1]);
    pmi_forked();
    if (task->pid < 0) return false;
    task->phase = TASK_RUNNING;
    have_processes = true;
    if (spec.epilogs.count == 0) release_ends(task);
    return true;
}

static void end(uint32_t index) {
    tasks[index].phase = TASK_ENDED;
    release_ends(&tasks[index]);
    input_remove(index);
    output_task_ended(index);
    pmi_task_ended(index);
    ended_count++;
}

void tasks_start(bool go) {
    if (go && !spec.relayed && pipe2(failure_pipe, O_CLOEXEC | O_NONBLOCK) < 0) failure_pipe[0] = failure_pipe[1] = -1;
    for (uint32_t i = 0; i < spec.task_count; i++) {
        if (go && start(i)) continue;
        if (go) {
            tasks_fail(formatted("Could not start task %u: %s", tasks[i].spec->rank, strerror(errno)));
            stop_begin("", STOP_AT_ONCE, "");
            go = false;
        }
        tasks[i].status = failure ? W_EXITCODE(1, 0) : W_EXITCODE(0, SIGTERM);
        end(i);
    }
}

static void on_exit_of(uint32_t index, int status) {
    struct task *task = &tasks[index];
    if (task->phase == TASK_RUNNING) {
        bool starved = status != 0 && !*stop_cause() && overuse_found();
        task->status = starved ? W_EXITCODE(0, OUT_OF_MEMORY_SIGNAL) : status;
        char cause[PIPE_BUF + 1] = "";
        if (status != 0 && failure_pipe[0] >= 0 && read(failure_pipe[0], cause, PIPE_BUF) > 0)
            failure = formatted("%s", cause);
        if (spec.epilogs.count > 0 && !stop_killing() && (task->pid = child_start_epilog(task)) > 0) {
            task->phase = TASK_IN_EPILOG;
            return;
        }
    }
    end(index);
}

static bool is_process_of(const struct task *task, pid_t pid) {
    return task->pid == pid && (task->phase == TASK_RUNNING || task->phase == TASK_IN_EPILOG);
}

void tasks_reap(void) {
    for (;;) {
        siginfo_t exited = {0};
        have_processes = waitid(P_ALL, 0, &exited, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0;
        if (exited.si_pid == 0) return;
        uint32_t index = tasks_owner(exited.si_pid, getpgid(exited.si_pid));
        int status = usage_reap(index, exited.si_pid);
        if (is_process_of(&tasks[index], exited.si_pid)) on_exit_of(index, status);
    }
}

uint32_t tasks_owner(pid_t child, pid_t group) {
    uint32_t owner = 0; // An orphan that has left its task's group cannot be told from another task's.
    for (uint32_t i = 0; i < spec.task_count; i++) {
        if (is_process_of(&tasks[i], child)) return i;
        if (tasks[i].group == group) owner = i;
    }
    return owner;
}

void tasks_signal(int number) {
    for (uint32_t i = 0; i < spec.task_count; i++)
        if (tasks[i].phase == TASK_RUNNING) kill(tasks[i].pid, number);
}

bool tasks_all_ended(void) {
    return ended_count == spec.task_count;
}

bool tasks_have_processes(void) {
    return have_processes;
}

void tasks_fail(char *cause) {
    failure = cause;
    note(cause);
}

const char *tasks_failure(void) {
    return failure ? failure : "";
}

void tasks_put_status(struct buffer *to, const struct task *task) {
    bool unkillable = task->phase == TASK_RUNNING;
    put_u8(to, WIFEXITED(task->status) ? WEXITSTATUS(task->status) : 0);
    put_u8(to, unkillable ? SIGKILL : WIFSIGNALED(task->status) ? WTERMSIG(task->status) : 0);
}
