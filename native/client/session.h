// The main loop: sends the request to each daemon that comes, and serves its calls until one gives the exit status.
#pragma once

_Noreturn void session_run(void);
