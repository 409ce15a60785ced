package sluice.cli.request;

import static sluice.cli.command.Option.NO_LETTER;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.model.job.Standing;
import sluice.model.refusal.Refused;
import sluice.model.signal.WarningSignal;
import sluice.model.text.Digits;
import sluice.model.text.Text;
import sluice.model.time.Dates;
import sluice.model.time.TimeLimit;
import sluice.model.time.TimeStyle;

/** Options that say where in the queue a job waits, when it may start and how long it may run. */
final class SchedulingOptions {
    private static final int DEFAULT_NICE = 100;
    private static final int MAX_NICE = Integer.MAX_VALUE - 2;

    static final List<Option<JobRequest>> ROWS = List.of(
            Option.value(
                    'p',
                    "partition",
                    "NAMES",
                    "run in whichever of these partitions has room first",
                    (request, text) -> request.partitions = Text.split(text, ',')),
            Values.parsed(
                    't',
                    "time",
                    "TIME",
                    "end it after this long: minutes, H:M:S or D-H",
                    TimeLimit::parse,
                    (request, limit) -> request.timing = request.timing.limitedTo(limit)),
            Values.parsed(
                    NO_LETTER,
                    "time-min",
                    "TIME",
                    "accept a limit this short to start sooner",
                    TimeLimit::parse,
                    (request, limit) ->
                            request.timing = request.timing.withLeastLimit(limit.isUnlimited() ? null : limit)),
            Option.value(
                    'b',
                    "begin",
                    "WHEN",
                    "start no earlier than this",
                    (request, text) -> request.timing = request.timing.withBegin(date(request, "begin", text))),
            Option.value(
                    NO_LETTER,
                    "deadline",
                    "WHEN",
                    "remove the job if it cannot end by then",
                    (request, text) -> request.timing = request.timing.withDeadline(date(request, "deadline", text))),
            Values.parsed(
                    NO_LETTER,
                    "signal",
                    "[B:]SIG[@SECONDS]",
                    "send a signal before the time limit",
                    WarningSignal::parse,
                    (request, warning) -> request.timing = request.timing.withWarning(warning)),
            Values.kept('d', "dependency", "TYPE:JOB", "wait for other jobs, as in afterok:12"),
            Option.flag('H', "hold", "wait until released", request -> request.held = true),
            Option.optionalValue(
                    NO_LETTER, "nice", "N", "lower the job's priority by N, or by 100", SchedulingOptions::setNice),
            Option.value(
                    NO_LETTER,
                    "priority",
                    "N",
                    "0 holds the job; TOP or another number is for administrators",
                    SchedulingOptions::setPriority));

    private SchedulingOptions() {}

    static void check(JobRequest request) {
        Instant begin = request.timing.begin();
        Instant deadline = request.timing.deadline();
        if (begin != null && deadline != null && begin.isAfter(deadline)) {
            throw Exit.error(1, "Incompatible begin and deadline time specification")
                    .explained("--begin falls after --deadline. Move one of them.");
        }
    }

    private static Instant date(JobRequest request, String option, String text) {
        ZoneId zone = TimeStyle.of(request.context.invocation().environment()).zone();
        try {
            return Dates.parse(text, request.context.clock().instant(), zone);
        } catch (Refused malformed) {
            String error = request.context.invocation().command() + ": error: Invalid --" + option + " specification";
            throw Exit.verbatim(Submitter.USAGE_STATUS, Dates.complaint(text), error)
                    .explained(malformed.refusal().explanation());
        }
    }

    private static void setNice(JobRequest request, String text) {
        boolean negative = text.startsWith("-");
        long size = text.isEmpty()
                ? DEFAULT_NICE
                : Digits.value(negative || text.startsWith("+") ? text.substring(1) : text);
        if (size == Digits.NOT_A_NUMBER) throw Values.invalid("nice", "Write a whole number, such as --nice=100.");
        if (size > MAX_NICE)
            throw Exit.error(Submitter.USAGE_STATUS, "Invalid --nice value, out of range (+/- " + MAX_NICE + ")");
        request.nice = (int) (negative ? -size : size);
    }

    private static void setPriority(JobRequest request, String text) {
        long priority = text.equalsIgnoreCase("TOP") ? Long.MAX_VALUE : Digits.value(text);
        if (priority < 0) throw Exit.error(Submitter.USAGE_STATUS, "Priority must be >= 0");
        if (priority == 0) request.held = true;
        else if (request.context.cluster().caller().administrator())
            request.priority = Math.min(priority, Standing.MAX_PRIORITY);
        else request.warn("Only an administrator may set --priority, so the job has the usual one.");
    }
}
