package sluice.cli.scontrol;

import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.cli.table.Viewing;
import sluice.model.reservation.Reservation;
import sluice.model.reservation.ReservedSize;
import sluice.model.time.Durations;

/** {@code scontrol show reservation}. */
final class ShowReservations {
    private ShowReservations() {}

    static void show(Session session, @Nullable String name) {
        List<Reservation> shown = session.cluster().reservations().stream()
                .filter(each -> name == null || each.name().equals(name))
                .toList();
        if (session.json) session.document().reservations(shown);
        else session.print(shown.stream().map(each -> stanza(each, session.viewing())));
        if (!shown.isEmpty()) return;
        if (name == null) session.nothingToShow("No reservations in the system");
        else session.notFound("Reservation " + name);
    }

    private static Stanza stanza(Reservation reservation, Viewing viewing) {
        Reservation.Span span = reservation.span(viewing.now());
        ReservedSize size = ReservedSize.of(reservation, viewing.config());
        Duration purge = reservation.purgeAfter();
        Stream<String> purging = purge == null ? Stream.empty() : Stream.of("PURGE_COMP=" + Durations.padded(purge));
        return new Stanza()
                .line("ReservationName", reservation.name())
                .and("StartTime", viewing.time(span.from(), ""))
                .and("EndTime", viewing.time(span.until(), ""))
                .and("Duration", Durations.padded(reservation.length()))
                .line("Nodes", Stanza.hostsOrNull(reservation.nodes()))
                .and("NodeCnt", reservation.nodes().size())
                .and("CoreCnt", size.cores())
                .and("Features", reservation.features())
                .and("PartitionName", reservation.partition())
                .and(
                        "Flags",
                        Stream.concat(reservation.flags().stream().map(Enum::name), purging)
                                .collect(Collectors.joining(",")))
                .line("TRES", size.cpus() == 0 ? null : "cpu=" + size.cpus())
                .line("Users", listOrNull(reservation.audience().users()))
                .and("Groups", listOrNull(reservation.audience().groups()))
                .and("Accounts", listOrNull(reservation.audience().accounts()))
                .and("Licenses", listOrNull(reservation.licences()))
                .and("State", reservation.isActive(viewing.now()) ? "ACTIVE" : "INACTIVE")
                .and("BurstBuffer", null)
                .line("MaxStartDelay", null)
                .lineIfSet("Comment", reservation.comment());
    }

    private static @Nullable String listOrNull(List<?> items) {
        return items.isEmpty() ? null : items.stream().map(Object::toString).collect(Collectors.joining(","));
    }
}
