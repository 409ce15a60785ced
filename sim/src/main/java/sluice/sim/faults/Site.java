package sluice.sim.faults;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import sluice.model.account.Account;
import sluice.model.account.AccountRecords;
import sluice.model.account.AccountUser;
import sluice.model.account.Amounts;
import sluice.model.account.Association;
import sluice.model.account.Cap;
import sluice.model.account.Caps;
import sluice.model.account.Limit;
import sluice.model.account.Qos;
import sluice.model.command.Command;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Hooks;
import sluice.model.config.Liveness;
import sluice.model.config.Power;
import sluice.model.config.PowerTimes;
import sluice.model.config.Preemption;
import sluice.model.config.Scheduling;
import sluice.model.config.SlurmConf;
import sluice.model.event.Entry;
import sluice.model.node.Member;
import sluice.model.text.Text;

/** One seed's cluster. Each has only some of the features, so that none hides the others' faults in every run. */
final class Site {
    /** The node on the controller's machine. Its agent is part of the same process. */
    static final String LOCAL = "n1";

    static final List<String> MEMBERS = List.of("n2", "n3");
    static final List<String> NODES = List.of(LOCAL, "n2", "n3");
    static final List<String> USERS = List.of("ada", "bob");
    static final List<String> ACCOUNTS = List.of("lab", "team");
    static final List<String> QOS = List.of("low", "mid", "top");

    private static final String HARDWARE = """
            GresTypes=gpu
            Licenses=solver:3
            DefMemPerCPU=100
            EnforcePartLimits=ALL
            NodeName=n[1-2] CPUs=4 RealMemory=4000
            NodeName=n3 CPUs=2 RealMemory=8000 Gres=gpu:a:2
            """;

    private final Dice dice;
    private final Set<Feature> features;
    private final StringBuilder text = new StringBuilder(HARDWARE);
    private final ClusterConfig base;

    enum Feature {
        PARTITION_PREEMPTION,
        QOS_PREEMPTION,
        GANG,
        OVERSUBSCRIPTION,
        RESERVATIONS,
        LIMITS,
        MULTIFACTOR,
        DECAY,
        /** An administrator's resume takes CPUs back whether or not they are free. */
        MANUAL_SUSPENSION,
        CLOCK_JUMPS
    }

    Site(Dice dice, Set<Feature> features) {
        this.dice = dice;
        this.features = features;
        describePartitions();
        text.append(
                has(Feature.DECAY)
                        ? "PriorityDecayHalfLife=10\n"
                        : "PriorityDecayHalfLife=0\nPriorityUsageResetPeriod=YEARLY\n");
        if (has(Feature.LIMITS))
            text.append("AccountingStorageEnforce=").append(dice.pick(List.of("limits\n", "safe\n")));
        if (has(Feature.MULTIFACTOR)) {
            text.append("PriorityType=priority/multifactor\nPriorityCalcPeriod=1\nPriorityMaxAge=10\n");
            for (String factor : List.of("Age", "Fairshare", "JobSize", "QOS"))
                text.append("PriorityWeight%s=%d\n".formatted(factor, dice.pick(List.of(0, 100, 10_000))));
        }
        base = SlurmConf.parse("slurm.conf", Text.encode(text.toString()), _ -> {
                    throw new IllegalStateException("it includes nothing");
                })
                .config();
    }

    static Set<Feature> features(Dice dice) {
        Set<Feature> features = EnumSet.noneOf(Feature.class);
        if (dice.oneIn(10)) return features;
        for (Feature feature : Feature.values()) {
            boolean weakensChecks =
                    feature == Feature.DECAY || feature == Feature.MANUAL_SUSPENSION || feature == Feature.CLOCK_JUMPS;
            if (dice.oneIn(weakensChecks ? 5 : 2)) features.add(feature);
        }
        if (features.contains(Feature.QOS_PREEMPTION)) features.remove(Feature.PARTITION_PREEMPTION);
        return features;
    }

    boolean has(Feature feature) {
        return features.contains(feature);
    }

    /** With no feature that {@link BackfillPromises} does not know. */
    boolean isPlain() {
        return features.isEmpty();
    }

    boolean hasAccounts() {
        return has(Feature.QOS_PREEMPTION) || has(Feature.LIMITS) || has(Feature.MULTIFACTOR);
    }

    /** The same site, under any policy, with or without power saving and each kind of hook. */
    ClusterConfig files() {
        var times = new PowerTimes(Duration.ofSeconds(20), Duration.ofSeconds(10), Duration.ofMinutes(10));
        Power saving =
                Power.OFF.withSuspendProgram("/off").withResumeProgram("/on").withTimes(times);
        return base.withLiveness(new Liveness(Duration.ofMinutes(2), dice.pick(List.of(Liveness.Return.values()))))
                .withScheduling(base.scheduling()
                        .withPolicy(dice.pick(List.of(Scheduling.Policy.values())))
                        .withDepth(dice.pick(List.of(3, 500))))
                .withPower(dice.oneIn(4) ? saving : Power.OFF)
                .withHooks(Hooks.NONE
                        .withPrologs(sometimes("/prolog"))
                        .withEpilogs(sometimes("/epilog"))
                        .withControllerPrologs(sometimes("/prolog")));
    }

    /** What the administrator does before anybody submits. */
    List<Command<?>> setUp() {
        var commands = new ArrayList<Command<?>>();
        MEMBERS.forEach(name -> commands.add(new Command.Enrol(new Member(name, Member.Role.COMPUTE, false, name))));
        if (hasAccounts()) commands.add(new Command.EditAccounts(AccountRecords.NONE, accounts(), List.of()));
        return commands;
    }

    @Override
    public String toString() {
        return features + "\n" + text;
    }

    private void describePartitions() {
        boolean tiers = has(Feature.PARTITION_PREEMPTION);
        boolean preempts = tiers || has(Feature.QOS_PREEMPTION);
        List<String> modes =
                has(Feature.GANG) ? List.of("CANCEL", "REQUEUE", "SUSPEND", "SUSPEND") : List.of("CANCEL", "REQUEUE");
        if (preempts) {
            text.append(tiers ? "PreemptType=preempt/partition_prio\n" : "PreemptType=preempt/qos\n");
            text.append("PreemptMode=").append(dice.pick(modes)).append(has(Feature.GANG) ? ",GANG\n" : "\n");
            if (dice.oneIn(4)) text.append("PreemptExemptTime=1\n");
        } else if (has(Feature.GANG)) {
            text.append("PreemptMode=GANG\n");
        }
        text.append("PartitionName=main Nodes=ALL Default=YES");
        finishPartition();
        if (isPlain()) return;
        text.append("PartitionName=mid Nodes=n[2-3] PriorityTier=").append(1 + dice.below(2));
        if (tiers) text.append(" PreemptMode=").append(dice.pick(modes));
        finishPartition();
        text.append("PartitionName=high Nodes=ALL PriorityTier=").append(tiers || dice.oneIn(2) ? 3 : 1);
        finishPartition();
    }

    private void finishPartition() {
        if (has(Feature.OVERSUBSCRIPTION))
            text.append(" OverSubscribe=").append(dice.pick(List.of("FORCE:2", "FORCE:2", "YES:2", "NO")));
        if (has(Feature.PARTITION_PREEMPTION)) text.append(" GraceTime=").append(dice.pick(List.of(0, 40)));
        text.append('\n');
    }

    private AccountRecords accounts() {
        var entries = new ArrayList<Entry>();
        String parent = Account.ROOT;
        for (String account : ACCOUNTS) {
            entries.add(new Account(account, account, account, List.of()));
            entries.add(Association.ofAccount(account, parent)
                    .withQos(QOS)
                    .withDefaultQos(QOS.getFirst())
                    .withCaps(caps(Limit.MAX_JOBS)));
            for (String user : USERS)
                entries.add(Association.ofUser(account, user, "").withShares(1 + dice.below(3)));
            parent = account;
        }
        USERS.forEach(user -> entries.add(new AccountUser(user, ACCOUNTS.getFirst(), AccountUser.AdminLevel.NONE)));
        for (int rank = 0; rank < QOS.size(); rank++) {
            entries.add(Qos.named(QOS.get(rank))
                    .withPriority(dice.below(3))
                    .withPreempt(QOS.subList(rank > 0 && dice.oneIn(4) ? rank - 1 : 0, rank))
                    .withPreemptsWithin(dice.oneIn(6))
                    .withPreemptMode(dice.oneIn(2) ? null : dice.pick(List.of(Preemption.Mode.values())))
                    .withGraceTime(Duration.ofSeconds(dice.pick(List.of(0, 40))))
                    .withCaps(caps(Limit.MAX_JOBS_PER_USER)));
        }
        return AccountRecords.of(entries);
    }

    private Caps caps(Limit jobsOfEach) {
        if (!has(Feature.LIMITS)) return Caps.NONE;
        var caps = new ArrayList<>(List.of(
                new Cap(jobsOfEach, "", 1 + dice.below(3)),
                new Cap(Limit.GRP_JOBS, "", 2 + dice.below(4)),
                new Cap(Limit.GRP_SUBMIT, "", 8 + dice.below(10)),
                new Cap(Limit.GRP_TRES, Amounts.CPU, 4 + dice.below(7)),
                new Cap(Limit.GRP_TRES, Amounts.NODE, 2),
                new Cap(Limit.GRP_TRES_MINS, Amounts.CPU, 10 + dice.below(60)),
                new Cap(Limit.GRP_TRES_RUN_MINS, Amounts.CPU, 10 + dice.below(20))));
        caps.removeIf(_ -> !dice.oneIn(6));
        return new Caps(caps);
    }

    private List<String> sometimes(String program) {
        return dice.oneIn(5) ? List.of(program) : List.of();
    }
}
