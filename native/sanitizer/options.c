// The sanitizers' settings are compiled in, since a supervisor has neither our environment nor our standard error.
// Leaks are not reported: both programs leave what they hold for life to their exit.
#define OPTIONS "log_path=" REPORTS "/report:detect_leaks=0:print_stacktrace=1"

const char *__asan_default_options(void) {
    return OPTIONS;
}

const char *__ubsan_default_options(void) {
    return OPTIONS;
}
