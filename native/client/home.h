// Finds the cluster's home, the folder that holds all of its state. The launcher and the daemon ask this code too.
#pragma once

#include <stdbool.h>

// $SLUICE_HOME; else the home that this program is installed in; else that of the machine's shared cluster; else this
// user's default on this host. Absolute.
const char *home_path(void);

// For root, makes /var/lib/sluice the default. Call it before anything else here.
void home_prefer_the_machines(void);

// Whether it is root's, and serves every user.
bool home_is_shared(void);

// Fails if the home exists and is neither this user's own nor shared.
void home_check_owner(void);

// Creates the home if it is missing, and makes it private. Fails if it cannot hold a cluster's state.
void home_prepare(void);

// Whether a daemon was started since this machine booted, and has not stopped cleanly.
bool home_expects_daemon(void);
