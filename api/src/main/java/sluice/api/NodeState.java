package sluice.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import sluice.model.config.NodeConfig;
import sluice.model.node.NodeStatus;
import sluice.model.node.PowerState;
import sluice.model.reservation.Reservation;

/** A node's state in Slurm's terms: one base state and any number of flags. */
public record NodeState(Base base, List<Flag> flags) {
    public enum Base {
        DOWN,
        IDLE,
        ALLOCATED,
        MIXED
    }

    public enum Flag {
        CLOUD,
        COMPLETING,
        DRAIN,
        MAINTENANCE,
        RESERVED,
        POWER_DOWN,
        POWERED_DOWN,
        POWERING_DOWN,
        POWERING_UP,
        NOT_RESPONDING
    }

    /** The one word that sinfo makes of both. */
    public enum Word {
        ALLOCATED("alloc"),
        COMPLETING("comp"),
        DOWN("down"),
        DRAINED("drain"),
        DRAINING("drng"),
        IDLE("idle"),
        MAINT("maint"),
        MIXED("mix"),
        RESERVED("resv");

        private final String compact;

        Word(String compact) {
            this.compact = compact;
        }
    }

    public static NodeState of(NodeView node) {
        NodeStatus.Outage outage = node.outage();
        var flags = new ArrayList<Flag>();
        PowerState power = node.power();
        if (node.config().presence() == NodeConfig.Presence.CLOUD) flags.add(Flag.CLOUD);
        if (node.completing()) flags.add(Flag.COMPLETING);
        if ((outage != null && !outage.down()) || power.request() == PowerState.Request.DOWN_ASAP)
            flags.add(Flag.DRAIN);
        Reservation reservation = node.reservation();
        if (reservation != null && reservation.has(Reservation.Flag.MAINT)) flags.add(Flag.MAINTENANCE);
        if (reservation != null) flags.add(Flag.RESERVED);
        if (power.isAskedDown()) flags.add(Flag.POWER_DOWN);
        switch (power.stage()) {
            case POWERING_DOWN -> flags.add(Flag.POWERING_DOWN);
            case OFF -> flags.add(Flag.POWERED_DOWN);
            case POWERING_UP -> flags.add(Flag.POWERING_UP);
            case ON -> {
                if (!node.responding()) flags.add(Flag.NOT_RESPONDING);
            }
        }
        return new NodeState(outage != null && outage.down() ? Base.DOWN : load(node), List.copyOf(flags));
    }

    private static Base load(NodeView node) {
        int busyCpus = node.allocated().cpus();
        if (busyCpus >= node.config().cpus()) return Base.ALLOCATED;
        return busyCpus > 0 || node.allocated().memoryMiB() > 0 ? Base.MIXED : Base.IDLE;
    }

    public boolean has(Flag flag) {
        return flags.contains(flag);
    }

    /** Whether it has jobs, stopping ones included. */
    public boolean isBusy() {
        return base == Base.ALLOCATED || base == Base.MIXED || has(Flag.COMPLETING);
    }

    /** Whether it is down, drained or draining, so that its free CPUs count as "other". */
    public boolean isOutOfService() {
        return base == Base.DOWN || has(Flag.DRAIN);
    }

    /** The base state and then the flags: the list in JSON, which scontrol joins with {@code +}. */
    public List<String> names() {
        return Stream.concat(Stream.of(base.name()), flags.stream().map(Flag::name))
                .toList();
    }

    public Word word() {
        if (has(Flag.DRAIN)) return isBusy() ? Word.DRAINING : Word.DRAINED;
        if (base != Base.DOWN && has(Flag.COMPLETING)) return Word.COMPLETING;
        if (base == Base.IDLE && has(Flag.RESERVED)) return has(Flag.MAINTENANCE) ? Word.MAINT : Word.RESERVED;
        return Word.valueOf(base.name());
    }

    /** sinfo's %T, such as {@code drained} or {@code idle*}. */
    public String longWord() {
        return word().name().toLowerCase(Locale.ROOT) + suffix();
    }

    /** sinfo's %t, such as {@code drain}. */
    public String compactWord() {
        return word().compact + suffix();
    }

    private String suffix() {
        if (has(Flag.MAINTENANCE) && word() != Word.MAINT) return "$";
        if (has(Flag.POWERING_UP)) return "#";
        if (has(Flag.POWERING_DOWN)) return "%";
        if (has(Flag.POWERED_DOWN)) return "~";
        if (has(Flag.POWER_DOWN)) return "!";
        return has(Flag.NOT_RESPONDING) ? "*" : "";
    }
}
