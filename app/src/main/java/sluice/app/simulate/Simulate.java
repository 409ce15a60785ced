package sluice.app.simulate;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sluice.app.daemon.Configuration;
import sluice.cli.command.Exit;
import sluice.cli.command.OptionTable;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Scheduling.Policy;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.sim.replay.JobLog;
import sluice.sim.replay.Machines;
import sluice.sim.replay.Replay;
import sluice.sim.replay.Schedule;
import sluice.sim.report.HtmlReport;
import sluice.sim.report.TextReport;
import sluice.sim.trace.SacctListing;
import sluice.sim.trace.SwfTrace;
import sluice.sim.trace.SwfWriter;

/** {@code sluice simulate}. It has a JVM of its own, with its caller's rights and working directory, and needs no home. */
public final class Simulate {
    private final SimulateOptions options;
    private final List<Schedule> schedules = new ArrayList<>();

    private Simulate(SimulateOptions options) {
        this.options = options;
    }

    public static void main(String[] words) {
        System.exit(status(List.of(words)));
    }

    private static int status(List<String> words) {
        OptionTable.Scanned<SimulateOptions> scanned;
        try {
            scanned = SimulateOptions.TABLE.scan(words, OptionTable.Operands.ANYWHERE);
        } catch (Exit misuse) {
            System.err.println(misuse.getMessage());
            return 1;
        }
        try {
            new Simulate(SimulateOptions.of(scanned)).run();
        } catch (Exit help) {
            System.out.print(help.getMessage());
        } catch (Refused refused) {
            return complain(refused.refusal().explanation());
        } catch (IOException e) {
            return complain("Cannot ask the cluster for its history (" + e.getMessage() + "). Try sacct.");
        }
        return 0;
    }

    private static int complain(String explanation) {
        System.err.println("sluice: error: " + explanation);
        return 1;
    }

    private void run() throws IOException {
        CallersFiles.checkOutputs(options);
        ClusterConfig configured = options.config == null ? null : load(options.config);
        if (options.trace != null) {
            SwfTrace trace = CallersFiles.readTrace(options.trace);
            ClusterConfig machine = configured != null ? configured : Machines.ofCpus(size(trace));
            compare(trace.prepare(Machines.cpus(machine)), machine);
        } else if (configured != null) {
            SacctListing history = ClusterHistory.fetch(options.from, options.until);
            schedules.add(history.recorded());
            compare(history.log(), configured);
        }
    }

    private static ClusterConfig load(Path file) {
        CallersFiles.checkReadable(file);
        Configuration loaded = Configuration.load(Optional.of(file.toAbsolutePath()));
        loaded.warnings().forEach(Simulate::warn);
        Machines.leftOut(loaded.cluster()).forEach(Simulate::warn);
        return Machines.replayable(loaded.cluster());
    }

    private static void warn(String text) {
        System.err.println("sluice: warning: " + text);
    }

    private int size(SwfTrace trace) {
        if (options.cpus > 0) return options.cpus;
        if (trace.maxProcs() > 0 && trace.maxProcs() <= SimulateOptions.MAX_CPUS) return (int) trace.maxProcs();
        throw new Refused(
                Code.BAD_VALUE,
                trace.name() + " has no line '; MaxProcs: N' with a size from 1 to " + SimulateOptions.MAX_CPUS + ".",
                "Give the machine's size with --cpus N.");
    }

    private void compare(JobLog log, ClusterConfig machine) {
        System.out.println(TextReport.preparation(log, Machines.cpus(machine)));
        if (log.jobs().isEmpty()) {
            throw new Refused(
                    Code.BAD_VALUE,
                    "There is no job to replay.",
                    options.history
                            ? "Only jobs that have run and ended count; sacct shows those that you may see."
                            : "A job needs a submit time, a run time, processors and a requested time.");
        }
        Collection<Policy> policies =
                options.policies.isEmpty() ? List.of(machine.scheduling().policy()) : options.policies;
        for (Policy policy : policies) {
            String name = SimulateOptions.name(policy);
            try (var progress = new Progress(name, log.jobs().size())) {
                schedules.add(Replay.run(name, Machines.under(policy, machine), log, progress));
            }
        }
        System.out.print("\n" + TextReport.table(schedules));
        write(options.schedule, out -> SwfWriter.write(schedules.getLast(), out));
        write(options.report, out -> out.write(HtmlReport.of(log, schedules)));
    }

    private static void write(@Nullable Path file, CallersFiles.Content content) {
        if (file != null) CallersFiles.write(file, content);
    }
}
