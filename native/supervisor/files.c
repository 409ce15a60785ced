#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include "../common/memory.h"
#include "events.h"
#include "owner.h"
#include "relay.h"
#include "spec.h"
#include "tasks.h"

enum { PATIENCE_US = 100 * 1000, MAX_UNSENT_NOTE_BYTES = 1 << 20 };

static struct file {
    int fd;
    bool regular;
    struct buffer unsent;
} * files;

static uint32_t opened;
static char *remark = "";

static void interrupt(int number) {
    (void)number;
}

static void set_alarms(bool on) {
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt}, NULL);
    sigprocmask(on ? SIG_UNBLOCK : SIG_BLOCK, &alarm, NULL);
    struct timeval interval = {0, on ? PATIENCE_US : 0};
    setitimer(ITIMER_REAL, &(struct itimerval){interval, interval}, NULL);
}

// Returns the error that best says why a folder is still missing, or 0.
static int make_folders(char *path) {
    int error = 0;
    for (char *slash = path; !error && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (stat(path, &(struct stat){0}) < 0 && mkdir(path, 0777) < 0 && errno != EEXIST) error = errno;
        *slash = '/';
    }
    return error;
}

static int open_file(const struct file_spec *file) {
    if (file->mode == FILE_READ) return open(file->path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    // Always appending keeps several writers from overwriting each other.
    int flags = O_WRONLY | O_CREAT | O_APPEND | O_NOCTTY | O_CLOEXEC | (file->mode == FILE_TRUNCATE ? O_TRUNC : 0);
    int fd = open(file->path, flags, 0666);
    if (fd >= 0 || errno != ENOENT) return fd;
    errno = make_folders(file->path);
    return errno ? -1 : open(file->path, flags, 0666);
}

static void check_directory(void) {
    owner_borrow();
    if (stat(formatted("%s/.", spec.directory), &(struct stat){0}) < 0)
        remark = spec_message(spec.directory_remark, strerror(errno));
    owner_return();
}

bool files_open(bool (*serve)(void)) {
    check_directory();
    if (spec.file_count == 0) return true;
    files = resize(NULL, spec.file_count * sizeof *files);
    while (opened < spec.file_count) {
        mode_t own_umask = umask(spec.umask);
        set_alarms(true);
        owner_borrow();
        int fd = open_file(&spec.files[opened]);
        int error = errno;
        struct stat status;
        if (fd >= 0) files[opened++] = (struct file){fd, fstat(fd, &status) == 0 && S_ISREG(status.st_mode), {0}};
        owner_return();
        set_alarms(false);
        umask(own_umask);
        if (fd >= 0) continue;
        if (error != EINTR) {
            char *cause = spec_message(spec.files[opened].open_message, strerror(error));
            tasks_fail(*remark ? formatted("%s. %s", cause, remark) : cause);
        }
        if (error != EINTR || !serve()) return false;
    }
    return true;
}

const char *files_remark(void) {
    return remark;
}

int files_descriptor(uint32_t file) {
    return files[file].fd;
}

// What cannot be written at all is dropped, as a task's own output would be.
static void flush(void *subject) {
    struct file *file = subject;
    if (!file->regular) set_alarms(true);
    owner_borrow();
    ssize_t sent = write(file->fd, file->unsent.bytes, file->unsent.length);
    bool later = sent < 0 && (errno == EINTR || errno == EAGAIN);
    owner_return();
    if (!file->regular) set_alarms(false);
    buffer_drop_front(&file->unsent, sent > 0 ? (size_t)sent : later ? 0 : file->unsent.length);
    wake_at(0);
}

void files_write(uint32_t file, const void *bytes, size_t count) {
    bool waiting = !files_have_room(file);
    buffer_append(&files[file].unsent, bytes, count);
    if (!waiting) flush(&files[file]);
}

bool files_have_room(uint32_t file) {
    return files[file].unsent.length == 0;
}

bool files_written(void) {
    for (uint32_t i = 0; i < opened; i++)
        if (!files_have_room(i)) return false;
    return true;
}

void files_advance(void) {
    for (uint32_t i = 0; i < opened; i++)
        if (!files_have_room(i)) watch(files[i].fd, POLLOUT, flush, &files[i]);
}

void note(const char *text) {
    char *line = formatted("%s%s\n", spec.message_prefix, text);
    if (spec.notes.kind != ROUTE_FILE || spec.notes.file >= opened)
        relay_notice((struct slice){(uint8_t *)line, strlen(line) - 1});
    else if (files[spec.notes.file].unsent.length < MAX_UNSENT_NOTE_BYTES)
        files_write(spec.notes.file, line, strlen(line));
    free(line);
}
