#include "outage.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "home.h"
#include "output.h"
#include "report.h"
#include "request.h"
#include "signals.h"
#include "tty.h"

enum {
    PATIENCE_MS = 30000,
    SIGNAL_PATIENCE_MS = 5000, // How long Ctrl-C is kept for a daemon that may be restarting, before it ends us.
    MIN_PAUSE_MS = 10,
    MAX_PAUSE_MS = 500,
};

// Workflow tools recognise these lines, and only the client is there to print them.
static const struct {
    const char *command, *prefix;
} SLURM_WORDING[] = {
    {"sbatch", "sbatch: error: Batch job submission failed"},
    {"srun", "srun: error: Unable to allocate resources"},
    {"salloc", "salloc: error: Job submit/allocate failed"},
    {"squeue", "slurm_load_jobs error"},
    {"sinfo", "slurm_load_partitions"},
};

static bool request_was_sent;
static struct outage {
    int64_t began_ms, signalled_ms; // 0 until it happens.
    bool announced;
} outage;

static int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static const char *how_to_start(void) {
    return home_is_shared() && geteuid() != 0 ? "Ask an administrator to start it" : "Start it with `sluice up`";
}

static _Noreturn void give_up(const char *cause, const char *remedy) {
    tty_restore();
    const char *prefix = formatted("%s: error", command_name);
    for (size_t i = 0; i < sizeof SLURM_WORDING / sizeof *SLURM_WORDING; i++)
        if (strcmp(SLURM_WORDING[i].command, command_name) == 0) prefix = SLURM_WORDING[i].prefix;
    fprintf(stderr, "%s: Unable to contact slurm controller (connect failure)\n", prefix);
    report("The cluster in %s %s. %s", home_path(), cause, remedy);
    exit(1);
}

static void end_if_signalled(bool stopped) {
    int number = signals_kept_ending();
    if (!number) return;
    if (!outage.signalled_ms) outage.signalled_ms = now_ms();
    if (stopped || now_ms() - outage.signalled_ms >= SIGNAL_PATIENCE_MS) signals_die_of(number);
}

static void announce_once(bool stopped) {
    if (outage.announced) return;
    outage.announced = true;
    tty_leave_raw_mode(); // So that Ctrl-C works. The command's next run enters it again.
    report("The cluster in %s %s. Waiting for `sluice up`.", home_path(), stopped ? "was stopped" : "does not answer");
}

int outage_pause_ms(void) {
    if (!outage.began_ms) outage.began_ms = now_ms();
    int64_t waited_ms = now_ms() - outage.began_ms;
    bool stopped = !home_expects_daemon();
    end_if_signalled(stopped);
    if (request_is_resumable()) {
        if (stopped || waited_ms >= PATIENCE_MS) announce_once(stopped);
    } else if (output_has_begun()) {
        while (output_fd() >= 0) output_write();
        give_up("went away in the middle of its answer", "Run the command again.");
    } else if (stopped && !request_was_sent && !getenv("SLURM_JOB_ID")) {
        give_up("is not running", formatted("%s.", how_to_start()));
    } else if (waited_ms >= PATIENCE_MS) {
        give_up(
            "has not answered for 30 s",
            formatted("%s%s.", how_to_start(), request_was_sent ? ", and check whether the command took effect" : ""));
    }
    int64_t pause_ms = MIN_PAUSE_MS + waited_ms / 20;
    return pause_ms < MAX_PAUSE_MS ? (int)pause_ms : MAX_PAUSE_MS;
}

void outage_request_sent(void) {
    request_was_sent = true;
}

void outage_over(void) {
    outage = (struct outage){0};
}
