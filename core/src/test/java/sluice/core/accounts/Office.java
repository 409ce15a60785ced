package sluice.core.accounts;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import sluice.core.Story;
import sluice.core.priority.ShareTree;
import sluice.core.state.Snapshot;
import sluice.model.account.Account;
import sluice.model.account.AccountRecords;
import sluice.model.account.AccountUser;
import sluice.model.account.Amounts;
import sluice.model.account.Association;
import sluice.model.account.Cap;
import sluice.model.account.Caps;
import sluice.model.account.Directory;
import sluice.model.account.Holder;
import sluice.model.account.Limit;
import sluice.model.account.Share;
import sluice.model.array.ArraySpec;
import sluice.model.blob.Blob;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.SlurmConf;
import sluice.model.dependency.Dependency;
import sluice.model.event.Entry;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.JobState;
import sluice.model.node.NodeReport;
import sluice.model.resource.Resources;
import sluice.model.step.Step;
import sluice.model.step.StepKey;
import sluice.model.text.Bytes;
import sluice.model.text.Text;
import sluice.model.user.Caller;
import sluice.model.user.User;

/** A {@link Story} of many users, with an administrator who edits the accounts. Its nodes have 8 CPUs, and n2 has GPUs. */
public final class Office {
    public static final String ENFORCING = "AccountingStorageEnforce=limits";

    private static final Blob SCRIPT = new Blob(Bytes.of("#!/bin/sh\n"));

    public final Story story;
    public final ClusterConfig config;

    public Office(String... settings) {
        this(config(settings));
    }

    public Office(ClusterConfig config) {
        this.config = config;
        story = new Story(config);
    }

    /** As on a machine without a slurm.conf. */
    public static Office unconfigured(String... settings) {
        return new Office(config(settings).withDetected(true));
    }

    public static ClusterConfig config(String... settings) {
        String text = """
                GresTypes=gpu
                NodeName=n1 CPUs=8 RealMemory=65536
                NodeName=n2 CPUs=8 RealMemory=65536 Gres=gpu:a100:4
                PartitionName=main Nodes=ALL Default=YES
                """ + String.join("\n", settings);
        return SlurmConf.parse("slurm.conf", Text.encode(text), _ -> {
                    throw new AssertionError();
                })
                .config();
    }

    public static Caller caller(String name) {
        return new Caller(new User(1000 + Math.floorMod(name.hashCode(), 1_000_000), name, 1000, "lab"), false);
    }

    public static JobSpec cpus(int count) {
        return Story.spec(Resources.NONE.withCpusPerTask(count), 600);
    }

    public static JobSpec charged(JobSpec spec, String account, String qos) {
        return spec.withLabels(spec.labels().withAccount(account).withQos(qos));
    }

    public static Caps caps(Limit limit, String tres, long value) {
        return Caps.NONE.with(new Cap(limit, tres, value));
    }

    public Snapshot cluster() {
        return story.view().cluster();
    }

    public Directory directory() {
        return cluster().ledger().directory();
    }

    public void account(String name, String parent, UnaryOperator<Association> settings) {
        save(new Account(name, name, name, List.of()), settings.apply(Association.ofAccount(name, parent)));
    }

    public void user(String name, String account, UnaryOperator<Association> settings) {
        AccountUser user = Objects.requireNonNullElse(
                directory().user(name), new AccountUser(name, account, AccountUser.AdminLevel.NONE));
        save(user, settings.apply(Association.ofUser(account, name, "")));
    }

    public void limitEverybody(Caps caps) {
        save(directory().qos("normal").withCaps(caps));
    }

    public void save(Entry... entries) {
        edit(Story.ROOT, List.of(), List.of(entries));
    }

    public void edit(Caller by, List<Entry> deleted, List<Entry> saved) {
        List<Entry> before = Stream.concat(deleted.stream(), saved.stream())
                .map(directory()::current)
                .filter(Objects::nonNull)
                .toList();
        story.execute(by, new Command.EditAccounts(AccountRecords.of(before), AccountRecords.of(saved), List.of()));
    }

    public JobId submit(String user, JobSpec spec) {
        return submit(user, spec, null);
    }

    public JobId submit(String user, JobSpec spec, String array) {
        return submitAll(
                        user,
                        new Command.Component(
                                spec, array == null ? null : ArraySpec.parse(array), Dependency.parse(""), false))
                .id();
    }

    public Reply.Submitted submitAll(String user, Command.Component... components) {
        return (Reply.Submitted)
                story.execute(caller(user), new Command.Submit(List.of(components), SCRIPT, SCRIPT, false));
    }

    /** Has the user run so many CPUs for so long. */
    public void spend(String user, JobSpec spec, Duration time) {
        JobId job = submit(user, spec);
        story.pass(time);
        story.exit(job, 0);
    }

    /** The controller starts again, and its nodes still have their jobs. */
    public void restart() {
        story.restart(config);
        for (NodeConfig node : config.nodes()) {
            List<StepKey> running = story.saved().steps().stream()
                    .filter(step -> step.nodes().contains(node.name()))
                    .map(Step::key)
                    .toList();
            story.hear(new NodeReport.Inventory(node.name(), "first boot", running, List.of()));
        }
    }

    /** RUNNING and the like, or for a waiting job its reason. */
    public String status(Object job) {
        return story.state(job) == JobState.PENDING
                ? story.verdict(job).reason().text()
                : story.state(job).name();
    }

    public Share share(String account, String user) {
        return ShareTree.of(cluster(), story.now).stream()
                .filter(share -> share.association().holder().equals(Holder.user(account, user, "")))
                .findFirst()
                .orElseThrow();
    }

    public double usage(String account, String user) {
        return share(account, user).used().get(Amounts.BILLING);
    }
}
