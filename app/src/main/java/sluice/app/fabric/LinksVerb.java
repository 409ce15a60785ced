package sluice.app.fabric;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sluice.app.daemon.Arguments;
import sluice.fabric.graph.Fabric;
import sluice.fabric.health.EmptyPorts;
import sluice.fabric.health.ErrorCounts;
import sluice.fabric.health.Fault;
import sluice.fabric.health.FaultReport;
import sluice.fabric.health.Inspection;
import sluice.fabric.mad.MadChannel;
import sluice.fabric.names.Names;
import sluice.fabric.netfile.NetFile;
import sluice.fabric.sweep.Survey;
import sluice.fabric.watch.Sight;

/** {@code sluice fabric links}. It only reads the fabric, and clears no counter. */
final class LinksVerb {
    private static final int MAX_INTERVAL_SECONDS = 86_400;

    static final Verb VERB = new Verb(
            "links [--from FILE] [--hosts MAP] [--expect FILE] [--interval SECONDS] [--json] " + PortOptions.SYNOPSIS,
            "Reports the links that are down, slow, narrow or counting errors.\n\n" + TopologyVerb.FILE_HELP + """
                      --expect FILE        what ibnetdiscover printed while all was well: it finds every cable that is missing
                      --interval SECONDS   report the errors of so long a time, and not all since the counters were cleared
                      --json               print JSON
                    """
                    + PortOptions.HELP
                    + "\nThe status is 0 if no fault was found, 1 if one was, and 2 if nothing could be read.\n",
            arguments -> new LinksVerb(arguments).run());

    private final Arguments arguments;
    private final List<String> warnings = new ArrayList<>();
    private final int intervalSeconds;
    private final Names names;
    private final Optional<Fabric> expected;

    private LinksVerb(Arguments arguments) {
        arguments.operands(0);
        arguments.exclude("--from", "--interval");
        this.arguments = arguments;
        intervalSeconds = PortOptions.number(arguments, "--interval", 1, MAX_INTERVAL_SECONDS)
                .orElse(0);
        names = FabricFiles.names(arguments.value("--hosts"));
        expected = arguments
                .value("--expect")
                .map(name -> FabricFiles.saved(name, warnings::add).fabric());
    }

    private int run() throws InterruptedException {
        if (arguments.has("--from")) {
            NetFile file = FabricFiles.saved(arguments.value("--from").orElseThrow(), warnings::add);
            if (expected.isEmpty())
                warnings.add(
                        "A saved file has no counters, and lists only the links that were up. --expect FILE finds those that it lacks.");
            return report(inspect(file.fabric()), file.complete());
        }
        try (MadChannel channel = PortOptions.open(arguments)) {
            Survey survey = TopologyVerb.sweep(channel);
            warnings.addAll(survey.gaps());
            Sight sight = Sight.of(survey);
            Inspection inspection = inspect(sight.fabric());
            inspection.checkStates(sight.wasRead());
            boolean managed = inspection.isManaged();
            if (expected.isEmpty())
                inspection.checkUnlinkedPorts(
                        sight.wasRead(), managed ? EmptyPorts.find(channel, sight.fabric()) : Set.of());
            if (managed) inspection.checkErrors(errors(channel, sight.fabric()));
            else warnings.add("No subnet manager has brought the fabric up, so its counters cannot be read.");
            return report(inspection, survey.gaps().isEmpty());
        }
    }

    private Inspection inspect(Fabric fabric) {
        var inspection = new Inspection(fabric, names);
        expected.ifPresentOrElse(inspection::checkAgainst, inspection::checkRates);
        return inspection;
    }

    private ErrorCounts errors(MadChannel channel, Fabric fabric) throws InterruptedException {
        ErrorCounts counts = ErrorCounts.read(channel, fabric);
        if (intervalSeconds > 0) {
            Thread.sleep(Duration.ofSeconds(intervalSeconds));
            counts = ErrorCounts.read(channel, fabric).since(counts);
        }
        if (counts.unread() > 0)
            warnings.add("The error counters of " + counts.unread() + " cabled ports could not be read.");
        return counts;
    }

    private int report(Inspection inspection, boolean complete) {
        List<Fault> faults = inspection.faults();
        if (faults.stream().anyMatch(fault -> fault.kind() == Fault.Kind.DOWN && fault.peer() == null))
            warnings.add(
                    "A port that is down may be meant to be empty. --expect FILE tells which are not, and names their other ends.");
        if (arguments.has("--json")) {
            System.out.println(FaultReport.json(inspection, warnings));
        } else {
            System.out.print(FaultReport.text(faults) + FaultReport.text(inspection.emptyPorts()));
            System.out.println("Links: " + inspection.linkCount() + ". Faults: "
                    + (faults.isEmpty() ? "none" : faults.size()) + ".");
            warnings.forEach(FabricMain::warn);
        }
        return faults.isEmpty() && complete ? 0 : 1;
    }
}
