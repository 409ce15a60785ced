// The step's one file in the spool. Creating it is the claim, its lock shows that we live, and the exit record is its
// last frame. It is never synced: a claim counts only in the boot that made it.
#pragma once

#include "../common/fields.h"

// Exits if the step is claimed already, or cannot be, or if the disk has no room for its exit record.
void claim_take(int connection);

// If the disk is full in spite of the room that was set aside, this waits until it is not.
void claim_record(const struct buffer *exit_record);
