package sluice.api.json;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import sluice.model.config.ClusterConfig;
import sluice.model.gres.Licence;
import sluice.model.hostlist.HostList;
import sluice.model.reservation.Reservation;
import sluice.model.reservation.ReservedSize;

/** The members of one reservation. */
final class ReservationJson {
    private ReservationJson() {}

    static void write(Json json, Reservation reservation, ClusterConfig config, Instant now) {
        ReservedSize size = ReservedSize.of(reservation, config);
        Duration purge = reservation.purgeAfter();
        json.text("name", reservation.name());
        json.time("start_time", reservation.span(now).from());
        json.time("end_time", reservation.span(now).until());
        json.text("node_list", HostList.foldSorted(reservation.nodes()));
        json.number("node_count", reservation.nodes().size());
        json.number("core_count", size.cores());
        json.text("tres", size.cpus() == 0 ? null : "cpu=" + size.cpus());
        json.text("partition", reservation.partition());
        json.text("features", reservation.features());
        json.text("licenses", Licence.format(reservation.licences()));
        json.texts("flags", reservation.flags());
        json.text("users", String.join(",", reservation.audience().users()));
        json.text("groups", String.join(",", reservation.audience().groups()));
        json.text("accounts", String.join(",", reservation.audience().accounts()));
        json.object("purge_completed", () -> json.optional("time", purge == null ? null : purge.toSeconds()));
        json.texts("core_specializations", List.of());
        json.emptyTexts("burst_buffer");
        json.zeros("max_start_delay");
    }
}
