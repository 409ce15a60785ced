package sluice.cli.sbcast;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import sluice.cli.terminal.Invocation;
import sluice.cli.terminal.Terminal;
import sluice.model.array.IndexSet;
import sluice.model.blob.Blob;
import sluice.model.command.Command;
import sluice.model.job.Job;
import sluice.model.output.FilePattern;
import sluice.model.resource.Distribution;
import sluice.model.resource.Resources;
import sluice.model.step.Program;
import sluice.model.step.ProgramBuilder;
import sluice.model.step.Stdio;
import sluice.model.step.StepSpec;
import sluice.model.step.StepSpecBuilder;
import sluice.model.text.FilePaths;
import sluice.model.time.TimeLimit;

/** The step that takes a copy on each node. Every path and number reaches its script as an argument. */
final class Receiver {
    /**
     * Prints a line once it accepts the destination, and then reads the file. A short file never gets the real name. It
     * fails with the number of the system's error, as Slurm's sbcast does.
     */
    private static final String SCRIPT = """
            path=$1 name=$2 size=$3 mode=$4 replace=$5 accessed=$6 modified=$7
            fail() { echo "$2" >&2; exit "$1"; }
            case $path in */) path=$path$name ;; *) [ -d "$path" ] && path=$path/$name ;; esac
            folder=${path%/*}/
            [ -d "$folder" ] || fail 2 'No such file or directory'
            [ -d "$path" ] && fail 21 'Is a directory'
            [ -e "$path" ] || [ -L "$path" ] && [ "$replace" = false ] && fail 17 'File exists'
            [ -e "$path" ] && [ ! -f "$path" ] && fail 22 'The destination is not a regular file'
            [ -w "$folder" ] || fail 13 'Permission denied'
            partial=
            trap '[ -z "$partial" ] || rm -f "$partial"' EXIT
            trap 'exit 1' HUP INT TERM
            partial=$(mktemp "$folder.sbcast.XXXXXXXX") || exit 5
            echo ready
            cat >"$partial" || exit 5
            [ "$(wc -c <"$partial")" -eq "$size" ] || fail 5 'The file did not arrive whole'
            chmod "$mode" "$partial" || exit 5
            [ -z "$modified" ] || { touch -a -d "$accessed" "$partial" && touch -m -d "$modified" "$partial"; } || exit 5
            mv -f "$partial" "$path" || exit 5
            """;

    private static final int PERMISSION_BITS = 0777;
    private static final String SYSTEM_PATH = "/usr/bin:/bin";

    private Receiver() {}

    static Command.StepRequest step(
            Invocation invocation, Broadcast.Copy copy, Terminal.FileFacts facts, Job job, List<String> nodes) {
        int mode = copy.preserve() ? facts.mode() : facts.mode() & PERMISSION_BITS & ~invocation.umask();
        List<String> details = List.of(
                FilePaths.baseName(copy.source()),
                Long.toString(facts.sizeBytes()),
                Integer.toOctalString(mode),
                Boolean.toString(copy.force()),
                copy.preserve() ? "@" + facts.accessed().getEpochSecond() : "",
                copy.preserve() ? "@" + facts.modified().getEpochSecond() : "");
        boolean perNode = FilePattern.perNode(copy.destination()) || FilePattern.perTask(copy.destination());
        var commands = new ArrayList<Program.TaskCommand>();
        for (int rank = 0; rank < (perNode ? nodes.size() : 1); rank++) {
            String name = FilePattern.expand(copy.destination(), job.patternValues("", nodes.get(rank), rank, rank));
            var words = new ArrayList<>(List.of("/bin/sh", "-c", SCRIPT, "sbcast", invocation.resolve(name)));
            words.addAll(details);
            commands.add(new Program.TaskCommand(perNode ? IndexSet.of(rank) : null, List.copyOf(words), false));
        }
        StepSpec spec = StepSpecBuilder.builder()
                .name("sbcast")
                .kind(StepSpec.Kind.TRANSFER)
                .resources(Resources.NONE.withDistribution(new Distribution.Arbitrary(nodes)))
                .overlap(true)
                .limit(TimeLimit.UNLIMITED)
                .commandLine("sbcast")
                .program(ProgramBuilder.builder()
                        .commands(List.copyOf(commands))
                        .workDirectory("/")
                        .umask(invocation.umask())
                        .limits(List.of())
                        .stdio(Stdio.RELAYED)
                        .samplingInterval(Duration.ZERO)
                        .build())
                .build();
        String path =
                SYSTEM_PATH + invocation.variable("PATH").map(own -> ":" + own).orElse("");
        return new Command.StepRequest(job.id(), spec, Blob.ofEnvironment(Map.of("PATH", path)));
    }
}
