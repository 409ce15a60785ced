package sluice.cli.request;

import static sluice.cli.command.Option.NO_LETTER;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.model.job.Labels;
import sluice.model.job.Mail;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.model.text.Text;

/** Options that name and describe a job, and those that shape the command's own behaviour. */
final class GeneralOptions {
    private static final Pattern SAMPLING =
            Pattern.compile("(?:(task|energy|network|filesystem|lustre)=)?(\\d{1,9})", Pattern.CASE_INSENSITIVE);

    static final List<Option<JobRequest>> ROWS = List.of(
            Option.value(
                    'J', "job-name", "NAME", "name the job", (request, text) -> request.name = Values.orNull(text)),
            Option.value('D', "chdir", "DIR", "run in this directory", GeneralOptions::setDirectory),
            label('A', "account", "NAME", "label the job with an account", Labels::withAccount),
            label('q', "qos", "NAME", "label the job with a quality of service", Labels::withQos),
            label(NO_LETTER, "wckey", "KEY", "label the job with a workload key", Labels::withWckey),
            label(NO_LETTER, "comment", "TEXT", "keep a comment with the job", Labels::withComment),
            label(NO_LETTER, "extra", "TEXT", "keep more text with the job", Labels::withExtra),
            Option.value(
                    NO_LETTER,
                    "mail-type",
                    "EVENTS",
                    "send mail at BEGIN, END, FAIL, ALL and so on",
                    GeneralOptions::addMailTypes),
            Option.value(
                    NO_LETTER,
                    "mail-user",
                    "ADDRESS",
                    "send that mail here",
                    (request, text) -> request.mail = new Mail(request.mail.types(), Values.orNull(text))),
            Option.value(
                    NO_LETTER,
                    "acctg-freq",
                    "task=SECONDS",
                    "sample the tasks' usage this often",
                    GeneralOptions::setSampling),
            Values.keptFlag('Q', "quiet", "print only errors and warnings"),
            Option.<JobRequest>flag(
                    'v', "verbose", "show the options as they were understood", request -> request.verbosity++));

    /** For sbatch and srun, which start programs on the nodes. */
    static final List<Option<JobRequest>> LAUNCHING = List.of(
            Option.value(
                    NO_LETTER,
                    "export",
                    "VARIABLES",
                    "pass on ALL, NONE or the listed variables",
                    (request, text) -> request.export = Export.parse(text)),
            Option.value(
                    NO_LETTER,
                    "open-mode",
                    "MODE",
                    "append to or truncate the output files",
                    GeneralOptions::setOpenMode),
            Option.optionalValue(
                    NO_LETTER,
                    "propagate",
                    "LIMITS",
                    "pass on only these resource limits",
                    (request, text) -> request.propagatedLimits = Propagation.parse(text)),
            Values.keptFlag(NO_LETTER, "test-only", "say when the job would start, and submit nothing"));

    /** For salloc and srun, which wait for their job. */
    static final List<Option<JobRequest>> INTERACTIVE = List.of(
            Option.optionalValue(
                    'I',
                    "immediate",
                    "SECONDS",
                    "give up unless the job starts at once, or this soon",
                    (request, text) ->
                            request.immediateSeconds = text.isEmpty() ? 1 : Values.number("immediate", text, 0)),
            Option.unsupported(NO_LETTER, "x11", Option.Argument.OPTIONAL, "X11 is not forwarded"));

    private GeneralOptions() {}

    private static Option<JobRequest> label(
            char letter,
            String name,
            String valueName,
            String description,
            BiFunction<Labels, @Nullable String, Labels> with) {
        return Option.value(
                letter,
                name,
                valueName,
                description,
                (request, text) -> request.labels = with.apply(request.labels, Values.orNull(text)));
    }

    private static void setDirectory(JobRequest request, String text) {
        request.directory = text.isEmpty() ? null : request.context.invocation().resolve(text);
    }

    /** Types add up over repeated options, and NONE clears them. As in Slurm, one known type makes a list valid. */
    private static void addMailTypes(JobRequest request, String text) {
        Set<Mail.Type> types = EnumSet.noneOf(Mail.Type.class);
        List<String> words = Text.split(text, ',');
        var complaints = new ArrayList<String>();
        for (String word : words) {
            try {
                types.addAll(Mail.parseTypes(word));
            } catch (Refused unknown) {
                complaints.add(unknown.refusal().explanation());
            }
        }
        if (complaints.size() == words.size()) throw Values.invalid("mail-type", String.join(" ", complaints));
        complaints.forEach(request::warn);
        types.addAll(request.mail.types());
        if (words.stream().anyMatch("NONE"::equalsIgnoreCase)) types.clear();
        request.mail = new Mail(Collections.unmodifiableSet(types), request.mail.recipient());
    }

    /** Only tasks are sampled; the other kinds belong to profiling, which is off. */
    private static void setSampling(JobRequest request, String text) {
        for (String item : Text.split(text, ',')) {
            Matcher interval = SAMPLING.matcher(item);
            if (!interval.matches()) {
                throw Exit.error(Submitter.USAGE_STATUS, "Invalid --acctg-freq specification: " + item)
                        .explained("Write it like task=10.");
            }
            if (interval.group(1) == null || interval.group(1).equalsIgnoreCase("task")) {
                request.samplingInterval = Duration.ofSeconds(Digits.value(interval.group(2)));
            }
        }
    }

    /** Slurm reads the first letter alone, and passes the mode on to steps in that form. */
    private static void setOpenMode(JobRequest request, String text) {
        String mode = text.toLowerCase(Locale.ROOT);
        if (!mode.startsWith("a") && !mode.startsWith("t"))
            throw Values.invalid("open-mode", "Write append or truncate.");
        request.append = mode.startsWith("a");
    }
}
