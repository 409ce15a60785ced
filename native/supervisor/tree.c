#include "tree.h"

#include <dirent.h>
#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "io.h"

enum { MAX_SUSPEND_PASSES = 16, PATH_BYTES = 64 };

static struct buffer descendants, everyone; // Of struct process.

static size_t count_of(const struct buffer *list) {
    return list->length / sizeof(struct process);
}

static struct process *item(const struct buffer *list, size_t index) {
    return (struct process *)list->bytes + index;
}

static void add(struct buffer *list, pid_t pid) {
    static struct buffer text;
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    const char *name_end = read_text(path, &text) ? memrchr(text.bytes, ')', text.length) : NULL;
    if (!name_end) return;
    struct process process = {.pid = pid};
    uint64_t faults, user, system;
    if (sscanf(name_end,
               ") %c %d %d %*s %*s %*s %*s %*s %*s %" SCNu64 " %" SCNu64 " %" SCNu64 " %" SCNu64 " %" SCNu64 " %" SCNu64
               " %*s %*s %*s %*s %*s %" SCNu64 " %" SCNu64,
               &process.state, &process.parent, &process.group, &faults, &process.major_faults, &user, &system,
               &process.user_ticks, &process.system_ticks, &process.virtual_bytes, &process.resident_pages) != 11)
        return;
    process.major_faults += faults;
    process.user_ticks += user;
    process.system_ticks += system;
    buffer_append(list, &process, sizeof process);
}

static void for_each_number(const char *folder, void (*visit)(pid_t, pid_t), pid_t context) {
    DIR *entries = opendir(folder);
    if (!entries) return;
    for (struct dirent *entry; (entry = readdir(entries));)
        if (atoi(entry->d_name) > 0) visit(atoi(entry->d_name), context);
    closedir(entries);
}

static void add_to_everyone(pid_t pid, pid_t unused) {
    (void)unused;
    add(&everyone, pid);
}

static void add_children_of_thread(pid_t thread, pid_t parent) {
    static struct buffer text;
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "/proc/%d/task/%d/children", parent, thread);
    if (!read_text(path, &text)) return;
    char *rest = (char *)text.bytes;
    for (long child; (child = strtol(rest, &rest, 10)) > 0;) add(&descendants, (pid_t)child);
}

static void add_children(pid_t parent) {
    if (count_of(&everyone) == 0) {
        char threads[PATH_BYTES];
        snprintf(threads, sizeof threads, "/proc/%d/task", parent);
        for_each_number(threads, add_children_of_thread, parent);
    }
    for (size_t i = 0; i < count_of(&everyone); i++)
        if (item(&everyone, i)->parent == parent)
            buffer_append(&descendants, item(&everyone, i), sizeof(struct process));
}

size_t tree_list(const struct process **processes) {
    descendants.length = everyone.length = 0;
    // Only a kernel that does not list children makes us read all of /proc.
    if (access("/proc/thread-self/children", R_OK) < 0) for_each_number("/proc", add_to_everyone, 0);
    add_children(getpid());
    for (size_t i = 0; i < count_of(&descendants); i++) item(&descendants, i)->top = i;
    for (size_t i = 0; i < count_of(&descendants); i++) {
        size_t first_child = count_of(&descendants);
        add_children(item(&descendants, i)->pid);
        for (size_t child = first_child; child < count_of(&descendants); child++)
            item(&descendants, child)->top = item(&descendants, i)->top;
    }
    *processes = (struct process *)descendants.bytes;
    return count_of(&descendants);
}

static bool first_of_its_group(const struct process *processes, size_t index) {
    for (size_t earlier = index; earlier-- > 0;)
        if (processes[earlier].group == processes[index].group) return false;
    return true;
}

// A signal to a group also reaches a member that is being forked. Only descendants can be in a descendant's group.
size_t tree_signal(int number) {
    const struct process *processes;
    size_t count = tree_list(&processes), active = 0;
    for (size_t i = 0; i < count; i++) {
        if (processes[i].group <= 1 || processes[i].group == getpgrp())
            kill(processes[i].pid, number);
        else if (first_of_its_group(processes, i))
            kill(-processes[i].group, number);
        if (!strchr("TtZ", processes[i].state)) active++;
    }
    return active;
}

void tree_suspend(void) {
    for (int pass = 0; pass < MAX_SUSPEND_PASSES && tree_signal(SIGSTOP) > 0; pass++) sched_yield();
}
