#include "stop.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "../common/memory.h"
#include "cell.h"
#include "events.h"
#include "files.h"
#include "output.h"
#include "overuse.h"
#include "relay.h"
#include "tasks.h"
#include "tree.h"

enum {
    KILL_AGAIN_MS = 100,
    // How long a stopped step waits for its srun to take the last output.
    LAST_OUTPUT_MS = 5 * 1000,
    // A machine that shuts down may signal the tasks this much earlier than us.
    SAME_MOMENT_MS = 250,
};

static bool ordered, suspended, left_processes;
static char *cause, *deadline_note;
static int64_t deadline_epoch_ms = NEVER, ended_epoch_ms;
static int64_t kill_at_ms = NEVER, emptied_at_ms = NEVER, give_up_at_ms = NEVER;

static void kill_by(int64_t time_ms) {
    if (time_ms < kill_at_ms) kill_at_ms = time_ms;
}

void stop_begin(const char *why, enum stop_manner manner, const char *text) {
    cell_freeze(false); // A process that cgroup v1 has frozen cannot even die.
    if (!ordered && !tasks_all_ended()) {
        cause = formatted("%s", why);
        if (*text) note(text);
        if (manner == STOP_GENTLY) {
            tree_signal(SIGCONT);
            tree_signal(SIGTERM);
        }
    }
    ordered = true;
    kill_by(now_ms() + (manner == STOP_GENTLY ? spec.kill_wait_ms : 0));
    if (manner == STOP_AND_DROP_OUTPUT) relay_abandon();
}

static bool any_ended_by_sigterm(void) {
    for (uint32_t i = 0; i < spec.task_count; i++)
        if (tasks[i].status == W_EXITCODE(0, SIGTERM) || tasks[i].status == W_EXITCODE(128 + SIGTERM, 0)) return true;
    return false;
}

static bool may_yet_be_interrupted(void) {
    return !ordered && now_ms() - SAME_MOMENT_MS < emptied_at_ms && any_ended_by_sigterm();
}

void stop_interrupt(void) {
    static const char interrupted[] = "INTERRUPTED";
    if (tasks_all_ended() && may_yet_be_interrupted()) cause = formatted("%s", interrupted);
    stop_begin(interrupted, STOP_GENTLY, "");
}

void stop_pace(struct slice pace) {
    bool suspend = take_u8(&pace);
    deadline_epoch_ms = (int64_t)take_u64(&pace);
    free(deadline_note);
    deadline_note = take_string(&pace);
    if (ordered || suspend == suspended) return;
    suspended = suspend;
    // The signals are for ps to show, and for steps without a cgroup. The freezer leaves no way to carry on.
    if (suspend) tree_suspend();
    cell_freeze(suspend);
    if (!suspend) tree_signal(SIGCONT);
}

static void watch_deadline(void) {
    if (ordered || deadline_epoch_ms == NEVER) return;
    int64_t left_ms = deadline_epoch_ms - epoch_ms();
    if (left_ms <= 0)
        stop_begin("TIME_LIMIT", STOP_GENTLY, deadline_note);
    else
        wake_at(now_ms() + left_ms);
}

// Returns whether there is no process left to wait for.
static bool clear_processes(void) {
    if (!tasks_have_processes()) return tasks_all_ended();
    if (tasks_all_ended() && !ordered && spec.spares_detached) {
        for (uint32_t i = 0; i < spec.task_count; i++)
            if (tasks[i].group > 0) kill(-tasks[i].group, SIGKILL);
        return true;
    }
    // After a SIGTERM every process has its time to clean up, also one whose shell has died of the signal.
    if (tasks_all_ended() && !ordered) kill_by(now_ms());
    if (!stop_killing()) {
        wake_at(kill_at_ms);
        return false;
    }
    cell_freeze(false);
    cell_kill();
    tree_signal(SIGKILL);
    wake_at(now_ms() + KILL_AGAIN_MS);
    // A process of another user, or one stuck in the kernel, must not hold the node for ever.
    if (now_ms() - kill_at_ms < spec.unkillable_ms) return false;
    left_processes = true;
    note("Some processes of the step could not be killed, and are left behind.");
    return true;
}

void stop_advance(void) {
    watch_deadline();
    if (emptied_at_ms == NEVER && clear_processes()) {
        emptied_at_ms = now_ms();
        ended_epoch_ms = epoch_ms();
        overuse_conclude();
        output_finish();
    }
    if (emptied_at_ms != NEVER && ordered && give_up_at_ms == NEVER) give_up_at_ms = now_ms() + LAST_OUTPUT_MS;
    wake_at(give_up_at_ms);
}

bool stop_ordered(void) {
    return ordered;
}

bool stop_killing(void) {
    return now_ms() >= kill_at_ms;
}

bool stop_finished(void) {
    if (emptied_at_ms == NEVER) return false;
    if (may_yet_be_interrupted()) {
        wake_at(emptied_at_ms + SAME_MOMENT_MS);
        return false;
    }
    return (output_finished() && files_written() && relay_acknowledged()) || now_ms() >= give_up_at_ms;
}

bool stop_left_processes(void) {
    return left_processes;
}

const char *stop_cause(void) {
    return cause ? cause : "";
}

int64_t stop_ended_epoch_ms(void) {
    return ended_epoch_ms;
}
