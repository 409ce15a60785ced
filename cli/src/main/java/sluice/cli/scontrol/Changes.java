package sluice.cli.scontrol;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import sluice.cli.command.Exit;
import sluice.model.command.Command;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.Partition;
import sluice.model.config.PartitionKeys;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;

/** {@code scontrol create}, {@code update} and {@code delete}: finds what the settings are about, and changes partitions. */
final class Changes {
    private enum Entity {
        JOB,
        NODE,
        PARTITION,
        RESERVATION
    }

    /** A job's update may name a partition, so a job's key decides wherever it stands. */
    private static final Keywords<Supplier<Entity>> ENTITIES = new Keywords<Supplier<Entity>>()
            .add("Job|Id JobN|ame Name", () -> Entity.JOB)
            .add("Nod|eName", () -> Entity.NODE)
            .add("Par|titionName", () -> Entity.PARTITION)
            .add("Res|ervationName", () -> Entity.RESERVATION)
            .addEach(
                    "Ste|pId Fr|ontendName SlurmctldDebug SuspendExcNodes SuspendExcParts SuspendExcStates",
                    word -> () -> {
                        throw Session.unsupported(
                                "Changing " + word, "Only jobs, nodes, partitions and reservations can be changed.");
                    });

    private Changes() {}

    private static Optional<Entity> entity(List<Setting> settings) {
        List<Supplier<Entity>> named = settings.stream()
                .flatMap(setting -> ENTITIES.find(setting.key()).stream())
                .toList();
        if (settings.stream().anyMatch(setting -> setting.key().matches("(?i)Job(Id?)?")))
            return Optional.of(Entity.JOB);
        if (settings.stream().anyMatch(ChangeReservation::names)) return Optional.of(Entity.RESERVATION);
        return named.stream().findFirst().map(Supplier::get);
    }

    static void update(Session session, List<String> words) {
        List<Setting> settings = Setting.allOf(words);
        Entity entity = entity(settings)
                .orElseThrow(
                        () -> Exit.verbatim(
                                1,
                                "No valid entity in update command",
                                "Input line must include \"NodeName\", \"PartitionName\", \"Reservation\", \"JobId\", or \"SlurmctldDebug\""));
        switch (entity) {
            case JOB -> UpdateJob.run(session, settings);
            case NODE -> UpdateNodes.run(session, settings);
            case RESERVATION -> ChangeReservation.update(session, settings);
            case PARTITION -> savePartition(session, settings, false);
        }
    }

    static void create(Session session, List<String> words) {
        List<Setting> settings = Setting.allOf(words);
        if (settings.stream().anyMatch(ChangeReservation::names)) {
            ChangeReservation.create(session, settings);
            return;
        }
        if (isNode(settings, () -> Exit.error(1, "Invalid creation entity: " + words.getFirst())))
            Reshaping.createNodes(session, naming(settings), settings);
        else savePartition(session, settings, true);
    }

    static void delete(Session session, List<String> words) {
        List<Setting> settings = Setting.allOf(words);
        if (settings.size() > 1) throw Verbs.wrongCount("many", "delete");
        if (ChangeReservation.names(settings.getFirst())) {
            ChangeReservation.delete(session, settings.getFirst());
            return;
        }
        if (isNode(settings, () -> Exit.verbatim(1, "Invalid deletion entity: " + words.getFirst()))) {
            Reshaping.deleteNodes(session, settings.getFirst());
            return;
        }
        try {
            session.execute(new Command.DeletePartition(settings.getFirst().value()));
        } catch (Refused refused) {
            session.refused("delete_partition " + words.getFirst() + ": ", refused.refusal(), "");
        }
    }

    /** Else a partition. */
    private static boolean isNode(List<Setting> settings, Supplier<Exit> invalid) {
        return entity(settings).filter(named -> named != Entity.JOB).orElseThrow(invalid) == Entity.NODE;
    }

    private static Setting naming(List<Setting> settings) {
        return settings.stream()
                .filter(setting -> ENTITIES.find(setting.key()).isPresent())
                .findFirst()
                .orElseThrow();
    }

    private static void savePartition(Session session, List<Setting> settings, boolean create) {
        Setting naming = naming(settings);
        if (!create && settings.size() == 1) throw Setting.noChanges();
        ClusterConfig config = session.cluster().config();
        List<String> allNodes = config.nodes().stream().map(NodeConfig::name).toList();
        try {
            Partition partition = create ? fresh(naming.value()) : existing(config, naming.value());
            for (Setting setting : settings) {
                if (!setting.equals(naming)) partition = changed(partition, setting, allNodes);
            }
            session.execute(new Command.SavePartition(partition, create));
        } catch (Refused refused) {
            session.refused(create ? "Error creating the partition: " : "slurm_update error: ", refused.refusal(), "");
        }
    }

    private static Partition fresh(String name) {
        if (name.matches("[^\\s,]+") && !name.equalsIgnoreCase("DEFAULT")) return Partition.named(name);
        throw new Refused(
                Code.INVALID_PARTITION,
                Excerpt.of(name) + " cannot be a partition's name.",
                "Use one word without commas, other than DEFAULT.");
    }

    private static Partition existing(ClusterConfig config, String name) {
        return config.partitions().stream()
                .filter(partition -> partition.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new Refused(
                        Code.INVALID_PARTITION,
                        "There is no partition " + Excerpt.of(name) + ".",
                        "sinfo -a lists them."));
    }

    private static Partition changed(Partition partition, Setting setting, List<String> allNodes) {
        if (!setting.hasValue()) throw setting.unknown();
        try {
            return PartitionKeys.apply(partition, setting.key(), setting.value(), allNodes);
        } catch (Refused refused) {
            if (refused.code() != Code.BAD_VALUE) throw refused;
            throw Exit.error(1, "Invalid input " + setting.asWritten())
                    .explained(refused.refusal().explanation());
        }
    }
}
