#pragma once

// Becomes the supervisor of the step that the connection describes. `fence` is closed once the step is claimed.
_Noreturn void supervise(int connection, int fence);
