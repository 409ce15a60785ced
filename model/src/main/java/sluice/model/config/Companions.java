package sluice.model.config;

import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks a gres.conf, cgroup.conf or topology.conf by itself, as far as that can be done without its slurm.conf. */
public final class Companions {
    private static final Pattern NAME = Pattern.compile("(?:.*/)?(?:[^/]*[._-])?(gres|cgroup|topology)\\.conf[^/]*");

    private Companions() {}

    /** Empty if the file's name is not that of one of the three. */
    public static Optional<List<Finding>> checkAlone(String fileName, byte[] content, SlurmConf.Includes includes) {
        Matcher name = NAME.matcher(fileName);
        if (!name.matches()) return Optional.empty();
        var findings = new Findings();
        List<ConfLine> lines = new ConfReader(fileName, includes, findings).read(fileName, content);
        switch (name.group(1)) {
            case "gres" -> GresConf.read(lines, new HashMap<>(), findings);
            case "cgroup" -> ConfinementKeys.readCgroupConf(Confinement.NONE.withCgroups(true), lines, findings);
            default -> TopologyConf.checkAlone(lines, findings);
        }
        return Optional.of(findings.all());
    }
}
