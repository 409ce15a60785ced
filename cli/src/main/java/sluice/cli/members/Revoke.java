package sluice.cli.members;

import java.util.List;
import sluice.api.Cluster;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.model.command.Command;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** {@code sluice revoke}. */
public final class Revoke implements UserCommand {
    private static final class Settings {
        boolean forget;
    }

    private static final OptionTable<Settings> OPTIONS = new OptionTable<>(
            "sluice revoke",
            """
            sluice revoke [--forget] NAME
            Puts a machine that has joined out of the cluster, at once. Its jobs end as on a node that has failed.
            It can come back only with a new token.""",
            1,
            List.of(Option.flag(
                    Option.NO_LETTER,
                    "forget",
                    "only if it has no jobs, and also unlist it, unless slurm.conf names it",
                    settings -> settings.forget = true)));

    @Override
    public OptionTable<?> options() {
        return OPTIONS;
    }

    @Override
    public int run(Context context) {
        var settings = new Settings();
        List<String> words = OPTIONS.parse(context.invocation(), settings, OptionTable.Operands.ANYWHERE);
        if (words.size() != 2) throw Exit.error(1, "Name one machine; `sluice nodes` lists them.");
        String name = words.getLast();
        try {
            boolean forgotten = settings.forget && forget(context.cluster(), name);
            if (!forgotten) context.cluster().execute("revoke", new Command.Revoke(name));
            context.terminal().out(name + (forgotten ? " is forgotten.\n" : " is revoked.\n"));
            return 0;
        } catch (Refused refused) {
            throw Exit.error(1, refused.refusal().explanation());
        }
    }

    /** False for a node of slurm.conf, which cannot be deleted. */
    private static boolean forget(Cluster cluster, String name) {
        try {
            cluster.execute("forget", new Command.DeleteNodes(List.of(name)));
            return true;
        } catch (Refused refused) {
            if (refused.refusal().code() != Code.INVALID_NODE_STATE) throw refused;
        }
        if (cluster.queue().stream().noneMatch(view -> view.job().nodes().contains(name))) return false;
        throw new Refused(Code.NODES_BUSY, "Node " + name + " still has jobs.", "Drain it, and wait for them.");
    }
}
