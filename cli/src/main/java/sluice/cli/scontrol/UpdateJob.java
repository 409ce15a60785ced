package sluice.cli.scontrol;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sluice.api.JobView;
import sluice.cli.command.Exit;
import sluice.cli.squeue.JobRefs;
import sluice.cli.table.Viewing;
import sluice.model.command.Action;
import sluice.model.command.JobUpdateBuilder;
import sluice.model.dependency.Dependency;
import sluice.model.gres.Gres;
import sluice.model.gres.Licence;
import sluice.model.hostlist.HostList;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.Mail;
import sluice.model.job.Run;
import sluice.model.job.Standing;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.model.resource.Allocation;
import sluice.model.resource.Resources;
import sluice.model.size.Memory;
import sluice.model.size.Sizes;
import sluice.model.text.Digits;
import sluice.model.text.Excerpt;
import sluice.model.text.Text;
import sluice.model.time.Dates;
import sluice.model.time.Durations;
import sluice.model.time.TimeLimit;

/** {@code scontrol update JobId=...}: reads every key before it changes anything. */
final class UpdateJob {
    private static final int USUAL_NICE = 100;

    private interface Key {
        void read(UpdateJob update, Setting setting);
    }

    private static final Keywords<Key> KEYS = new Keywords<Key>()
            .add("Job|Id", (u, s) -> u.ids = s.value())
            .add("JobN|ame Na|me", (u, s) -> u.name = s.value())
            .add("Us|erID", (u, s) -> u.owner = s.value())
            .addEach("Ac|count", value(JobUpdateBuilder::account))
            .addEach("Q|OS", value(JobUpdateBuilder::qos))
            .addEach("Res|ervationName", value(JobUpdateBuilder::reservation))
            .addEach("WC|Key", value(JobUpdateBuilder::wckey))
            .addEach("Com|ment", value(JobUpdateBuilder::comment))
            .addEach("Ad|minComment", value(JobUpdateBuilder::adminComment))
            .addEach("Ext|ra", value(JobUpdateBuilder::extra))
            .addEach("MailT|ype", value((b, v) -> b.mailTypes(Mail.parseTypes(v))))
            .addEach("MailU|ser", value(JobUpdateBuilder::mailRecipient))
            .addEach("Requ|eue", value((b, v) -> b.requeue(count(v) != 0)))
            .addEach("Ar|rayTaskThrottle", value((b, v) -> b.arrayThrottle(count(v))))
            .add("Ni|ce", (u, s) -> u.changes.nice(s.hasValue() ? signed(s) : USUAL_NICE))
            .add("Pri|ority", UpdateJob::priority)
            .add("Site|Factor", (u, s) -> u.changes.siteFactor(signed(s)))
            .addEach("Time|Limit", value(UpdateJob::limit))
            .addEach("TimeLimit+", value((b, v) -> limit(b, "+" + v)))
            .addEach("TimeLimit-", value((b, v) -> limit(b, "-" + v)))
            .addEach("TimeM|in", value((b, v) -> b.leastLimit(TimeLimit.parse(v))))
            .add("Sta|rtTime El|igibleTime", (u, s) -> u.changes.begin(u.time(s)))
            .add("Dea|dline", (u, s) -> u.changes.deadline(u.time(s)))
            .add("En|dTime", (u, s) -> u.end = u.time(s))
            .addEach("Dep|endency", value((b, v) -> b.dependency(Dependency.parse(v))))
            .addEach("Pa|rtition", value((b, v) -> b.partitions(Text.split(v, ','))))
            .add(
                    "Wo|rkDir",
                    (u, s) -> u.changes.workDirectory(
                            u.session.context.invocation().resolve(s.value())))
            .addEach("StdI|n", value(JobUpdateBuilder::input))
            .addEach("StdO|ut", value(JobUpdateBuilder::output))
            .addEach("StdE|rr", value(JobUpdateBuilder::error))
            .addEach("NumN|odes ReqNodes", value(UpdateJob::nodeRange))
            .addEach("NumT|asks ReqP|rocs", value((b, v) -> b.tasks(positive(v))))
            .addEach("Ta|sksPerNode", value((b, v) -> b.tasksPerNode(count(v))))
            .addEach("CP|UsPerTask", value((b, v) -> b.cpusPerTask(positive(v))))
            .addEach("MinC|PUsNode", value((b, v) -> b.minCpusPerNode(count(v))))
            .addEach("MinMemoryN|ode", value((b, v) -> b.memory(new Memory(Memory.Scope.NODE, Sizes.parseMiB(v)))))
            .addEach("MinMemoryC|PU", value((b, v) -> b.memory(new Memory(Memory.Scope.CPU, Sizes.parseMiB(v)))))
            .addEach("MinT|mpDiskNode", value((b, v) -> b.tmpDiskMiB(Sizes.parseMiB(v))))
            .addEach("G|res TresPerNode", value((b, v) -> b.gresPerNode(Gres.parseList(v))))
            .addEach("L|icenses", value((b, v) -> b.licences(Licence.parseList(v))))
            .addEach("F|eatures", value(JobUpdateBuilder::constraint))
            .addEach("ReqNodeL|ist No|deList", value((b, v) -> b.requiredNodes(HostList.expand(v))))
            .addEach("Exc|NodeList", value((b, v) -> b.excludedNodes(HostList.expand(v))))
            .addEach(
                    "O|verSubscribe Sh|ared",
                    value((b, v) -> b.sharing(yes(v) ? Resources.Sharing.OVERSUBSCRIBE : Resources.Sharing.EXCLUSIVE)))
            .addEach("Con|tiguous", value((b, v) -> b.contiguous(yes(v))))
            .addEach("Sw|itches", value(UpdateJob::switches))
            .addEach("wa|it-for-switch", value((b, v) -> b.switchWait(Duration.ofSeconds(atLeast(0, v)))))
            .addEach("NumC|PUs", value((b, v) -> b.cpus(positive(v))))
            .addEach("Pre|fer", value(JobUpdateBuilder::preferred))
            .addEach("""
                    Bu|rstBuffer Clusters ClusterF|eatures Cor|eSpec Del|ayBoot Reb|oot ReqC|ores ReqS|ockets
                    ReqT|hreads Reser|vationName Reset|AccrueTime Si|teFactor Th|readSpec""", word -> (_, _) -> {
                throw Session.unsupported("Updating a job's " + word, "Leave it out, or submit the job again.");
            });

    private final Session session;
    private final JobUpdateBuilder changes = JobUpdateBuilder.builder();
    private @Nullable String ids;
    private @Nullable String name;
    private @Nullable String owner;
    private @Nullable Instant end;
    private boolean hold;

    private UpdateJob(Session session) {
        this.session = session;
    }

    static void run(Session session, List<Setting> settings) {
        var update = new UpdateJob(session);
        for (Setting setting : settings) {
            Key key = KEYS.find(setting.key())
                    .filter(_ -> setting.hasValue() || setting.key().matches("(?i)Nice|ResetAccrueTime"))
                    .orElseThrow(setting::unknown);
            key.read(update, setting);
        }
        update.apply();
    }

    private void apply() {
        // The name picks the jobs, unless their ids do.
        if (ids != null && name != null) changes.name(name);
        boolean changesNothing =
                changes.build().equals(JobUpdateBuilder.builder().build());
        if (changesNothing && end == null && !hold) throw Setting.noChanges();
        List<JobRef> targets = ids != null ? JobActions.ids(session, List.of(ids)) : byName();
        Map<JobId, Allocation> before = allocations(targets);
        if (end != null) endAt(end, targets);
        else if (!changesNothing) JobActions.act(session, targets, new Action.Update(changes.build()));
        if (hold) JobActions.act(session, targets, new Action.PutOnHold(false));
        allocations(targets).forEach((job, kept) -> {
            if (!kept.equals(before.getOrDefault(job, kept))) ResizeScripts.write(session, job, kept);
        });
    }

    /** What each running job has, if the update could change that. */
    private Map<JobId, Allocation> allocations(List<JobRef> targets) {
        var allocations = new LinkedHashMap<JobId, Allocation>();
        if (changes.minNodes() == null && changes.requiredNodes() == null) return allocations;
        for (JobView view : session.cluster().live(targets)) {
            Run run = view.job().run();
            if (run != null) allocations.put(view.job().id(), run.staying());
        }
        return allocations;
    }

    private List<JobRef> byName() {
        String user = owner;
        Optional<Integer> uid = Optional.ofNullable(user)
                .map(given -> session.cluster()
                        .users()
                        .user(given)
                        .orElseThrow(() -> Exit.error(1, "Invalid UserID: " + given))
                        .uid());
        List<JobRef> jobs = JobActions.live(
                session,
                job -> job.spec().name().equals(name)
                        && (uid.isEmpty() || uid.get() == job.owner().uid()));
        if (jobs.isEmpty()) throw Exit.error(1, "No jobs with name '" + name + "'");
        return jobs;
    }

    /** An end time is a time limit, which differs with each job's start. */
    private void endAt(Instant time, List<JobRef> targets) {
        for (JobRef target : targets) {
            List<JobView> live = session.cluster().live(List.of(target));
            if (live.isEmpty()) session.refused("", Session.noSuchJob(target.toString()), " for job " + target);
            for (JobView view : live) {
                Run run = view.job().run();
                if (run == null) {
                    var waiting = new Refusal(
                            Code.JOB_PENDING, "Only a job that has started has an end time.", "Change its TimeLimit.");
                    session.refused("", waiting, " for job " + target);
                    continue;
                }
                long seconds = Duration.between(run.started().plus(run.suspendedFor()), time)
                        .toSeconds();
                changes.limit(new TimeLimit(Math.clamp(Math.ceilDiv(seconds, 60), 1, Integer.MAX_VALUE)));
                JobActions.act(session, List.of(JobRefs.exactly(view.job())), new Action.Update(changes.build()));
            }
        }
    }

    /** A key whose value alone decides a change. A value that cannot be read is reported under the key's full name. */
    private static Function<String, Key> value(BiConsumer<JobUpdateBuilder, String> change) {
        return word -> (update, setting) -> {
            try {
                change.accept(update.changes, setting.value());
            } catch (Refused refused) {
                if (refused.code() != Code.BAD_VALUE)
                    throw Exit.verbatim(1, update.wordingOf(refused.refusal()))
                            .explained(refused.refusal().explanation());
                String shown = word.startsWith("Time") ? "" : ": " + setting.value();
                throw Exit.error(1, "Invalid " + word + " value" + shown)
                        .explained(refused.refusal().explanation());
            }
        };
    }

    private String wordingOf(Refusal refusal) {
        String wording = refusal.code().slurmWording();
        return wording.isEmpty() ? refusal.explanation() : wording + (ids == null ? "" : " for job " + ids);
    }

    private Instant time(Setting setting) {
        Viewing viewing = session.viewing();
        try {
            return Dates.parse(setting.value(), viewing.now(), viewing.times().zone());
        } catch (Refused refused) {
            throw Exit.verbatim(1, Dates.complaint(setting.value()))
                    .explained(refused.refusal().explanation());
        }
    }

    private void priority(Setting setting) {
        long priority = Digits.value(setting.value());
        if (priority < 0) {
            throw Exit.error(1, "Invalid " + setting.key() + " value: " + setting.value())
                    .explained("Give a whole number; 0 holds the job.");
        }
        if (priority == 0) hold = true;
        else changes.priority(Math.min(priority, Standing.MAX_PRIORITY));
    }

    private static void limit(JobUpdateBuilder changes, String value) {
        // -1 is also a way to write UNLIMITED, but here the sign wins.
        if (!value.startsWith("+") && !value.startsWith("-")) {
            changes.limit(TimeLimit.parse(value));
            return;
        }
        Duration minutes = Duration.ofMinutes(
                Math.ceilDiv(Durations.parse(value.substring(1)).toSeconds(), 60));
        changes.limitChange(value.startsWith("-") ? minutes.negated() : minutes);
    }

    private static void nodeRange(JobUpdateBuilder changes, String range) {
        int dash = range.indexOf('-');
        int least = positive(dash < 0 ? range : range.substring(0, dash));
        changes.minNodes(least).maxNodes(dash < 0 ? least : atLeast(least, range.substring(dash + 1)));
    }

    private static int count(String text) {
        return atLeast(0, text);
    }

    private static void switches(JobUpdateBuilder changes, String value) {
        String[] parts = value.split("@", 2);
        changes.switches(atLeast(0, parts[0]));
        if (parts.length > 1) changes.switchWait(Durations.parse(parts[1]));
    }

    private static int positive(String text) {
        return atLeast(1, text);
    }

    private static int atLeast(int least, String text) {
        long value = Digits.value(text);
        if (value >= least && value <= Integer.MAX_VALUE) return (int) value;
        throw new Refused(
                Code.BAD_VALUE, Excerpt.of(text) + " is not a count.", "Give a whole number, " + least + " or more.");
    }

    private static int signed(Setting setting) {
        try {
            return Integer.parseInt(setting.value());
        } catch (NumberFormatException malformed) {
            throw Exit.error(1, "Invalid " + setting.key() + " value: " + setting.value())
                    .explained("Give a whole number.");
        }
    }

    private static boolean yes(String text) {
        if (text.matches("(?i)y(es?)?|1")) return true;
        if (text.matches("(?i)no?|0")) return false;
        throw new Refused(Code.BAD_VALUE, Excerpt.of(text) + " is neither YES nor NO.", "Give one of the two.");
    }
}
