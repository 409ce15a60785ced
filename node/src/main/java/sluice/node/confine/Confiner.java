package sluice.node.confine;

import java.io.File;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.node.NodeOrder;
import sluice.node.hardware.SystemFiles;
import sluice.node.spool.Claim;
import sluice.node.spool.StepPlace;
import sluice.node.user.Owner;

/**
 * Confines the steps of one agent. Their cgroups lie beneath the daemon's own, under names that tell them from those of any other
 * cluster there. All that it knows can be found again from the claims and from those names. Safe across threads.
 */
public final class Confiner {
    private static final System.Logger LOG = System.getLogger(Confiner.class.getName());

    /** The machine is looked at again after this, since CPUs, drivers and the other tenants of our cgroup come and go. */
    private static final Duration FRESH_FOR = Duration.ofSeconds(10);

    private final SystemFiles files;
    private final Path spool;
    private final String prefix;
    private final List<NodeConfig> firstNodes;
    private final Supplier<ClusterConfig> config;
    private final CpuTable table = new CpuTable();
    private final Set<StepPlace> withGroups = ConcurrentHashMap.newKeySet();
    private final Map<Control, Long> complainedAtNanos = new ConcurrentHashMap<>();

    // Guarded by this.
    private Host host;
    private long surveyedAtNanos = System.nanoTime();
    private @Nullable ClusterConfig indexed;
    private final Map<String, NodeConfig> nodes = new HashMap<>();

    /** {@code firstNodes} serve until the configuration has nodes of their names. */
    public Confiner(Path machineRoot, Path spool, List<NodeConfig> firstNodes, Supplier<ClusterConfig> config)
            throws IOException {
        files = new SystemFiles(machineRoot);
        this.spool = spool;
        prefix = prefixOf(spool);
        this.firstNodes = firstNodes;
        this.config = config;
        host = Host.survey(files);
    }

    /** How the names of this spool's cgroups start. Its path alone may be that of another in another mount namespace. */
    public static String prefixOf(Path spool) throws IOException {
        String identity =
                spool + " " + Files.getAttribute(spool, "unix:dev") + " " + Files.getAttribute(spool, "unix:ino");
        return "sluice-" + Integer.toHexString(identity.hashCode()) + "-job_";
    }

    /** May be called again for a launch that is tried again. Whatever comes of it, {@link #release} has to follow. */
    public Confined confine(NodeOrder.Launch launch, Owner owner) throws IOException {
        var place = new StepPlace(launch.node(), launch.key());
        ClusterConfig now = config.get();
        var groups = new StepGroups(files, jobName(place), stepName(place));
        try {
            return new CellBuilder(host(), Quota.of(now, launch), place, groups, this::complain)
                    .build(node(now, launch.node()), table, owner.other());
        } finally {
            if (!groups.fields().folders().isEmpty()) withGroups.add(place);
        }
    }

    public ClusterConfig config() {
        return config.get();
    }

    /** To be called at the start, and whenever the configuration has changed. */
    public synchronized void publishRules() {
        try {
            Rule.publish(spool, config.get());
        } catch (IOException failure) {
            LOG.log(Level.WARNING, "Cannot tell `sluice doctor` what is enforced: " + failure);
        }
    }

    /** Takes over a step that an earlier agent has launched. */
    public void adopt(StepPlace place, Claim.Cpus cpus) {
        table.adopt(place, cpus);
        withGroups.add(place);
    }

    /** Kills and removes whatever is in this cluster's cgroups, but for the adopted steps. */
    public void sweep() {
        Set<Path> inUse =
                withGroups.stream().flatMap(place -> foldersOf(place).stream()).collect(Collectors.toSet());
        List<Path> unused = new ArrayList<>();
        for (Path home : homes()) {
            for (File job : folders(home.toFile())) {
                if (!job.getName().startsWith(prefix) || job.delete()) continue;
                for (File step : folders(job)) if (!inUse.contains(step.toPath())) unused.add(step.toPath());
            }
        }
        Leftovers.remove(unused);
    }

    /** The CPUs of a suspended job are the first to be given to another, after those that nobody has. */
    public void pace(StepPlace place, boolean suspended) {
        table.pace(place, suspended);
    }

    /** For a step whose supervisor has ended, or never began. */
    public void release(StepPlace place) {
        if (withGroups.remove(place)) Leftovers.remove(foldersOf(place));
        table.release(place);
    }

    private List<Path> foldersOf(StepPlace place) {
        return homes().stream()
                .map(home -> home.resolve(jobName(place)).resolve(stepName(place)))
                .toList();
    }

    private synchronized Collection<Path> homes() {
        return host.hierarchies().homes().values().stream()
                .map(Hierarchies.Home::folder)
                .collect(Collectors.toSet());
    }

    private static List<File> folders(File parent) {
        File[] found = parent.listFiles(File::isDirectory);
        return found == null ? List.of() : List.of(found);
    }

    private String jobName(StepPlace place) {
        return prefix + place.key().job() + "." + place.key().restarts() + "@" + place.node();
    }

    private static String stepName(StepPlace place) {
        return "step_" + place.key().step();
    }

    private synchronized Host host() {
        if (System.nanoTime() - surveyedAtNanos > FRESH_FOR.toNanos()) {
            host = Host.survey(files);
            surveyedAtNanos = System.nanoTime();
        }
        return host;
    }

    @SuppressWarnings("ReferenceEquality") // A configuration may have thousands of nodes to compare.
    private synchronized @Nullable NodeConfig node(ClusterConfig now, String name) {
        if (indexed != now) {
            indexed = now;
            nodes.clear();
            firstNodes.forEach(node -> nodes.put(node.name(), node));
            now.nodes().forEach(node -> nodes.put(node.name(), node));
        }
        return nodes.get(name);
    }

    /** At most once an hour for each. */
    private void complain(Control control, String why) {
        long now = System.nanoTime();
        Long last = complainedAtNanos.get(control);
        if (last != null && now - last < Duration.ofHours(1).toNanos()) return;
        complainedAtNanos.put(control, now);
        LOG.log(Level.WARNING, "Jobs get no " + control.word() + " cgroup, since " + why + ". See `sluice doctor`.");
    }
}
