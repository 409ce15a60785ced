package sluice.cli.srun;

import static sluice.cli.command.Option.NO_LETTER;

import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.cli.command.Option.Argument;
import sluice.cli.command.OptionTable;
import sluice.cli.request.JobOptions;
import sluice.cli.request.Submitter;
import sluice.cli.request.Values;
import sluice.cli.sbcast.Broadcast;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.step.CpuBinding;
import sluice.model.step.Stdio;
import sluice.model.text.Digits;
import sluice.model.text.Text;

/** srun's options: its own, and those that it shares with sbatch and salloc. */
final class SrunOptions {
    static final String JOB_ID = "jobid";
    static final String HET_GROUP = "het-group";

    private static final String BINDING_HELP = """
            --cpu-bind=[quiet|verbose,]TYPE, where verbose has each task say where it runs:
              none                   every task may use all of the step's CPUs
              threads, cores         each task gets as many as --cpus-per-task needs
              sockets, ldoms         each task gets the step's CPUs of a socket, or of a NUMA node
              rank, rank_ldom        the first task gets the first CPU or NUMA node, and so on
              map_cpu:0,2*3          one CPU for each task of a node, in turn; *3 repeats an item
              mask_cpu:0x3,0xC       the same with sets of CPUs
              map_ldom:, mask_ldom:  the same with NUMA nodes
            """;

    private static final List<Option<SrunSettings>> PLACEMENT = List.of(
            // SrunLine reads these two first, since they decide which of the job's variables count.
            value(NO_LETTER, JOB_ID, "JOB", "run within this job", (_, _) -> {})
                    .variable("SLURM_JOBID", "SLURM_JOB_ID"),
            value(NO_LETTER, HET_GROUP, "GROUPS", "run within these components of a heterogeneous job", (_, _) -> {})
                    .alias("pack-group"),
            value(
                    'r',
                    "relative",
                    "N",
                    "start at this node of the job, counted from 0",
                    (srun, text) -> srun.relative = Values.number("--relative", text, 0)),
            flag(NO_LETTER, "exact", "take only the CPUs that the tasks need", srun -> srun.exact = true)
                    .variable("SLURM_EXACT"),
            flag(
                    NO_LETTER,
                    "whole",
                    "take all the job's CPUs on the step's nodes (the default)",
                    srun -> srun.exact = false),
            flag(NO_LETTER, "overlap", "share resources with other steps", srun -> srun.overlap = true)
                    .variable("SLURM_OVERLAP"),
            flag(
                    NO_LETTER,
                    "external-launcher",
                    "see all the job's resources and hold none",
                    srun -> srun.launcher = true),
            Option.unsupported('Z', "no-allocate", Argument.NONE, "everything runs within a job"));

    private static final List<Option<SrunSettings>> STREAMS = List.of(
            value(
                            'i',
                            "input",
                            "FROM",
                            "give input to all, none or one rank, or from a file",
                            (srun, text) -> srun.input = route(text))
                    .variable("SLURM_STDINMODE", "SRUN_INPUT"),
            value(
                            'o',
                            "output",
                            "TO",
                            "show the output of all, none or one rank, or write it to files",
                            (srun, text) -> srun.output = route(text))
                    .variable("SLURM_STDOUTMODE", "SRUN_OUTPUT"),
            value('e', "error", "TO", "the same for standard error", (srun, text) -> srun.error = route(text))
                    .variable("SLURM_STDERRMODE", "SRUN_ERROR"),
            flag('l', "label", "put the rank before each line", srun -> srun.label = true)
                    .variable("SLURM_LABELIO"),
            flag(
                            'u',
                            "unbuffered",
                            "make the tasks write their output at once, as to a terminal",
                            srun -> srun.unbuffered = true)
                    .variable("SLURM_UNBUFFEREDIO"),
            Option.optionalValue(NO_LETTER, "pty", "0", "give task 0 a terminal", SrunOptions::setPty));

    private static final List<Option<SrunSettings>> ENDINGS = List.of(
            Option.<SrunSettings>optionalValue(
                            'K', "kill-on-bad-exit", "0|1", "end the step when a task fails", (srun, text) -> {
                                srun.killOnBadExit = text.isEmpty() || Values.number("--kill-on-bad-exit", text, 0) > 0;
                                srun.survivesBadExit = !srun.killOnBadExit;
                            })
                    .variable("SLURM_KILL_BAD_EXIT"),
            value(
                            'W',
                            "wait",
                            "SECONDS",
                            "end the step this long after its first task ends",
                            (srun, text) -> srun.waitSeconds = Values.number("--wait", text, 0))
                    .variable("SLURM_WAIT"),
            flag('X', "disable-status", "pass Ctrl-C to the tasks", srun -> srun.disableStatus = true)
                    .variable("SLURM_DISABLE_STATUS"),
            flag(
                    NO_LETTER,
                    "quit-on-interrupt",
                    "end the step at the first Ctrl-C",
                    srun -> srun.quitOnInterrupt = true));

    private static final List<Option<SrunSettings>> PROGRAMS = List.of(
            flag(
                    NO_LETTER,
                    "multi-prog",
                    "read each rank's command from the named file",
                    srun -> srun.multiProgram = true),
            flag(
                            'E',
                            "preserve-env",
                            "keep the job's SLURM_NTASKS and SLURM_NNODES",
                            srun -> srun.preserveEnvironment = true)
                    .alias("preserve-slurm-env"),
            hook("prolog", "run this here before the step", (srun, path) -> srun.prolog = path),
            hook("epilog", "run this here after the step", (srun, path) -> srun.epilog = path),
            hook("task-prolog", "run this on the node before each task", (srun, path) -> srun.taskProlog = path),
            hook("task-epilog", "run this on the node after each task", (srun, path) -> srun.taskEpilog = path),
            Option.<SrunSettings>optionalValue(
                            NO_LETTER,
                            "bcast",
                            "PATH",
                            "copy the program to the nodes, and run the copy",
                            (srun, text) -> srun.broadcastTo = text)
                    .variable("SLURM_BCAST"),
            Broadcast.<SrunSettings>sendLibsOption().variable("SLURM_SEND_LIBS"),
            Option.<SrunSettings>harmless(NO_LETTER, "bcast-exclude", Argument.REQUIRED, Broadcast.NO_LIBRARIES)
                    .variable("SLURM_BCAST_EXCLUDE"),
            Option.<SrunSettings>harmless(NO_LETTER, "compress", Argument.OPTIONAL, Broadcast.NO_COMPRESSION)
                    .variable("SLURM_COMPRESS"),
            value(
                            NO_LETTER,
                            "mpi",
                            "TYPE",
                            "how MPI ranks find each other; list shows the types",
                            (srun, text) -> srun.mpi = MpiType.named(text))
                    .variable("SLURM_MPI_TYPE"));

    private static final List<Option<SrunSettings>> TUNING = List.of(
            Option.<SrunSettings>value(
                            NO_LETTER,
                            "cpu-bind",
                            "TYPE",
                            "bind each task to CPUs; --cpu-bind=help lists the ways",
                            (srun, text) -> srun.cpuBinding = cpuBinding(text))
                    .alias("cpu_bind")
                    .variable("SLURM_CPU_BIND"),
            checked('T', "threads", "all nodes are reached at once", text -> Values.count("--threads", text))
                    .variable("SLURM_THREADS"),
            checked(
                    NO_LETTER,
                    "msg-timeout",
                    "srun waits for the cluster as long as it takes",
                    text -> Values.number("--msg-timeout", text, 0)),
            Option.harmless(NO_LETTER, "treewidth", Argument.REQUIRED, "each node is reached directly"),
            Option.<SrunSettings>harmless(
                            NO_LETTER, "slurmd-debug", Argument.REQUIRED, "a node's errors are always shown")
                    .variable("SLURMD_DEBUG"));

    static final OptionTable<SrunSettings> TABLE = new OptionTable<>(
            "srun",
            """
            srun [OPTIONS] COMMAND [ARGUMENTS] [: [OPTIONS] COMMAND [ARGUMENTS]]...
            Run tasks as a step of the surrounding job, or in a new job if there is none.
            """,
            Submitter.USAGE_STATUS,
            JobOptions.with(
                    Submitter.SRUN,
                    srun -> srun.request,
                    Stream.of(PLACEMENT, STREAMS, ENDINGS, PROGRAMS, TUNING)
                            .flatMap(List::stream)
                            .toList()));

    private SrunOptions() {}

    private static Option<SrunSettings> flag(
            char letter, String name, String description, Consumer<SrunSettings> effect) {
        return Option.flag(letter, name, description, effect);
    }

    private static Option<SrunSettings> value(
            char letter, String name, String valueName, String description, BiConsumer<SrunSettings, String> effect) {
        return Option.value(letter, name, valueName, description, effect);
    }

    private static Option<SrunSettings> hook(
            String name, String description, BiConsumer<SrunSettings, @Nullable String> effect) {
        return value(
                        NO_LETTER,
                        name,
                        "PROGRAM",
                        description,
                        (srun, text) ->
                                effect.accept(srun, text.isEmpty() || text.equalsIgnoreCase("none") ? null : text))
                .variable("SLURM_" + name.toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    private static Option<SrunSettings> checked(char letter, String name, String why, Consumer<String> check) {
        return Option.<SrunSettings>harmless(letter, name, Argument.REQUIRED, why)
                .withEffect((_, text) -> check.accept(text));
    }

    private static Stdio.Route route(String text) {
        if (text.isEmpty() || text.equalsIgnoreCase("all")) return new Stdio.Route.All();
        if (text.equalsIgnoreCase("none")) return new Stdio.Route.None();
        long rank = Digits.value(text);
        return rank >= 0 && rank <= Integer.MAX_VALUE ? new Stdio.Route.Task((int) rank) : new Stdio.Route.File(text);
    }

    private static void setPty(SrunSettings srun, String descriptor) {
        if (!descriptor.isEmpty() && !descriptor.equals("0")) {
            throw new Refused(
                    Code.UNSUPPORTED,
                    "--pty=" + descriptor + " is not supported: the terminal must be standard input.",
                    "Use --pty, and redirect standard input from that terminal.");
        }
        srun.pty = true;
    }

    private static CpuBinding cpuBinding(String text) {
        if (Text.split(text, ',').contains("help")) throw Exit.printing(BINDING_HELP);
        try {
            return CpuBinding.parse(text);
        } catch (Refused malformed) {
            throw Exit.verbatim(
                    1,
                    "srun: error: " + malformed.refusal().cause(),
                    "srun: fatal: Failed to parse --cpu-bind= values.");
        }
    }
}
