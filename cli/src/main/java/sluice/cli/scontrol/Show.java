package sluice.cli.scontrol;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.cli.accounts.LimitUse;
import sluice.cli.command.Exit;

/** {@code scontrol show ENTITY[=NAME]} or {@code show ENTITY [NAME]}. */
final class Show {
    private interface Entity {
        void show(Session session, @Nullable String name);
    }

    private static final Keywords<Entity> ENTITIES = new Keywords<Entity>()
            .add("j|obs jobid", ShowJobs::jobs)
            .add("st|eps stepid", ShowJobs::steps)
            .add("n|odes nodename", ShowNodes::nodes)
            .add("p|artitions partitionname", ShowNodes::partitions)
            .add("al|iases", textOnly(ShowNodes::aliases))
            .add("c|onfig", textOnly(ShowCluster::config))
            .add("l|icenses", ShowCluster::licences)
            .add("da|emons", textOnly((session, _) -> ShowCluster.daemons(session)))
            .add("hostn|ames", textOnly(ShowHosts::names))
            .add("hostl|ist", textOnly((session, source) -> ShowHosts.list(session, source, false)))
            .add("hostlists|orted", textOnly((session, source) -> ShowHosts.list(session, source, true)))
            .add("r|eservations reservationname", ShowReservations::show)
            .add("t|opology", textOnly(ShowTopology::show))
            .add("fr|ontendname", (session, _) -> session.nothingToShow("No nodes in the system"))
            // Slurm, too, prints nothing for a cluster that has none of these.
            .add("fe|deration bu|rstbuffer", (_, _) -> {})
            .addEach("bb|stat dw|stat sl|urmd", word -> (_, _) -> {
                throw Session.unsupported("scontrol show " + word, "scontrol --help lists what can be shown.");
            });

    /** It takes several words, as no other listing does. */
    private static final Keywords<Boolean> LIMIT_USE = new Keywords<Boolean>().add("as|soc_mgr cache", true);

    private Show() {}

    static void run(Session session, List<String> words) {
        Setting first = Setting.of(words.getFirst());
        if (LIMIT_USE.find(first.key()).isPresent()) {
            LimitUse.show(session.context, words.subList(1, words.size()), session.oneLine);
            return;
        }
        if (words.size() > (first.hasValue() ? 1 : 2)) throw Verbs.wrongCount("many", "show");
        Entity entity = ENTITIES.find(first.key())
                .orElseThrow(() -> Exit.verbatim(1, "invalid entity:" + first.key() + " for keyword:show ")
                        .explained("scontrol --help lists what can be shown."));
        entity.show(session, first.hasValue() ? first.value() : words.size() > 1 ? words.get(1) : null);
    }

    private static Entity textOnly(Entity entity) {
        return (session, name) -> {
            if (session.json)
                throw Session.unsupported(
                        "--json for this listing",
                        "Only jobs, steps, nodes, partitions, licenses, reservations and ping have it.");
            entity.show(session, name);
        };
    }
}
