#include "home.h"

#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "files.h"
#include "report.h"

// SQLite's write-ahead log needs shared memory and locks that these do not give.
static const struct {
    uint32_t magic;
    const char *name;
} NETWORK_FILE_SYSTEMS[] = {
    {0x00006969, "NFS"},  {0xFF534D42, "CIFS"}, {0xFE534D42, "SMB"},    {0x0BD00BD0, "Lustre"}, {0x47504653, "GPFS"},
    {0x00C36400, "Ceph"}, {0x5346414F, "AFS"},  {0x19830326, "BeeGFS"}, {0xAAD7AAEA, "PanFS"},
};

static const char MACHINE_HOME[] = "/var/lib/sluice";
static const char SHARED_SOCKET[] = "/run/sluice/sluice.sock"; // A link to the socket in the shared cluster's home.

static char *chosen_home;
static bool in_var_tmp;

// Cuts the last name off a path, and returns that name.
static const char *cut_last_name(char *path) {
    char *slash = strrchr(path, '/');
    if (!slash) return "";
    *slash = '\0';
    return slash + 1;
}

// The path itself, or the nearest folder above it that exists.
static char *nearest_existing(const char *path) {
    char *nearest = formatted("/%s", path);
    while (nearest[1] && access(nearest, F_OK) != 0) cut_last_name(nearest);
    return nearest;
}

static const char *network_file_system_of(const char *existing) {
    struct statfs facts;
    if (statfs(existing, &facts) != 0) return NULL;
    for (size_t i = 0; i < sizeof NETWORK_FILE_SYSTEMS / sizeof *NETWORK_FILE_SYSTEMS; i++)
        if ((uint32_t)facts.f_type == NETWORK_FILE_SYSTEMS[i].magic) return NETWORK_FILE_SYSTEMS[i].name;
    return NULL;
}

static char *named_home(void) {
    const char *named = getenv("SLUICE_HOME");
    if (!named || !*named) return NULL;
    if (*named == '/') return formatted("%s", named);
    char directory[PATH_MAX];
    if (!getcwd(directory, sizeof directory))
        fail("SLUICE_HOME is a relative path, and the working directory is gone. Make it absolute.");
    return formatted("%s/%s", directory, named);
}

// An installed client is HOME/builds/ID/libexec/sluice-client.
static char *enclosing_home(void) {
    char path[PATH_MAX] = {0};
    if (readlink("/proc/self/exe", path, sizeof path - 1) <= 0) return NULL;
    for (int level = 0; level < 3; level++) cut_last_name(path);
    if (strcmp(cut_last_name(path), "builds") != 0) return NULL;
    char *lock = formatted("%s/sluice.lock", path);
    bool missing = access(lock, F_OK) != 0 && errno == ENOENT;
    free(lock);
    return missing ? NULL : formatted("%s", path);
}

static bool holds(const char *home, const char *name) {
    char *path = formatted("%s/%s", home, name);
    struct stat facts;
    bool found = lstat(path, &facts) == 0;
    free(path);
    return found;
}

static bool is_shared(const char *home) {
    struct stat facts;
    return holds(home, "shared") && stat(home, &facts) == 0 && facts.st_uid == 0;
}

// The link is gone after a reboot, and the folder then keeps users from starting clusters of their own unawares.
static char *machine_home(void) {
    char path[PATH_MAX] = {0};
    if (readlink(SHARED_SOCKET, path, sizeof path - 1) > 0 && *cut_last_name(path) && is_shared(path))
        return formatted("%s", path);
    bool serves_us = is_shared(MACHINE_HOME) || (geteuid() == 0 && holds(MACHINE_HOME, "role"));
    return serves_us ? formatted("%s", MACHINE_HOME) : NULL;
}

static bool is_own_and_local(const char *path) {
    char *existing = nearest_existing(path);
    struct stat facts;
    bool suits = stat(existing, &facts) == 0 && facts.st_uid == geteuid() && !network_file_system_of(existing);
    free(existing);
    return suits;
}

static char *default_home(void) {
    const char *state = getenv("XDG_STATE_HOME"), *user_home = getenv("HOME");
    struct utsname system;
    uname(&system);
    system.nodename[strcspn(system.nodename, "./")] = '\0';
    char *home = NULL;
    if (state && *state == '/')
        home = formatted("%s/sluice/%s", state, system.nodename);
    else if (user_home && *user_home == '/')
        home = formatted("%s/.local/state/sluice/%s", user_home, system.nodename);
    if (home && is_own_and_local(home)) return home;
    free(home);
    in_var_tmp = true;
    return formatted("/var/tmp/sluice-%u", geteuid()); // Unlike /tmp, it survives a reboot.
}

static char *existing_choice(void) {
    if (!chosen_home) chosen_home = named_home();
    if (!chosen_home) chosen_home = enclosing_home();
    if (!chosen_home) chosen_home = machine_home();
    return chosen_home;
}

const char *home_path(void) {
    if (!existing_choice()) chosen_home = default_home();
    return chosen_home;
}

void home_prefer_the_machines(void) {
    if (geteuid() == 0 && !existing_choice()) chosen_home = formatted("%s", MACHINE_HOME);
}

bool home_is_shared(void) {
    return is_shared(home_path());
}

void home_check_owner(void) {
    const char *home = home_path();
    if (!in_var_tmp && is_shared(home)) return;
    struct stat facts;
    // Anybody can plant a link in /var/tmp, so there the name itself must be ours.
    if ((in_var_tmp ? lstat : stat)(home, &facts) == 0 && facts.st_uid != geteuid())
        fail("%s belongs to uid %u, and a personal cluster serves only its owner. Set SLUICE_HOME to a folder of your "
             "own.",
             home, facts.st_uid);
}

// The daemon empties or fills these, so they must not be somebody's work. `up` makes control.lock before any of them.
static void check_nothing_is_in_the_way(const char *home) {
    static const char *const OWNED[] = {"bin", "builds", "spool", "state", "tmp"};
    for (size_t i = 0; i < sizeof OWNED / sizeof *OWNED; i++)
        if (holds(home, OWNED[i]) && !holds(home, "control.lock") && !holds(home, "state/sluice.db"))
            fail("%s/%s exists, and Sluice did not make it. Set SLUICE_HOME to a folder for the cluster alone.", home,
                 OWNED[i]);
}

void home_prepare(void) {
    const char *home = home_path();
    if (!in_var_tmp && is_shared(home)) return; // The daemon looks after its modes.
    char *existing = nearest_existing(home);
    const char *network = network_file_system_of(existing);
    free(existing);
    if (network)
        fail("%s is on %s, where a database cannot be kept safely. Set SLUICE_HOME to a folder on a local disk, or "
             "unset it to have one chosen.",
             home, network);
    make_parent_folders(home);
    struct stat facts;
    if ((mkdir(home, 0700) != 0 && errno != EEXIST) || stat(home, &facts) != 0)
        fail("Cannot create %s: %s. Set SLUICE_HOME to a folder that you can write.", home, strerror(errno));
    home_check_owner();
    if (!S_ISDIR(facts.st_mode) || facts.st_mode & S_ISVTX)
        fail("%s is %s. Set SLUICE_HOME to a folder for the cluster alone.", home,
             S_ISDIR(facts.st_mode) ? "shared between users" : "not a folder");
    check_nothing_is_in_the_way(home);
    if ((facts.st_mode & 0777) != 0700 && chmod(home, 0700) != 0)
        fail("Cannot make %s private: %s. Set SLUICE_HOME to a folder that you can write.", home, strerror(errno));
}

bool home_expects_daemon(void) {
    char *pid_file = formatted("%s/sluice.pid", home_path());
    struct stat facts;
    bool exists = stat(pid_file, &facts) == 0;
    free(pid_file);
    struct timespec uptime;
    clock_gettime(CLOCK_BOOTTIME, &uptime);
    return exists && facts.st_mtime >= time(NULL) - uptime.tv_sec - 1;
}
