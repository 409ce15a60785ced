// Our descendants, as /proc shows them. Since we are a subreaper, none can leave the tree.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

struct process {
    pid_t pid, parent, group;
    size_t top; // The index of its ancestor that is our child.
    char state;
    // These three include the children that it has waited for.
    uint64_t user_ticks, system_ticks, major_faults;
    uint64_t virtual_bytes, resident_pages;
};

// Parents come before their children. The list is valid until the next call, and may miss one that is being forked.
size_t tree_list(const struct process **processes);

// Signals each once, and returns how many were neither stopped nor dead. One that is changing its group may be missed.
size_t tree_signal(int number);

void tree_suspend(void);
