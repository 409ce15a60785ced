package sluice.cli.request;

import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import sluice.cli.command.Option;

/** The option rows that sbatch, salloc and srun share, each with the variables that stand for it in that command. */
public final class JobOptions {
    private JobOptions() {}

    /** srun and sbatch add -i, -o and -e themselves, since those mean different things in the two. */
    public static List<Option<JobRequest>> of(Submitter submitter) {
        return Stream.of(
                        GeneralOptions.ROWS,
                        ResourceOptions.ROWS,
                        SchedulingOptions.ROWS,
                        HardwareOptions.ROWS,
                        SiteOptions.ROWS,
                        submitter == Submitter.SALLOC ? List.<Option<JobRequest>>of() : GeneralOptions.LAUNCHING,
                        submitter == Submitter.SBATCH ? List.<Option<JobRequest>>of() : GeneralOptions.INTERACTIVE,
                        submitter == Submitter.SRUN ? List.<Option<JobRequest>>of() : SiteOptions.ALLOCATING)
                .flatMap(List::stream)
                .map(row -> row.withEffect(noting(row)).variable(OptionVariables.standingFor(row.name(), submitter)))
                .toList();
    }

    /** The shared rows and a command's own, for a command whose settings hold a request. */
    public static <S> List<Option<S>> with(Submitter submitter, Function<S, JobRequest> request, List<Option<S>> own) {
        return Stream.concat(own.stream(), of(submitter).stream().map(row -> row.within(request)))
                .sorted(Comparator.comparing(Option::name))
                .toList();
    }

    private static BiConsumer<JobRequest, String> noting(Option<JobRequest> row) {
        return row.effect().andThen((request, value) -> request.note(row.name(), value));
    }
}
