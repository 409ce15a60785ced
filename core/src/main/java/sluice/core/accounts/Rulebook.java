package sluice.core.accounts;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.core.state.Registry;
import sluice.model.account.Account;
import sluice.model.account.AccountRecords;
import sluice.model.account.AccountUser;
import sluice.model.account.Association;
import sluice.model.account.Cap;
import sluice.model.account.Caps;
import sluice.model.account.Directory;
import sluice.model.account.Enforcing;
import sluice.model.account.Holder;
import sluice.model.account.Limit;
import sluice.model.account.Qos;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Partition;
import sluice.model.event.Entry;

/** Works out {@link Terms} from the accounts and the configuration, with Slurm's precedence. It is immutable. */
public final class Rulebook {
    private static final List<Class<? extends Entry>> KINDS =
            List.of(Account.class, AccountUser.class, Association.class, Qos.class);

    private final ClusterConfig config;
    private final List<Object> versions;
    private final Directory directory;
    private final Set<Limit> inForce = EnumSet.noneOf(Limit.class);

    Rulebook(ClusterConfig config, Registry registry) {
        this(config, KINDS.stream().map(registry::version).toList(), directoryOf(registry));
    }

    private Rulebook(ClusterConfig config, List<Object> versions, Directory directory) {
        this.config = config;
        this.versions = versions;
        this.directory = directory;
        if (!Enforcing.limits(config)) return;
        Stream.concat(
                        directory.records().associations().stream().map(Association::caps),
                        directory.records().qos().stream().map(Qos::caps))
                .forEach(caps -> caps.all().forEach(cap -> inForce.add(cap.limit())));
    }

    /** The very same if neither the configuration nor the accounts have changed. */
    @SuppressWarnings("ReferenceEquality") // Comparing their contents would cost as much as starting anew.
    Rulebook updated(ClusterConfig now, Registry registry) {
        for (int i = 0; i < KINDS.size(); i++) {
            if (registry.version(KINDS.get(i)) != versions.get(i)) return new Rulebook(now, registry);
        }
        return now == config ? this : new Rulebook(now, versions, directory);
    }

    ClusterConfig config() {
        return config;
    }

    Directory directory() {
        return directory;
    }

    /** Whether time alone can put a job over a limit, or back within it. */
    boolean changesWithTime() {
        return hasBudgets() || inForce.contains(Limit.GRP_TRES_RUN_MINS);
    }

    private boolean hasBudgets() {
        return inForce.contains(Limit.GRP_TRES_MINS) || inForce.contains(Limit.GRP_WALL);
    }

    public boolean limitsSubmissions() {
        return !inForce.isEmpty() && inForce.stream().anyMatch(limit -> limit.measure() == Limit.Measure.SUBMITTED);
    }

    /** Zero if its usage does not decay. */
    public Duration halfLife(Holder holder) {
        return neverForgets(holder) ? Duration.ZERO : config.priority().decayHalfLife();
    }

    public boolean neverForgets(Holder holder) {
        Qos qos = holder.kind() == Holder.Kind.QOS ? directory.qos(holder.name()) : null;
        return qos != null && qos.has(Qos.Flag.NO_DECAY);
    }

    /** The holders with a budget that this meter's usage comes out of. */
    List<Holder> budgetsOf(Holder meter) {
        if (!hasBudgets()) return List.of();
        if (meter.kind() == Holder.Kind.QOS) return List.of(meter);
        return directory.lineage(directory.orImplied(meter)).stream()
                .filter(level -> hasBudget(level.caps()))
                .map(Association::holder)
                .toList();
    }

    Terms terms(Payer payer, String partitionName) {
        Partition partition = null;
        for (Partition each : config.partitions()) if (each.name().equals(partitionName)) partition = each;
        Association own = directory.chargedTo(payer.user(), payer.account(), partitionName);
        Association effective = directory.effective(own);
        Qos qos = Objects.requireNonNullElseGet(directory.qos(payer.qos()), () -> directory.defaultQos(own));
        List<Qos> qualities = inOrder(qos, partition == null ? null : directory.qos(partition.qos()));
        var meters = new ArrayList<>(List.of(own.holder()));
        for (Qos each : qualities) if (hasBudget(each.caps())) meters.add(Holder.qos(each.name()));
        return new Terms(
                effective,
                qos,
                inForce.isEmpty() ? List.of() : bounds(qualities, qos, own, effective),
                inForce.isEmpty() ? List.of() : counted(qualities, own),
                meters,
                qualities.stream().anyMatch(each -> each.has(Qos.Flag.DENY_ON_LIMIT)),
                new Permission(config, directory, payer, effective, qos).bar(partitionName, partition));
    }

    private static List<Qos> inOrder(Qos ofJob, @Nullable Qos ofPartition) {
        if (ofPartition == null || ofPartition.equals(ofJob)) return List.of(ofJob);
        return ofJob.has(Qos.Flag.OVER_PARTITION_QOS) ? List.of(ofJob, ofPartition) : List.of(ofPartition, ofJob);
    }

    /** The first to set a limit decides it. Only among associations does every level's group limit hold. */
    private List<Terms.Bound> bounds(List<Qos> qualities, Qos ofJob, Association own, Association effective) {
        var bounds = new ArrayList<Terms.Bound>();
        Caps taken = Caps.NONE;
        for (Qos qos : qualities) {
            for (Cap cap : qos.caps().all()) {
                if (taken.has(cap.limit(), cap.tres())) continue;
                bounds.add(new Terms.Bound(cap, holderIn(qos, cap.limit().scope(), own)));
                taken = taken.with(cap).with(new Cap(cap.limit().overrides(), cap.tres(), cap.value()));
            }
        }
        for (Association level : directory.lineage(own)) {
            boolean isOwn = level.equals(own);
            for (Cap cap : (isOwn ? effective : level).caps().all()) {
                boolean applies = isOwn || cap.limit().scope() == Limit.Scope.GROUP;
                if (applies && !taken.has(cap.limit(), cap.tres()))
                    bounds.add(new Terms.Bound(scaled(cap, ofJob), level.holder()));
            }
        }
        bounds.removeIf(bound -> bound.cap().limit().measure() == Limit.Measure.UNENFORCED);
        return bounds;
    }

    private static Cap scaled(Cap cap, Qos qos) {
        Double factor = qos.limitFactor();
        boolean scales = cap.limit() == Limit.GRP_TRES || cap.limit() == Limit.MAX_TRES;
        return factor != null && scales ? new Cap(cap.limit(), cap.tres(), (long) (cap.value() * factor)) : cap;
    }

    private List<Holder> counted(List<Qos> qualities, Association own) {
        var holders = new ArrayList<Holder>();
        directory.lineage(own).forEach(level -> {
            if (level.equals(own) || !level.caps().all().isEmpty()) holders.add(level.holder());
        });
        for (Qos qos : qualities) {
            qos.caps().all().stream()
                    .map(cap -> holderIn(qos, cap.limit().scope(), own))
                    .distinct()
                    .forEach(holders::add);
        }
        return holders;
    }

    static Holder holderIn(Qos qos, Limit.Scope scope, Association own) {
        return switch (scope) {
            case USER -> new Holder(Holder.Kind.USER_IN_QOS, qos.name(), own.user(), "");
            case ACCOUNT -> new Holder(Holder.Kind.ACCOUNT_IN_QOS, qos.name(), own.account(), "");
            case JOB, NODE, GROUP, ASSOCIATION -> Holder.qos(qos.name());
        };
    }

    private static boolean hasBudget(Caps caps) {
        return caps.all().stream().anyMatch(cap -> cap.limit().isBudget());
    }

    private static Directory directoryOf(Registry registry) {
        var saved = new AccountRecords(
                registry.all(Account.class),
                registry.all(AccountUser.class),
                registry.unsorted(Association.class)
                        .sorted(Comparator.comparingInt(Association::id))
                        .toList(),
                registry.all(Qos.class));
        return new Directory(AccountRecords.BUILT_IN.edited(AccountRecords.NONE, saved));
    }
}
