package sluice.cli.scontrol;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.cli.command.Exit;
import sluice.cli.command.Mailbox;
import sluice.cli.squeue.JobRefs;
import sluice.cli.terminal.CallerFileException;
import sluice.cli.terminal.Terminal;
import sluice.model.array.IndexSet;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;
import sluice.model.time.TimeLimit;
import sluice.model.user.Caller;

/** The verbs that act on lists of jobs. Each acts on every job that it can, in one commit, and reports the others. */
final class JobActions {
    private static final Keywords<Boolean> NAME_KEYS = new Keywords<Boolean>().add("JobName Name", true);

    private JobActions() {}

    /** hold, uhold and release, which also take names. */
    static void holdOrRelease(Session session, List<String> words, Action action) {
        var targets = new ArrayList<JobRef>();
        var refusals = new ArrayList<Refusal>();
        for (String word : words) {
            Setting setting = Setting.of(word);
            boolean isName = setting.hasValue() && NAME_KEYS.find(setting.key()).isPresent();
            for (String item : isName ? List.of(setting.value()) : JobRef.splitList(withoutKey(word))) {
                Optional<JobRef> id = isName ? Optional.empty() : JobRefs.read(item);
                List<JobRef> meant = id.map(List::of)
                        .orElseGet(() -> live(
                                session,
                                job -> job.state() == JobState.PENDING
                                        && job.spec().name().equals(item)));
                if (meant.isEmpty() && !isName) refusals.add(invalid(session, item));
                targets.addAll(meant);
            }
        }
        refusals.addAll(act(session, targets, action));
        if (!refusals.isEmpty() && !session.quiet) {
            String wording = refusals.getLast().code().slurmWording();
            if (!wording.isEmpty()) session.context.terminal().err("slurm_suspend error: " + wording + "\n");
        }
    }

    static void requeue(Session session, List<String> words, boolean held) {
        if (words.stream().anyMatch(word -> Setting.of(word).key().equalsIgnoreCase("State"))) {
            throw Session.unsupported("State=SpecialExit", "Leave it out: requeuehold holds the job.");
        }
        List<String> ids = words.stream()
                .filter(word -> !word.equalsIgnoreCase("Incomplete"))
                .toList();
        List<JobRef> targets = ids(session, ids);
        if (ids.size() < words.size()) {
            targets = session.cluster().live(targets).stream()
                    .map(JobView::job)
                    .filter(job -> job.state() == JobState.RUNNING || job.state() == JobState.SUSPENDED)
                    .map(JobRefs::exactly)
                    .toList();
        }
        act(session, targets, new Action.Requeue(held));
    }

    static void onIds(Session session, List<String> words, Action action) {
        act(session, ids(session, words), action);
    }

    /** The ids among the words; the rest are reported. */
    static List<JobRef> ids(Session session, List<String> words) {
        var ids = new ArrayList<JobRef>();
        for (String word : words) {
            for (String item : JobRef.splitList(withoutKey(word))) {
                JobRefs.read(item).ifPresentOrElse(ids::add, () -> invalid(session, item));
            }
        }
        return ids;
    }

    private static String withoutKey(String word) {
        return word.replaceFirst("(?i)^job(id)?=", "");
    }

    private static Refusal invalid(Session session, String id) {
        var refusal = new Refusal(Code.INVALID_JOB_ID, Excerpt.of(id) + " is not a job id.", JobRefs.FORMS);
        session.refused("", refusal, " for job " + id);
        return refusal;
    }

    /** The live jobs that pass a test and that the caller may act on. */
    static List<JobRef> live(Session session, Predicate<Job> test) {
        Caller caller = session.cluster().caller();
        return session.cluster().queue().stream()
                .map(JobView::job)
                .filter(job -> caller.mayControl(job.owner()) && test.test(job))
                .map(JobRefs::exactly)
                .distinct()
                .toList();
    }

    /** Returns the refusals that Slurm words as "... for job N"; those of an array's tasks it words otherwise. */
    static List<Refusal> act(Session session, List<JobRef> targets, Action action) {
        if (targets.isEmpty()) return List.of();
        var refusals = new ArrayList<Refusal>();
        for (Reply.Failure failure :
                session.execute(new Command.Control(targets, action)).failures()) {
            JobRef target = failure.target();
            IndexSet tasks = target.tasks();
            if (tasks != null) {
                session.refused(target.id() + "_" + tasks.format() + ": ", failure.refusal(), "");
            } else {
                session.refused("", failure.refusal(), " for job " + target);
                refusals.add(failure.refusal());
            }
        }
        return refusals;
    }

    static void sendMessage(Session session, List<String> words) {
        var message = new Action.Notify(String.join(" ", words.subList(1, words.size())));
        List<JobRef> targets = ids(session, words.subList(0, 1));
        if (targets.isEmpty()) return;
        session.execute(new Command.Control(targets, message))
                .failures()
                .forEach(failure -> session.refused("job notify failure: ", failure.refusal(), ""));
    }

    /** Waits while the job is configuring. Slurm does not wait for one that has not started. */
    static void awaitNodes(Session session, String id) {
        Job job = one(session, id)
                .orElseThrow(() -> Exit.verbatim(1, "scontrol: Problem running job " + id)
                        .explained(Session.noSuchJob(id).explanation()));
        if (job.configuring()) job = configured(session, job.id());
        if (job.state() != JobState.RUNNING)
            throw Exit.verbatim(1, "scontrol: Job " + id + " no longer running")
                    .explained("It is " + job.state() + ".");
        if (!session.quiet) session.context.terminal().err("scontrol: Nodes are ready for job " + id + "\n");
    }

    private static Job configured(Session session, JobId id) {
        Mailbox events = Mailbox.of(session.context.terminal());
        try (var _ = session.cluster().watch(id, events::wake)) {
            while (true) {
                Job job = session.cluster().job(id).orElseThrow().job();
                if (!job.configuring()) return job;
                var _ = events.next(TimeLimit.UNLIMITED.duration());
            }
        }
    }

    private static Optional<Job> one(Session session, String id) {
        Cluster cluster = session.cluster();
        return JobRefs.read(id)
                .flatMap(ref -> ref.equals(JobRef.of(ref.id()))
                        ? cluster.job(ref.id())
                        : cluster.find(List.of(ref)).stream().findFirst())
                .map(JobView::job);
    }

    /** {@code write batch_script JOB [FILE]}. */
    static void writeScript(Session session, List<String> words) {
        String id = words.getFirst();
        String file = words.size() > 1 ? words.get(1) : "slurm-" + id + ".sh";
        Terminal terminal = session.context.terminal();
        try {
            Job job = one(session, id).orElseThrow(() -> new Refused(Session.noSuchJob(id)));
            byte[] script = session.cluster().script(job.id()).array();
            if (file.equals("-")) {
                terminal.write(Terminal.Descriptor.OUT, script);
            } else {
                terminal.writeFile(file, script, Terminal.WriteMode.TRUNCATE, 0666);
                session.println("batch script for job " + id + " written to " + file);
            }
        } catch (Refused refused) {
            session.refused("job script retrieval failed: ", refused.refusal(), "");
        } catch (CallerFileException unwritable) {
            throw Exit.verbatim(1, "failed to open file `" + file + "`: " + unwritable.getMessage());
        }
    }
}
