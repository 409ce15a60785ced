// The step's tasks on this node: starting them, and reaping them and all that they leave behind.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "spec.h"

enum task_phase { TASK_WAITING, TASK_RUNNING, TASK_IN_EPILOG, TASK_ENDED };

struct task {
    const struct task_spec *spec;
    enum task_phase phase;
    pid_t pid;   // Of its program, then of its epilog.
    pid_t group; // Its program's process group.
    int status;  // As wait gives it.
    int ends[3]; // Its own ends of its streams, while they are still to be given to a process.
};

extern struct task *tasks;

void tasks_prepare(void);

// Starts them all if `go`. Those that are not started end at once.
void tasks_start(bool go);

void tasks_reap(void);
void tasks_signal(int number);
bool tasks_all_ended(void);

// Whether any process is left, of a task or not.
bool tasks_have_processes(void);

// The index of the task that a child of ours counts for.
uint32_t tasks_owner(pid_t child, pid_t group);

// Keeps, and notes, why the step could not start. The failure is empty if it did.
void tasks_fail(char *cause);
const char *tasks_failure(void);

// Puts the exit code and the signal.
void tasks_put_status(struct buffer *to, const struct task *task);
