package sluice.controller;

import java.util.List;
import java.util.Set;
import sluice.api.Users;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.config.Access;
import sluice.model.config.Admittance;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Partition;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.user.Caller;
import sluice.model.user.User;

/**
 * DisableRootJobs, RootOnly and AllowGroups. They are applied here and not in the core, because groups come from the
 * machine's user database, which may take long to answer.
 */
record PartitionAccess(ClusterConfig config, Users users, Caller caller) {

    /** The command as the core is to get it. */
    Command<?> admit(Command<?> command, User owner) {
        if (command instanceof Command.Submit submit) {
            List<Command.Component> admitted =
                    submit.components().stream().map(each -> admit(each, owner)).toList();
            return new Command.Submit(admitted, submit.script(), submit.environment(), submit.immediate());
        }
        if (command instanceof Command.SubmitGraph graph) {
            return new Command.SubmitGraph(
                    graph.jobs().stream()
                            .map(job -> job.withComponent(admit(job.component(), owner)))
                            .toList(),
                    graph.contents());
        }
        if (command instanceof Command.Foresee foresee) return new Command.Foresee(admit(foresee.component(), owner));
        if (command instanceof Command.Control control && control.action() instanceof Action.Update update)
            check(update);
        return command;
    }

    /** The component with only those of its partitions that its owner may use, of which there must be one. */
    private Command.Component admit(Command.Component component, User owner) {
        List<String> asked = component.spec().partitions();
        List<Partition> candidates = named(asked);
        List<String> closed = candidates.stream()
                .filter(partition -> !mayUse(partition, owner))
                .map(Partition::name)
                .toList();
        if (closed.isEmpty()) return component;
        if (closed.size() == candidates.size()) throw refusal(candidates.getFirst(), owner);
        return component.withSpec(component
                .spec()
                .withPartitions(
                        asked.stream().filter(name -> !closed.contains(name)).toList()));
    }

    /** A user moves only their own jobs. Where an administrator puts one is their decision. */
    private void check(Action.Update update) {
        List<String> asked = update.update().partitions();
        if (asked == null || caller.administrator()) return;
        for (Partition partition : named(asked)) {
            if (!mayUse(partition, caller.user())) throw refusal(partition, caller.user());
        }
    }

    /** As in Slurm, a partition of other groups is hidden; under PrivateData=partitions, none is listed at all. */
    ClusterConfig visibleConfig() {
        if (caller.administrator()) return config;
        if (config.access().hides(Access.Private.PARTITIONS)) return config.withPartitions(List.of());
        if (config.partitions().stream().allMatch(partition -> inGroups(partition, caller.user()))) return config;
        return config.withPartitions(config.partitions().stream()
                .map(partition -> inGroups(partition, caller.user()) ? partition : partition.withHidden(true))
                .toList());
    }

    /** The partitions that the caller sees, and that this user could move a job to. */
    List<String> openTo(User owner) {
        return visibleConfig().partitions().stream()
                .filter(partition ->
                        !partition.hidden() && partition.state() == Partition.State.UP && mayUse(partition, owner))
                .map(Partition::name)
                .toList();
    }

    /** Unknown names are left to the core, which refuses them, or without a slurm.conf passes over them. */
    private List<Partition> named(List<String> names) {
        List<Partition> known = config.partitions().stream()
                .filter(partition -> names.contains(partition.name()))
                .toList();
        if (!known.isEmpty() || (!names.isEmpty() && !config.detected())) return known;
        return config.partitions().stream().filter(Partition::isDefault).toList();
    }

    private boolean mayUse(Partition partition, User owner) {
        if (barsRoot(partition, owner)) return false;
        return (!partition.admittance().rootOnly() || isPrivileged(caller.user())) && inGroups(partition, owner);
    }

    private boolean barsRoot(Partition partition, User owner) {
        return owner.uid() == 0 && partition.admittance().refusesRoot(config.access());
    }

    private boolean inGroups(Partition partition, User user) {
        List<String> allowed = partition.admittance().allowGroups();
        if (allowed.isEmpty() || isPrivileged(user)) return true;
        Set<Integer> own = users.groups(user);
        return allowed.stream().flatMapToInt(name -> users.gid(name).stream()).anyMatch(own::contains);
    }

    private boolean isPrivileged(User user) {
        return user.uid() == 0 || user.name().equals(config.access().administrator());
    }

    private Refused refusal(Partition partition, User owner) {
        if (barsRoot(partition, owner)) {
            return new Refused(
                    Code.INVALID_USER,
                    "Partition " + partition.name() + " has DisableRootJobs=YES.",
                    "Submit the job as an ordinary user.");
        }
        Admittance terms = partition.admittance();
        String remedy = "Choose another partition; sinfo lists them.";
        if (inGroups(partition, owner)) {
            return new Refused(
                    Code.ACCESS_DENIED, "Only root may submit to partition " + partition.name() + ".", remedy);
        }
        return new Refused(
                Code.GROUP_NOT_PERMITTED,
                "Partition " + partition.name() + " is for the groups " + String.join(",", terms.allowGroups())
                        + ", and " + owner.name() + " is in none of them.",
                remedy);
    }
}
