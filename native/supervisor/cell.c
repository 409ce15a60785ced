#include "cell.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/bpf.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../common/memory.h"
#include "io.h"
#include "tasks.h"

static char **entrances, **folders;
static char *freezer, *frozen_word, *thawed_word, *killer;
static char *filtered_folder;
static struct slice device_filter;
static uint32_t binding_count;
static struct binding {
    struct slice mask;
    char *announcement;
} * bindings;

void cell_take(struct slice *from) {
    entrances = take_strings(from);
    folders = take_strings(from);
    freezer = take_string(from);
    frozen_word = take_string(from);
    thawed_word = take_string(from);
    killer = take_string(from);
    filtered_folder = take_string(from);
    device_filter = take_bytes(from);
    bindings = spec_take_array(from, &binding_count, sizeof *bindings);
    for (uint32_t i = 0; i < binding_count; i++) {
        bindings[i].mask = take_bytes(from);
        bindings[i].announcement = take_string(from);
    }
}

static bool tell(const char *path, const char *word) {
    int fd = *path ? open(path, O_WRONLY | O_CLOEXEC) : -1;
    bool told = fd >= 0 && write_all(fd, word, strlen(word));
    close_once(&fd);
    return told;
}

// The kernel wants the unused rest of a request to be zero, which an initializer does not promise of a union.
static bool filter_devices(void) {
    static union bpf_attr load, attach;
    load.prog_type = BPF_PROG_TYPE_CGROUP_DEVICE;
    load.insns = (uintptr_t)device_filter.bytes;
    load.insn_cnt = (uint32_t)(device_filter.length / sizeof(struct bpf_insn));
    load.license = (uintptr_t) "";
    int program = (int)syscall(SYS_bpf, BPF_PROG_LOAD, &load, sizeof load);
    int folder = program < 0 ? -1 : open(filtered_folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    attach.target_fd = (uint32_t)folder;
    attach.attach_bpf_fd = (uint32_t)program;
    attach.attach_type = BPF_CGROUP_DEVICE;
    attach.attach_flags = BPF_F_ALLOW_MULTI;
    bool attached = folder >= 0 && syscall(SYS_bpf, BPF_PROG_ATTACH, &attach, sizeof attach) == 0;
    close_once(&program);
    close_once(&folder);
    return attached;
}

bool cell_prepare(void) {
    if (device_filter.length == 0 || filter_devices()) return true;
    tasks_fail(formatted("Could not close other jobs' devices to %s: %s", filtered_folder, strerror(errno)));
    return false;
}

bool cell_enter(uint32_t task) {
    for (char **entrance = entrances; *entrance; entrance++)
        if (!tell(*entrance, "0")) return false;
    if (task >= binding_count || bindings[task].mask.length == 0) return true;
    return syscall(SYS_sched_setaffinity, 0, bindings[task].mask.length, bindings[task].mask.bytes) == 0;
}

const char *cell_announcement(uint32_t task) {
    return task < binding_count ? bindings[task].announcement : "";
}

void cell_freeze(bool frozen) {
    static bool is_frozen;
    if (frozen != is_frozen) tell(freezer, frozen ? frozen_word : thawed_word);
    is_frozen = frozen;
}

void cell_kill(void) {
    tell(killer, "1");
}

// The job's folders stay while another of its steps is in them.
void cell_remove(void) {
    for (char **folder = folders; *folder; folder++) rmdir(*folder);
}
