package sluice.node.launch;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sluice.api.Nodes;
import sluice.model.blob.BlobId;
import sluice.model.config.Hooks;
import sluice.model.config.NodeConfig;
import sluice.model.job.Job;
import sluice.model.job.Work;
import sluice.model.node.NodeOrder;
import sluice.model.output.FilePattern;
import sluice.model.step.Program;
import sluice.model.step.ProgramBuilder;
import sluice.model.step.Stdio;
import sluice.model.step.Stdio.Route;
import sluice.model.step.StepSpec;
import sluice.model.text.Bytes;
import sluice.model.text.FilePaths;
import sluice.node.confine.Confined;
import sluice.node.confine.Confiner;
import sluice.node.mpi.MpiLaunch;
import sluice.node.pmix.Libpmix;
import sluice.node.pmix.Offers;
import sluice.node.protocol.Spec;
import sluice.node.spool.Claim;
import sluice.node.spool.Scripts;
import sluice.node.spool.Spool;
import sluice.node.spool.StepPlace;
import sluice.node.user.Owner;
import sluice.node.user.Owners;

/** Makes the specs of this machine's steps. Safe across threads; it may write a script's file or ask a login shell. */
public final class Specs {
    private static final String FALLBACK_DIRECTORY = "/tmp";

    private final Spool spool;
    private final Scripts scripts;
    private final Map<String, String> forcedVariables;
    private final Confiner confiner;
    private final CommandPath commandPath;
    private final LoginEnvironment login;
    private final Offers pmixOffers;
    private final Owners owners;
    private final Environments environments = new Environments();

    public Specs(
            Spool spool,
            Scripts scripts,
            List<NodeConfig> nodes,
            Map<String, String> forcedVariables,
            Path commands,
            Libpmix libpmix,
            Owners owners,
            Confiner confiner)
            throws IOException {
        this.spool = spool;
        this.scripts = scripts;
        this.forcedVariables = forcedVariables;
        this.confiner = confiner;
        commandPath = new CommandPath(commands, spool.root());
        login = new LoginEnvironment(owners);
        pmixOffers = new Offers(libpmix, spool.root(), nodes);
        this.owners = owners;
    }

    /** An order, and the way to the content that it names. That may wait for a disk, so only {@link #of} asks for it. */
    public record Request(NodeOrder.Launch launch, Nodes.Blobs blobs) {
        public Claim.Terms terms() {
            boolean first = launch.step().shares().getFirst().node().equals(launch.node());
            return new Claim.Terms(scriptCopy(), first && !launch.key().step().isTransfer());
        }

        private @Nullable BlobId scriptCopy() {
            BlobId script = launch.step().spec() == null ? launch.job().script() : null;
            return script == null
                    ? null
                    : Scripts.copyOf(script, launch.job().owner().uid());
        }

        private Bytes environment() {
            BlobId id = launch.step().spec() == null
                    ? launch.job().environment()
                    : launch.step().environment();
            return id == null ? Bytes.EMPTY : blobs.content(id);
        }
    }

    /** The request's script must be retained. */
    public Spec of(Request request) throws IOException {
        NodeOrder.Launch launch = request.launch();
        Owner owner = owners.of(launch.job().owner(), launch.node());
        Confined confined = confiner.confine(launch, owner);
        Claim.Terms terms = request.terms().with(confined.cpus());
        Position position = Position.of(launch);
        var taskVariables = new TaskVariables(launch, position, confined);
        Map<String, String> variables = inherited(request, owner);
        taskVariables.addShared(variables);
        variables.putAll(forcedVariables);
        String searchPath = commandPath.putFirst(variables);

        StepSpec step = launch.step().spec();
        Program program = step == null ? programOf(launch.job()) : step.program();
        var mpi = new MpiLaunch(launch, program.mpi());
        mpi.addShared(variables);
        Offers.Offer pmix = pmixOffers.make(launch, owner, variables);
        var streams = new TaskStreams(
                program.stdio(),
                position.nodes().size() > 1,
                (pattern, rank) -> step == null
                        ? launch.job().batchFile(pattern)
                        : stepFile(launch, position, program, pattern, rank));
        List<Spec.Task> tasks = new ArrayList<>();
        for (int rank : step == null ? List.of(0) : position.share().ranks()) {
            Spec.Exec exec = step == null
                    ? scriptCommand(request, terms, owner)
                    : TaskCommands.ofRank(program, rank, searchPath);
            commandPath.keepFirst(variables, exec.arguments());
            String label = program.stdio().label() ? position.label(rank) : "";
            Map<String, String> own = taskVariables.ofTask(tasks.size(), rank);
            mpi.addOfTask(own, tasks.size());
            pmix.addTo(own, rank);
            tasks.add(new Spec.Task(rank, label, streams.ofTask(rank), exec, own));
        }

        var place = new StepPlace(launch.node(), launch.key());
        return new Spec(
                spool.identity(place, terms),
                step != null,
                launch.killWait(),
                Objects.requireNonNullElse(program.samplingInterval(), launch.samplingInterval()),
                Messages.pace(place, terms, false, launch.deadline()),
                Messages.PREFIX,
                setting(program, owner, launch, variables),
                streams.all(),
                confined.cell(),
                mpi.journaling(),
                pmix.fields(),
                tasks);
    }

    private Map<String, String> inherited(Request request, Owner owner) throws IOException {
        Job job = request.launch().job();
        Map<String, String> variables = environments.parse(request.environment());
        if (request.launch().step().spec() == null && batchOf(job).loginEnvironment()) {
            login.of(owner, job.owner().name()).forEach(variables::putIfAbsent);
        }
        return variables;
    }

    private Spec.Exec scriptCommand(Request request, Claim.Terms terms, Owner owner) throws IOException {
        Job job = request.launch().job();
        Bytes script = request.blobs().content(Objects.requireNonNull(job.script()));
        Path file = scripts.file(Objects.requireNonNull(terms.script()), script, owner);
        return TaskCommands.ofScript(script, file, batchOf(job).arguments());
    }

    /** A batch script as the one task of a step, but for its command. */
    private static Program programOf(Job job) {
        Work.Batch batch = batchOf(job);
        Route error = batch.error() == null ? null : new Route.File(batch.error());
        var stdio = new Stdio(
                new Route.File(batch.input()),
                new Route.File(batch.output()),
                error,
                batch.append(),
                false,
                false,
                null);
        return ProgramBuilder.builder()
                .commands(List.of())
                .workDirectory(job.spec().workDirectory())
                .umask(batch.umask())
                .limits(batch.limits())
                .stdio(stdio)
                .build();
    }

    private static Work.Batch batchOf(Job job) {
        return Objects.requireNonNull(job.batch(), "a batch step of a job without a script");
    }

    private Spec.Setting setting(Program program, Owner owner, NodeOrder.Launch launch, Map<String, String> variables) {
        String directory = program.workDirectory();
        Hooks site = launch.key().step().isTransfer()
                ? Hooks.NONE
                : confiner.config().hooks();
        List<Spec.Hook> prologs = new ArrayList<>();
        addHook(prologs, site.taskProlog(), Messages.SITE_PROLOG_FAILED, site.prologTimeout());
        addHook(prologs, program.taskProlog(), Messages.PROLOG_FAILED, site.prologTimeout());
        List<Spec.Hook> epilogs = new ArrayList<>();
        addHook(epilogs, program.taskEpilog(), Messages.EPILOG_FAILED, site.epilogTimeout());
        addHook(epilogs, site.taskEpilog(), Messages.EPILOG_FAILED, site.epilogTimeout());
        return new Spec.Setting(
                owner,
                program.umask(),
                program.limits(),
                new Spec.Target(directory, Messages.cannotEnter(directory, FALLBACK_DIRECTORY)),
                FALLBACK_DIRECTORY,
                Messages.missingDirectory(directory, launch.node()),
                prologs,
                epilogs,
                TaskVariables.PID,
                variables);
    }

    private static void addHook(List<Spec.Hook> hooks, @Nullable String program, String message, Duration limit) {
        if (program != null && !program.isEmpty()) hooks.add(new Spec.Hook(new Spec.Target(program, message), limit));
    }

    private static String stepFile(
            NodeOrder.Launch launch, Position position, Program program, String pattern, int rank) {
        FilePattern.Values values = launch.job()
                .patternValues(
                        launch.key().step().toString(),
                        launch.node(),
                        position.nodeIndex(),
                        position.firstRank() + rank);
        return FilePaths.resolve(program.workDirectory(), FilePattern.expand(pattern, values));
    }
}
