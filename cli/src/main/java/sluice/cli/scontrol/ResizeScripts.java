package sluice.cli.scontrol;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import sluice.cli.command.Exit;
import sluice.cli.terminal.CallerFileException;
import sluice.cli.terminal.Terminal;
import sluice.model.hostlist.CountList;
import sluice.model.hostlist.HostList;
import sluice.model.job.JobId;
import sluice.model.resource.Allocation;
import sluice.model.resource.NodeShare;
import sluice.model.text.Text;

/** Writes the scripts that a job sources, once it has given up nodes, to bring its variables up to date. */
final class ResizeScripts {
    private static final List<String> STALE = List.of("SLURM_NPROCS", "SLURM_NTASKS", "SLURM_TASKS_PER_NODE");

    private ResizeScripts() {}

    static void write(Session session, JobId job, Allocation kept) {
        String nodes = HostList.fold(kept.nodeNames());
        String count = Integer.toString(kept.shares().size());
        var variables = new TreeMap<>(Map.of(
                "SLURM_NODELIST", nodes,
                "SLURM_JOB_NODELIST", nodes,
                "SLURM_NNODES", count,
                "SLURM_JOB_NUM_NODES", count,
                "SLURM_JOB_CPUS_PER_NODE",
                        CountList.fold(
                                kept.shares().stream().map(NodeShare::cpus).toList())));
        String stem = "slurm_job_" + job + "_resize";
        write(session, stem + ".sh", variables, "export %s=\"%s\"\n", "unset %s\n");
        write(session, stem + ".csh", variables, "setenv %s \"%s\"\n", "unsetenv %s\n");
        session.println("To reset Slurm environment variables, execute");
        session.println("  For bash or sh shells:  . ./" + stem + ".sh");
        session.println("  For csh shells:         source ./" + stem + ".csh");
    }

    private static void write(Session session, String file, Map<String, String> variables, String set, String unset) {
        var script = new StringBuilder();
        variables.forEach((name, value) -> script.append(set.formatted(name, value)));
        STALE.forEach(name -> script.append(unset.formatted(name)));
        try {
            session.context
                    .terminal()
                    .writeFile(file, Text.encode(script.toString()), Terminal.WriteMode.TRUNCATE, 0700);
        } catch (CallerFileException unwritable) {
            throw Exit.error(1, "Could not create file " + file + ": " + unwritable.getMessage())
                    .explained("The job has given up its nodes all the same.");
        }
    }
}
