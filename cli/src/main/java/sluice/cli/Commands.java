package sluice.cli;

import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.ClusterStopping;
import sluice.cli.accounts.Sacctmgr;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.UserCommand;
import sluice.cli.completion.Completion;
import sluice.cli.dashboard.Dashboard;
import sluice.cli.dashboard.WebControl;
import sluice.cli.follow.Logs;
import sluice.cli.follow.Wait;
import sluice.cli.members.Machines;
import sluice.cli.members.Revoke;
import sluice.cli.sacct.Sacct;
import sluice.cli.salloc.Salloc;
import sluice.cli.sattach.Sattach;
import sluice.cli.sbatch.Sbatch;
import sluice.cli.sbcast.Sbcast;
import sluice.cli.scancel.Scancel;
import sluice.cli.scontrol.Scontrol;
import sluice.cli.sdiag.Sdiag;
import sluice.cli.seff.Seff;
import sluice.cli.sinfo.Sinfo;
import sluice.cli.sprio.Sprio;
import sluice.cli.squeue.Squeue;
import sluice.cli.sreport.Sreport;
import sluice.cli.srun.Srun;
import sluice.cli.sshare.Sshare;
import sluice.cli.sstat.Sstat;
import sluice.cli.terminal.CallerGone;
import sluice.cli.terminal.Invocation;
import sluice.cli.terminal.Terminal;
import sluice.cli.why.Why;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** Finds the command that a caller named, runs it, and turns whatever ends it into words and an exit status. */
public final class Commands {
    /** The program whose first argument is one of Sluice's own verbs. */
    private static final String SLUICE = "sluice";

    private static final System.Logger LOG = System.getLogger(Commands.class.getName());

    /** Suppliers, so that a command's tables are built when it is first used. */
    private static final Map<String, Supplier<UserCommand>> BY_NAME = new TreeMap<>();

    private static final Map<String, UserCommand> LOADED = new ConcurrentHashMap<>();

    static {
        // Submitting.
        BY_NAME.put("sbatch", Sbatch::new);
        BY_NAME.put("salloc", Salloc::new);

        // Steps.
        BY_NAME.put("srun", Srun::new);
        BY_NAME.put("sattach", Sattach::new);
        BY_NAME.put("sbcast", Sbcast::new);

        // The queue and the nodes.
        BY_NAME.put("squeue", Squeue::new);
        BY_NAME.put("sinfo", Sinfo::new);
        BY_NAME.put("sdiag", Sdiag::new);

        // Accounting.
        BY_NAME.put("sacct", Sacct::new);
        BY_NAME.put("sstat", Sstat::new);
        BY_NAME.put("seff", Seff::new);
        BY_NAME.put("sacctmgr", Sacctmgr::new);
        BY_NAME.put("sshare", Sshare::new);
        BY_NAME.put("sprio", Sprio::new);
        BY_NAME.put("sreport", Sreport::new);

        // Control.
        BY_NAME.put("scancel", Scancel::new);
        BY_NAME.put("scontrol", Scontrol::new);

        // Sluice's own, named "sluice VERB".
        BY_NAME.put("sluice completion", () -> new Completion(Commands::all));
        BY_NAME.put("sluice dashboard", Dashboard::new);
        BY_NAME.put("sluice nodes", Machines::new);
        BY_NAME.put("sluice revoke", Revoke::new);
        BY_NAME.put("sluice wait", Wait::new);
        BY_NAME.put("sluice logs", Logs::new);
        BY_NAME.put("sluice why", Why::new);
    }

    private Commands() {}

    /** Every command, by name. */
    public static List<UserCommand> all() {
        return BY_NAME.keySet().stream().map(Commands::named).toList();
    }

    /** For a scratch cluster, which has no web server. */
    public static int run(Terminal terminal, Cluster cluster) {
        return run(terminal, cluster, null);
    }

    public static int run(Terminal terminal, Cluster cluster, @Nullable WebControl web) {
        var context = new Context(terminal, cluster, InstantSource.system(), web);
        Invocation invocation = terminal.invocation();
        boolean hasVerb =
                invocation.command().equals(SLUICE) && !invocation.arguments().isEmpty();
        try {
            return named(hasVerb ? SLUICE + " " + invocation.arguments().getFirst() : invocation.command())
                    .run(context);
        } catch (Exit exit) {
            return exit.report(context);
        } catch (Refused refused) {
            return Exit.refused(1, "", refused.refusal()).report(context);
        } catch (CallerGone | ClusterStopping passOn) {
            throw passOn;
        } catch (RuntimeException bug) {
            LOG.log(System.Logger.Level.ERROR, invocation.command() + " failed", bug);
            context.error("This is a bug in Sluice (" + bug + "). The log that `sluice status` names has the details.");
            return 1;
        }
    }

    private static UserCommand named(String name) {
        Supplier<UserCommand> maker = BY_NAME.get(name);
        if (maker == null) {
            throw new Refused(
                    Code.UNSUPPORTED, "There is no command '" + name + "'.", "`sluice help` lists the commands.");
        }
        return LOADED.computeIfAbsent(name, _ -> maker.get());
    }
}
