package sluice.node.confine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Confinement;
import sluice.node.hardware.SystemFiles;
import sluice.node.spool.Access;

/** What a configuration asks of a node. The agent leaves its own in the spool, where {@code sluice doctor} finds them. */
public enum Rule {
    /** The others apply only to what a job has asked for. */
    ONLY_AS_ASKED,
    CGROUPS,
    MEMORY,
    SAMPLED_MEMORY,
    CORES,
    BINDING,
    DEVICES;

    private static final String FILE = "rules";

    public static Set<Rule> of(ClusterConfig config) {
        Confinement rules = config.confinement();
        Set<Rule> found = EnumSet.allOf(Rule.class);
        found.removeIf(rule -> !switch (rule) {
            case ONLY_AS_ASKED -> config.detected();
            case CGROUPS -> rules.cgroups();
            case MEMORY -> rules.memory();
            case SAMPLED_MEMORY -> rules.overMemoryKill();
            case CORES -> rules.cores();
            case BINDING -> rules.affinity();
            case DEVICES -> rules.devices();
        });
        return found;
    }

    static void publish(Path spool, ClusterConfig config) throws IOException {
        Path draft = Files.write(
                spool.resolve(FILE + ".new"),
                of(config).stream().map(Rule::name).toList());
        Files.move(Access.set(draft, "rw-r--r--"), spool.resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Empty if no agent has run there. */
    public static Optional<Set<Rule>> published(Path spool) {
        if (!Files.isReadable(spool.resolve(FILE))) return Optional.empty();
        List<String> names = SystemFiles.lines(spool.resolve(FILE));
        return Optional.of(Arrays.stream(values())
                .filter(rule -> names.contains(rule.name()))
                .collect(Collectors.toSet()));
    }
}
