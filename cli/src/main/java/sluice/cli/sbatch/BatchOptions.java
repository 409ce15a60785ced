package sluice.cli.sbatch;

import static sluice.cli.command.Option.NO_LETTER;

import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.cli.command.Option;
import sluice.cli.command.OptionTable;
import sluice.cli.request.JobOptions;
import sluice.cli.request.Submitter;
import sluice.cli.request.Values;

/** sbatch's own options, beside those that it shares with salloc and srun. */
final class BatchOptions {
    private static final Pattern LOGIN_MODE = Pattern.compile("\\d*[SLsl]?");

    private static final String USAGE = """
            sbatch [OPTIONS] [: OPTIONS]... [SCRIPT [ARGUMENTS]]
            Queues a script as a job and prints the job's id. Without SCRIPT or --wrap, the script is standard input.
            Lines that start with #SBATCH, before the script's first command, hold options too. SBATCH_* variables beat
            those, and the command line beats both.""";

    private BatchOptions() {}

    static OptionTable<BatchSettings> table() {
        List<Option<BatchSettings>> own = List.of(
                Option.value(
                        NO_LETTER,
                        "wrap",
                        "COMMAND",
                        "run this shell command in place of a script",
                        (settings, text) -> settings.wrapped = text),
                Option.<BatchSettings>value(
                                'a',
                                "array",
                                "INDICES[%N]",
                                "run once for each index, at most N at a time",
                                (settings, text) -> settings.array = text.isEmpty() ? null : text)
                        .variable("SBATCH_ARRAY_INX"),
                file('i', "input", "read standard input from this file", (settings, name) -> settings.input = name),
                file(
                        'o',
                        "output",
                        "write output here, not to slurm-%j.out",
                        (settings, name) -> settings.output = name),
                file(
                        'e',
                        "error",
                        "write standard error to a file of its own",
                        (settings, name) -> settings.error = name),
                Option.value(
                        NO_LETTER,
                        "export-file",
                        "FILE|FD",
                        "take the job's variables from these NUL-separated ones",
                        (settings, text) -> settings.exportFile = text),
                Option.optionalValue(
                                NO_LETTER,
                                "get-user-env",
                                "MODE",
                                "start from your login shell's variables",
                                BatchOptions::setLogin)
                        .variable("SBATCH_GET_USER_ENV"),
                Option.<BatchSettings>flag(
                                NO_LETTER,
                                "requeue",
                                "let the job be run again from its start",
                                settings -> settings.requeue = true)
                        .variable("SBATCH_REQUEUE"),
                Option.<BatchSettings>flag(
                                NO_LETTER,
                                "no-requeue",
                                "never run the job again",
                                settings -> settings.requeue = false)
                        .variable("SBATCH_NO_REQUEUE"),
                Option.value(
                        NO_LETTER,
                        "kill-on-invalid-dep",
                        "yes|no",
                        "cancel the job if its dependency can never be met",
                        (settings, text) -> settings.killOnInvalidDependency = Values.choice(
                                        "kill-on-invalid-dep", text, "yes", "no")
                                .equals("yes")),
                Option.<BatchSettings>flag(
                                NO_LETTER,
                                "ignore-pbs",
                                "do not read #PBS and #BSUB lines",
                                settings -> settings.ignoreOtherSchedulers = true)
                        .variable("SBATCH_IGNORE_PBS"),
                Option.flag(NO_LETTER, "parsable", "print the job's id alone", settings -> settings.parsable = true),
                Option.<BatchSettings>flag(
                                'W',
                                "wait",
                                "return when the job ends, with its exit code",
                                settings -> settings.waits = true)
                        .variable("SBATCH_WAIT"),
                Option.<BatchSettings>unsupported(
                                NO_LETTER,
                                "batch",
                                Option.Argument.REQUIRED,
                                "the script always runs on the job's first node")
                        .variable("SBATCH_BATCH"));
        return new OptionTable<>(
                "sbatch",
                USAGE,
                Submitter.USAGE_STATUS,
                JobOptions.with(Submitter.SBATCH, settings -> settings.request, own));
    }

    private static Option<BatchSettings> file(
            char letter, String name, String description, BiConsumer<BatchSettings, @Nullable String> set) {
        return Option.<BatchSettings>value(
                        letter,
                        name,
                        "PATTERN",
                        description,
                        (settings, text) -> set.accept(
                                settings,
                                text.isEmpty() ? null : text.equalsIgnoreCase("none") ? BatchSettings.NO_FILE : text))
                .variable("SBATCH_" + name.toUpperCase(Locale.ROOT));
    }

    private static void setLogin(BatchSettings settings, String text) {
        if (!LOGIN_MODE.matcher(text).matches())
            throw Values.invalid("get-user-env", "Write it alone, or like --get-user-env=10L.");
        settings.loginEnvironment = true;
    }
}
