// A supervisor's life: claim, open the files, start the tasks, serve until no process and no output is left, record.
// It has one thread, and all signals blocked.
#include "supervise.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "cell.h"
#include "claim.h"
#include "events.h"
#include "files.h"
#include "input.h"
#include "output.h"
#include "overuse.h"
#include "peers.h"
#include "pmi.h"
#include "pmix.h"
#include "protocol.h"
#include "relay.h"
#include "spec.h"
#include "stop.h"
#include "tasks.h"
#include "usage.h"
#include "wakeful.h"

static int signals;

static void block_signals(void) {
    sigset_t set;
    sigfillset(&set);
    sigprocmask(SIG_SETMASK, &set, NULL);
    signal(SIGCHLD, SIG_DFL);
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    sigaddset(&set, SIGCONT);
    sigaddset(&set, SIGTERM);
    sigaddset(&set, SIGHUP);
    sigaddset(&set, SIGINT);
    signals = signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
    if (signals < 0) _exit(1);
}

// Reaps last, so that tasks which got our SIGTERM at the same moment count as interrupted.
static void on_signals(void *unused) {
    (void)unused;
    struct signalfd_siginfo signal;
    while (read(signals, &signal, sizeof signal) > 0)
        if (signal.ssi_signo != SIGCHLD && signal.ssi_signo != SIGCONT) stop_interrupt();
    tasks_reap();
}

// Linux no longer enforces this limit, yet every descendant inherits it, whatever its session or its environment. If we
// are killed, the agent finds them by it.
static void mark_descendants(void) {
    struct rlimit locks;
    getrlimit(RLIMIT_LOCKS, &locks);
    locks.rlim_cur = spec.mark;
    setrlimit(RLIMIT_LOCKS, &locks);
}

// Returns false, without waiting, once the step is over.
static bool serve_round(void) {
    watch(signals, POLLIN, on_signals, NULL);
    overuse_advance();
    stop_advance();
    usage_advance();
    output_advance();
    files_advance();
    input_advance();
    peers_advance();
    pmi_advance();
    pmix_advance();
    if (stop_finished() && (stop_ordered() || peers_have_journal())) return false;
    await_events();
    return true;
}

static bool serve_while_opening(void) {
    wake_at(0);
    serve_round();
    return !stop_ordered();
}

static void record_exit(void) {
    struct buffer record = {0};
    size_t start = frame_begin(&record, FRAME_ENDED);
    put_u64(&record, (uint64_t)stop_ended_epoch_ms());
    put_string(&record, stop_cause());
    put_string(&record, tasks_failure());
    put_string(&record, *overuse_remark() ? overuse_remark() : files_remark());
    put_u8(&record, *overuse_remark() != '\0');
    put_u8(&record, stop_left_processes());
    put_u32(&record, spec.task_count);
    for (uint32_t i = 0; i < spec.task_count; i++) tasks_put_status(&record, &tasks[i]);
    usage_put(&record);
    frame_end(&record, start);
    claim_record(&record);
    peers_farewell(&record);
}

void supervise(int connection, int fence) {
    setsid();
    block_signals();
    stay_awake();
    spec_receive(connection);
    claim_take(connection);
    close(fence);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    mark_descendants();

    tasks_prepare();
    pmix_prepare();
    peers_start(connection);
    stop_pace(spec.pace);
    tasks_start(files_open(serve_while_opening) && cell_prepare());
    while (serve_round()) continue;
    cell_remove();
    record_exit();
    _exit(0);
}
