package sluice.app.fabric.check;

import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sluice.messaging.Provider;
import sluice.model.hostlist.HostList;

/** Runs the job and acts on its figures, through the commands that its user could type, and so with that user's rights alone. */
public record Check(
        Optional<Set<String>> named,
        Optional<String> partition,
        Provider provider,
        Optional<String> networkInterface,
        boolean drain) {
    private static final String TIME_LIMIT_MINUTES = "15";

    /** A node may have the build elsewhere, and then the supervisor that starts the task shows where. */
    private static final String FIND_SLUICE = """
            for sluice in "$0" "$(dirname "$(readlink /proc/$PPID/exe)")/../bin/sluice" "$(command -v sluice)"; do
              if [ -x "$sluice" ]; then exec "$sluice" fabric check-task "$@"; fi
            done
            echo "sluice: error: $SLURMD_NODENAME has no $0, and no sluice on PATH." >&2
            exit 1""";

    /** True if every node that was asked for is well. */
    public boolean run() throws IOException, InterruptedException {
        return run(Commands::launch, System.out);
    }

    boolean run(Commands commands, PrintStream out) throws IOException, InterruptedException {
        List<String> sinfo = new ArrayList<>(List.of("sinfo", "--noheader", "--Node", "--format=" + Selection.FORMAT));
        partition.ifPresent(name -> sinfo.add("--partition=" + name));
        Selection selection = Selection.of(commands.output(sinfo, "The nodes could not be listed."), named);
        selection.omissions().forEach(out::println);
        boolean complete =
                named.isEmpty() ? selection.allRespond() : selection.leftOut().isEmpty();
        if (selection.nodes().isEmpty()) {
            throw new IOException("No node can run the check. `sinfo` shows the partitions, and their nodes' states.");
        }
        if (selection.nodes().size() == 1) {
            out.println(selection.nodes().getFirst() + " is the only node, so there is no pair to measure."
                    + " `sluice fabric pingpong` times messages within one machine.");
            return complete;
        }
        var findings = new Findings(measure(selection, commands));
        out.print(new Report(findings).text());
        if (drain) drain(findings, commands, out);
        return complete && findings.outliers().isEmpty() && findings.badPairs().isEmpty();
    }

    private List<Reading> measure(Selection selection, Commands commands) throws IOException, InterruptedException {
        int count = selection.nodes().size();
        List<String> srun = new ArrayList<>(List.of(
                "srun",
                "--job-name=fabric-check",
                "--partition=" + selection.partition(),
                "--nodelist=" + HostList.fold(selection.nodes()),
                "--nodes=" + count,
                "--ntasks=" + count,
                "--exclusive",
                "--time=" + TIME_LIMIT_MINUTES,
                "--time-min=1",
                "--mpi=pmi2",
                "--kill-on-bad-exit",
                "--input=none",
                "--chdir=/",
                "/bin/sh",
                "-c",
                FIND_SLUICE,
                Commands.launcher(),
                provider.name()));
        networkInterface.ifPresent(srun::add);
        List<Reading> readings = commands.output(srun, "The check's job failed, so nothing was judged.")
                .lines()
                .flatMap(line -> Reading.parse(line).stream())
                .toList();
        if (readings.size() == Rounds.pairs(count).size()) return readings;
        throw new IOException("The check's job did not report every pair. Do all nodes run the same build?");
    }

    private static void drain(Findings findings, Commands commands, PrintStream out)
            throws IOException, InterruptedException {
        if (!findings.outliersAreFew()) {
            out.println("Nothing was drained, since half the nodes or more are outliers. Look at what they share.");
            return;
        }
        if (findings.outliers().isEmpty() && !findings.badPairs().isEmpty()) {
            out.println("Nothing was drained, since a bad pair does not show which node is at fault.");
        }
        for (String node : findings.outliers()) {
            String reason = "fabric check: " + new Report(findings).reason(node);
            commands.output(
                    List.of("scontrol", "update", "NodeName=" + node, "State=DRAIN", "Reason=" + reason),
                    node + " was not drained. Only an administrator can do that.");
            out.println("Drained " + node + ". `scontrol update NodeName=" + node + " State=RESUME` undoes that.");
        }
    }
}
