#include "spec.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "../common/memory.h"
#include "cell.h"
#include "io.h"
#include "overuse.h"
#include "owner.h"
#include "protocol.h"

struct spec spec;

static struct buffer received; // The spec's slices point into it.

static void receive_until(int connection, size_t length) {
    while (received.length < length)
        if (read_more(connection, &received, length - received.length) <= 0) _exit(0);
}

void *spec_take_array(struct slice *from, uint32_t *count, size_t item_size) {
    *count = take_u32(from);
    if (*count > from->length) fail_on_bad_frame();
    return resize(NULL, *count * item_size);
}

static struct route take_route(struct slice *from) {
    struct route route;
    route.kind = take_u8(from);
    route.file = take_u32(from);
    bool has_file = route.kind == ROUTE_FILE || route.kind == ROUTE_LABELLED_FILE;
    if (route.kind > ROUTE_TERMINAL || (has_file && route.file >= spec.file_count)) fail_on_bad_frame();
    return route;
}

static struct hooks take_hooks(struct slice *from) {
    struct hooks hooks;
    hooks.items = spec_take_array(from, &hooks.count, sizeof *hooks.items);
    for (uint32_t i = 0; i < hooks.count; i++) {
        hooks.items[i].program = take_string(from);
        hooks.items[i].message = take_string(from);
        hooks.items[i].seconds = take_u32(from);
    }
    return hooks;
}

static void take_setting(struct slice *from) {
    owner_take(from);
    spec.umask = take_u32(from);
    spec.limits = spec_take_array(from, &spec.limit_count, sizeof *spec.limits);
    for (uint32_t i = 0; i < spec.limit_count; i++) {
        spec.limits[i].resource = (int)take_u32(from);
        spec.limits[i].value = take_u64(from);
    }
    spec.directory = take_string(from);
    spec.fallback_directory = take_string(from);
    spec.directory_message = take_string(from);
    spec.directory_remark = take_string(from);
    spec.prologs = take_hooks(from);
    spec.epilogs = take_hooks(from);
    spec.pid_variable = take_string(from);
    spec.variables = take_strings(from);
}

static void take_streams(struct slice *from) {
    spec.unbuffered = take_u8(from);
    spec.input_shared = take_u8(from);
    spec.window = take_bytes(from);
    spec.files = spec_take_array(from, &spec.file_count, sizeof *spec.files);
    for (uint32_t i = 0; i < spec.file_count; i++) {
        spec.files[i].path = take_string(from);
        spec.files[i].mode = take_u8(from);
        spec.files[i].open_message = take_string(from);
    }
    spec.notes = take_route(from);
}

static void take_task(struct slice *from, struct task_spec *task) {
    task->rank = take_u32(from);
    task->label = take_string(from);
    for (int fd = 0; fd < 3; fd++) task->routes[fd] = take_route(from);
    task->arguments = take_strings(from);
    task->programs = take_strings(from);
    task->exec_message = take_string(from);
    task->variables = take_strings(from);
}

void spec_receive(int connection) {
    receive_until(connection, sizeof(uint32_t));
    size_t length = take_u32(&(struct slice){received.bytes, received.length});
    if (length > MAX_FRAME_BYTES) fail_on_bad_frame();
    receive_until(connection, sizeof(uint32_t) + length);
    struct slice *from = &(struct slice){received.bytes + sizeof(uint32_t), length};
    if (take_u8(from) != FRAME_SPEC || take_u32(from) != SPEC_VERSION) {
        refuse(connection, "The supervisor is of another build than the daemon", EPROTO);
        _exit(1);
    }
    spec.claim_path = take_string(from);
    spec.socket_path = take_string(from);
    spec.claim = take_bytes(from);
    spec.mark = take_u64(from);
    spec.relayed = take_u8(from);
    spec.kill_wait_ms = (int64_t)take_u64(from);
    spec.sampling_ms = (int64_t)take_u64(from);
    spec.pace = take_bytes(from);
    spec.message_prefix = take_string(from);
    take_setting(from);
    take_streams(from);
    spec.unkillable_ms = (int64_t)take_u64(from);
    spec.spares_detached = take_u8(from);
    cell_take(from);
    overuse_take(from);
    spec.counters[0] = take_strings(from);
    spec.counters[1] = take_strings(from);
    spec.journal_opening = take_bytes(from);
    spec.pmi_descriptor = (int)take_u32(from);
    spec.pmix = take_bytes(from);
    spec.tasks = spec_take_array(from, &spec.task_count, sizeof *spec.tasks);
    for (uint32_t i = 0; i < spec.task_count; i++) take_task(from, &spec.tasks[i]);
}

char *spec_message(const char *message, const char *detail) {
    const char *slot = strrchr(message, '%');
    if (!slot || slot[1] != 's') return formatted("%s", message);
    return formatted("%.*s%s%s", (int)(slot - message), message, detail, slot + 2);
}
