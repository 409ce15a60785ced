// The user whose step this is. Under a root daemon we stay root, so that the owner cannot stop or kill us, and borrow
// the owner's rights to touch the owner's files. If the step is of our own user, all of this does nothing. A change of
// identity that fails ends the process.
#pragma once

#include <stdbool.h>

#include "../common/fields.h"

// Takes the fields of sluice.node.user.Owner.
void owner_take(struct slice *from);

// Takes them from a command line: the uid, the gid, and the groups with commas between them.
void owner_parse(char **three_words);

// Between these two we have the owner's rights and no others. Both keep errno.
void owner_borrow(void);
void owner_return(void);

// For good.
void owner_become(void);

// Makes a pipe or a terminal the owner's, so that a task can open it again as /dev/stdout.
bool owner_give(int fd);
