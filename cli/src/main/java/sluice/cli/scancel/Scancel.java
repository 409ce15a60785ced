package sluice.cli.scancel;

import java.util.List;
import sluice.api.Cluster;
import sluice.cli.command.ClusterNames;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.cli.squeue.JobFilters;
import sluice.cli.squeue.JobRefs;
import sluice.cli.terminal.CallerFileException;
import sluice.model.blob.Blob;
import sluice.model.hostlist.HostList;
import sluice.model.job.JobRef;
import sluice.model.text.Text;
import sluice.model.user.User;

/** Ends or signals jobs and steps. However many there are, the jobs take one commit, and the steps another. */
public final class Scancel implements UserCommand {
    @Override
    public OptionTable<?> options() {
        return ScancelOptions.TABLE;
    }

    @Override
    public int run(Context context) {
        var options = new ScancelOptions();
        List<String> operands =
                ScancelOptions.TABLE.parse(context.invocation(), options, OptionTable.Operands.ANYWHERE);
        if (options.clusters != null) ClusterNames.check(context, options.clusters);
        List<JobRef> named = operands.stream()
                .flatMap(operand -> JobRef.splitList(operand).stream())
                .map(id -> JobRefs.read(id)
                        .orElseThrow(() -> Exit.error(1, "Invalid job id " + id).explained(JobRefs.FORMS)))
                .distinct()
                .toList();
        addOwnerFilter(context.cluster(), options);
        if (options.nodes != null) {
            options.filters.put(
                    "nodelist",
                    new ScancelOptions.Filter(options.nodes, JobFilters.onNodes(nodeNames(context, options.nodes))));
        }
        if (named.isEmpty() && options.filters.isEmpty()) {
            throw Exit.error(1, "No job identification provided")
                    .explained("Give job ids, or a filter such as --me or --name.");
        }
        return new Cancellation(context, options).of(named);
    }

    private static void addOwnerFilter(Cluster cluster, ScancelOptions options) {
        String name = options.user;
        if (name == null && !options.onlyMine) return;
        User owner = name == null || options.onlyMine
                ? cluster.caller().user()
                : cluster.users().user(name).orElseThrow(() -> Exit.error(1, "Invalid user name: " + name));
        options.filters.put(
                "user",
                new ScancelOptions.Filter(owner.name(), job -> job.owner().uid() == owner.uid()));
    }

    private static List<String> nodeNames(Context context, String listOrFile) {
        if (!listOrFile.contains("/")) return HostList.expand(listOrFile);
        try {
            return HostList.expand(Text.decode(context.terminal().readFile(listOrFile, 0, Blob.MAX_BYTES)));
        } catch (CallerFileException unreadable) {
            throw Exit.error(1, "Cannot read the node list " + listOrFile + ": " + unreadable.getMessage());
        }
    }
}
