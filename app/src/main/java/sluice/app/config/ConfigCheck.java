package sluice.app.config;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Companions;
import sluice.model.config.Finding;
import sluice.model.config.Finding.Kind;
import sluice.model.config.NodeConfig;
import sluice.model.config.SlurmConf;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** {@code sluice config check FILE}: says what would become of each setting, with no daemon and no network. */
public final class ConfigCheck {
    private static final String USAGE = "Write: sluice config check FILE";
    private static final int WIDTH = 100;

    private ConfigCheck() {}

    /** Errors go to {@code err}, and only they make the status 1. */
    public static int run(List<String> arguments, Path directory, PrintStream out, PrintStream err) {
        if (arguments.size() != 2
                || !arguments.getFirst().equals("check")
                || arguments.getLast().isEmpty()) {
            err.println("sluice: error: " + USAGE);
            return 2;
        }
        String name = arguments.getLast();
        if (Files.isDirectory(directory.resolve(name)))
            name = Path.of(name, "slurm.conf").toString();
        var files = new ConfFiles(directory);
        byte[] content;
        try {
            content = files.read(name);
        } catch (IOException failure) {
            throw new Refused(Code.BAD_VALUE, "Cannot read " + name + ": " + failure.getMessage() + ".", USAGE);
        }
        Optional<List<Finding>> alone = Companions.checkAlone(name, content, files);
        if (alone.isPresent()) return report(name, alone.get(), "", out, err);
        SlurmConf.Checked checked = SlurmConf.check(name, content, files);
        return report(name, checked.findings(), describe(checked.config()), out, err);
    }

    private static int report(String name, List<Finding> findings, String cluster, PrintStream out, PrintStream err) {
        section(out, "Honoured:", names(of(findings, Kind.HONOURED)));
        section(out, "Needless here, and passed over:", names(of(findings, Kind.NEEDLESS)));
        List<Finding> unsupported = of(findings, Kind.UNSUPPORTED);
        section(out, "Unsupported, so jobs may behave differently than under Slurm:", places(unsupported));
        List<Finding> warnings = of(findings, Kind.WARNING);
        section(out, "Warnings:", warnings.stream().map(Finding::message).toList());
        out.flush();
        List<Finding> errors = of(findings, Kind.ERROR);
        errors.forEach(error -> err.println("sluice: error: " + error.message()));
        if (!errors.isEmpty()) {
            out.println(name + " does not load: " + counted(errors.size(), "error") + ".");
            return 1;
        }
        out.println(name + " loads: " + cluster + counted(places(unsupported).size(), "unsupported setting") + ", "
                + counted(warnings.size(), "warning") + ".");
        return 0;
    }

    private static String describe(ClusterConfig config) {
        return "cluster " + config.name() + ", " + counted(config.nodes().size(), "node") + ", "
                + counted(config.nodes().stream().mapToLong(NodeConfig::cpus).sum(), "CPU") + ", "
                + counted(config.partitions().size(), "partition") + "; ";
    }

    private static List<Finding> of(List<Finding> findings, Kind kind) {
        return findings.stream().filter(finding -> finding.kind() == kind).toList();
    }

    private static List<String> names(List<Finding> findings) {
        var lines = new ArrayList<String>();
        for (String name : findings.stream()
                .map(Finding::subject)
                .sorted(String.CASE_INSENSITIVE_ORDER)
                .toList()) {
            if (lines.isEmpty() || lines.getLast().length() + name.length() > WIDTH) lines.add(name);
            else lines.add(lines.removeLast() + " " + name);
        }
        return lines;
    }

    /** One line for each key, however many nodes or partitions have it. */
    private static List<String> places(List<Finding> findings) {
        return findings.stream()
                .collect(Collectors.groupingBy(Finding::subject, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(same -> same.getFirst().place() + ": " + same.getFirst().subject()
                        + (same.size() == 1 ? "" : " (and " + counted(same.size() - 1, "more line") + ")"))
                .toList();
    }

    private static void section(PrintStream out, String title, List<String> lines) {
        if (lines.isEmpty()) return;
        out.println(title);
        lines.forEach(line -> out.println("  " + line));
        out.println();
    }

    private static String counted(long count, String thing) {
        return count + " " + thing + (count == 1 ? "" : "s");
    }
}
