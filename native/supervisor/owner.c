#include "owner.h"

#include <errno.h>
#include <grp.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "../common/memory.h"

static bool other;
static uid_t uid;
static gid_t gid, *groups;
static uint32_t group_count;

static void require(bool done) {
    if (done) return;
    perror("sluice-supervisor: cannot change to the job's user");
    _exit(1);
}

void owner_take(struct slice *from) {
    other = take_u8(from);
    uid = take_u32(from);
    gid = take_u32(from);
    group_count = take_u32(from);
    if (group_count > NGROUPS_MAX) fail_on_bad_frame();
    groups = resize(NULL, group_count * sizeof *groups);
    for (uint32_t i = 0; i < group_count; i++) groups[i] = take_u32(from);
}

static uint32_t parse_id(const char *text) {
    char *end;
    unsigned long id = strtoul(text, &end, 10);
    errno = EINVAL;
    require(end != text && !*end && id < UINT32_MAX);
    return (uint32_t)id;
}

void owner_parse(char **three_words) {
    other = true;
    uid = parse_id(three_words[0]);
    gid = parse_id(three_words[1]);
    groups = resize(NULL, strlen(three_words[2]) * sizeof *groups);
    for (char *rest = three_words[2], *id; (id = strsep(&rest, ","));) groups[group_count++] = parse_id(id);
}

// Root has no use for groups, so we keep the owner's.
static void join_groups(void) {
    static bool joined;
    if (!joined) require(setgroups(group_count, groups) == 0 && setresgid(gid, gid, gid) == 0 && getgid() == gid);
    joined = true;
}

void owner_borrow(void) {
    if (!other) return;
    int error = errno;
    join_groups();
    require(seteuid(uid) == 0);
    errno = error;
}

void owner_return(void) {
    int error = errno;
    if (other) require(seteuid(0) == 0);
    errno = error;
}

void owner_become(void) {
    if (!other) return;
    join_groups();
    require(setresuid(uid, uid, uid) == 0 && setuid(0) < 0);
    // Until its exec this process has our descriptors, which a debugger could use.
    require(prctl(PR_SET_DUMPABLE, 0) == 0);
}

bool owner_give(int fd) {
    return !other || fchown(fd, uid, (gid_t)-1) == 0;
}
