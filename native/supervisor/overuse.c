#include "overuse.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "../common/memory.h"
#include "events.h"
#include "files.h"
#include "io.h"
#include "spec.h"
#include "stop.h"
#include "tree.h"
#include "usage.h"

enum { FIRST_SAMPLE_MS = 100, LONGEST_PAUSE_MS = 1000, KIB = 1024, MIB = 1 << 20 };

static char *events_file, *peak_file;
static uint64_t sampled_limit_bytes, sampled_excess_bytes;
static char *one_kill_note, *kills_note, *sampled_note, *peak_note;
static char *remark = "";
static int64_t pause_ms = FIRST_SAMPLE_MS, next_sample_ms = NEVER;

void overuse_take(struct slice *from) {
    events_file = take_string(from);
    peak_file = take_string(from);
    sampled_limit_bytes = take_u64(from);
    one_kill_note = take_string(from);
    kills_note = take_string(from);
    sampled_note = take_string(from);
    peak_note = take_string(from);
    if (sampled_limit_bytes > 0) next_sample_ms = now_ms() + pause_ms;
}

// What a cgroup could not take back: shared pages count once, and those of files not at all.
static uint64_t own_bytes(const struct process *process, uint64_t resident_bytes) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/smaps_rollup", process->pid);
    uint64_t all_kib = read_number(path, "\nPss:");
    if (all_kib == 0) return kill(process->pid, 0) == 0 ? resident_bytes : 0;
    uint64_t file_kib = read_number(path, "\nPss_File:");
    return all_kib > file_kib ? (all_kib - file_kib) * KIB : 0;
}

// The exact figure walks every page table, so it is asked for only when the rough one is over the limit.
static uint64_t sample_bytes(bool exact) {
    const struct process *processes;
    uint64_t sum = 0;
    for (size_t i = 0, count = tree_list(&processes); i < count; i++) {
        uint64_t resident_bytes = processes[i].resident_pages * (uint64_t)sysconf(_SC_PAGESIZE);
        sum += exact ? own_bytes(&processes[i], resident_bytes) : resident_bytes;
    }
    return sum;
}

void overuse_advance(void) {
    if (stop_ordered()) return;
    if (now_ms() >= next_sample_ms) {
        uint64_t bytes = sample_bytes(false) > sampled_limit_bytes ? sample_bytes(true) : 0;
        if (bytes > sampled_limit_bytes) {
            sampled_excess_bytes = bytes;
            usage_sample();
            stop_begin("", STOP_AT_ONCE, spec_message(sampled_note, formatted("%" PRIu64, bytes)));
        }
        pause_ms = 2 * pause_ms < LONGEST_PAUSE_MS ? 2 * pause_ms : LONGEST_PAUSE_MS;
        next_sample_ms = now_ms() + pause_ms;
    }
    wake_at(next_sample_ms);
}

static uint64_t kernel_kills(void) {
    return *events_file ? read_number(events_file, "\noom_kill ") : 0;
}

bool overuse_found(void) {
    return *remark || sampled_excess_bytes > 0 || kernel_kills() > 0;
}

void overuse_conclude(void) {
    uint64_t kills = kernel_kills();
    if (kills == 0 && sampled_excess_bytes == 0) return;
    if (kills > 0) note(spec_message(kills == 1 ? one_kill_note : kills_note, formatted("%" PRIu64, kills)));
    uint64_t peak_bytes = kills > 0 ? read_number(peak_file, "") : sampled_excess_bytes;
    if (peak_bytes == 0) peak_bytes = usage_peak_bytes(); // Before Linux 5.19, cgroup v2 keeps no peak.
    remark = spec_message(peak_note, formatted("%" PRIu64, (peak_bytes + MIB - 1) / MIB));
    note(remark);
}

const char *overuse_remark(void) {
    return remark;
}
