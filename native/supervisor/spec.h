// What to run, as the agent worked it out. A text that is absent is empty.
#pragma once

#include <stdbool.h>

#include "../common/fields.h"

enum route_kind { ROUTE_NULL, ROUTE_RELAY, ROUTE_FILE, ROUTE_LABELLED_FILE, ROUTE_TERMINAL };

struct route {
    enum route_kind kind;
    uint32_t file;
};

enum file_mode { FILE_READ, FILE_TRUNCATE, FILE_APPEND };

struct file_spec {
    char *path;
    enum file_mode mode;
    char *open_message;
};

struct limit {
    int resource;
    uint64_t value;
};

struct hooks {
    uint32_t count;
    struct hook {
        char *program, *message;
        uint32_t seconds; // Its time limit.
    } * items;
};

struct task_spec {
    uint32_t rank;
    char *label;
    struct route routes[3]; // By descriptor.
    char **arguments;
    char **programs; // Tried in turn.
    char *exec_message;
    char **variables; // Beside the step's.
};

struct spec {
    char *claim_path, *socket_path; // Within the spool.
    struct slice claim;
    uint64_t mark;
    bool relayed, unbuffered;
    bool input_shared; // Tasks on other nodes read the same input.
    int64_t kill_wait_ms, sampling_ms, unkillable_ms;
    bool spares_detached; // What has left its task's process group outlives the task.
    char **counters[2];   // The files that count what the fabric has received, and sent.
    struct slice pace;    // The fields of a FRAME_PACE.
    uint32_t umask;
    uint32_t limit_count;
    struct limit *limits;
    char *directory, *fallback_directory, *directory_message, *directory_remark;
    char *message_prefix;
    struct slice window; // The fields of a FRAME_RESIZE.
    struct hooks prologs, epilogs;
    char *pid_variable;
    char **variables;
    uint32_t file_count;
    struct file_spec *files;
    struct route notes;
    struct slice journal_opening;
    int pmi_descriptor; // Where a task has its PMI socket; 0 for none.
    struct slice pmix;  // Empty unless PMIx is offered.
    uint32_t task_count;
    struct task_spec *tasks;
};

extern struct spec spec;

// Reads the first frame of the connection, and no more. Exits if there is none that it can use.
void spec_receive(int connection);

// Takes a list's count, and returns room for its items.
void *spec_take_array(struct slice *from, uint32_t *count, size_t item_size);

// A new string: one of the spec's messages, with the detail in place of its last "%s".
char *spec_message(const char *message, const char *detail);
