// The caller's files, which only the caller may open. Each files_ function serves one call and sends its reply.
#pragma once

#include "../common/fields.h"

void files_read(uint32_t call, struct slice fields);
void files_read_all_input(uint32_t call, struct slice fields);
void files_stat(uint32_t call, struct slice fields);
void files_write(uint32_t call, struct slice fields);

// Creates the folders above a path as far as it can. Using the path then reports what went wrong.
void make_parent_folders(const char *path);
