package sluice.api.json;

import java.util.List;
import java.util.function.Function;
import sluice.model.config.ClusterConfig;
import sluice.model.gres.Licence;
import sluice.model.resource.Tres;
import sluice.model.step.Usage;
import sluice.model.step.Usage.Sample;
import sluice.model.step.Usage.Spread;

/** Lists of trackable resources, each with the id that Slurm's database would give it. */
final class TresJson {
    /** Generic resources and licences are numbered from here, in the configuration's order. */
    private static final int FIRST_SITE_ID = 1001;

    /** CPU time is in milliseconds, and sizes are in bytes. */
    private record Measure(String type, String name, int id, Function<Usage, Spread> spread) {}

    private static final List<Measure> TAKEN_IN = List.of(
            new Measure("cpu", "", 1, Usage::cpuMillis),
            new Measure("mem", "", 2, Usage::residentBytes),
            new Measure("fs", "disk", 6, Usage::readBytes),
            new Measure("vmem", "", 7, Usage::virtualBytes),
            new Measure("pages", "", 8, Usage::majorFaults));
    private static final List<Measure> PUT_OUT = List.of(new Measure("fs", "disk", 6, Usage::writtenBytes));

    private final Json json;
    private final ClusterConfig config;

    TresJson(Json json, ClusterConfig config) {
        this.json = json;
        this.config = config;
    }

    void list(String key, Tres tres) {
        json.objects(key, tres.items(), item -> entry(item.type().word(), item.name(), id(item), item.count()));
    }

    private int id(Tres.Item item) {
        return switch (item.type()) {
            case CPU -> 1;
            case MEM -> 2;
            case ENERGY -> 3;
            case NODE -> 4;
            case BILLING -> 5;
            case GRES -> FIRST_SITE_ID + List.copyOf(config.gresTypes()).indexOf(item.name());
            case LICENSE ->
                FIRST_SITE_ID
                        + config.gresTypes().size()
                        + config.licences().stream().map(Licence::name).toList().indexOf(item.name());
        };
    }

    /** The schema calls what a step took in "requested", and what it put out "consumed". */
    void usage(Usage usage) {
        json.object("requested", () -> statistics(usage, TAKEN_IN));
        json.object("consumed", () -> statistics(usage, PUT_OUT));
    }

    private void statistics(Usage usage, List<Measure> all) {
        List<Measure> measures = usage.tasks() == 0 ? List.of() : all;
        json.objects(
                "max",
                measures,
                measure -> sample(measure, measure.spread().apply(usage).max()));
        json.objects(
                "min",
                measures,
                measure -> sample(measure, measure.spread().apply(usage).min()));
        json.objects(
                "average",
                measures,
                measure -> entry(measure, measure.spread().apply(usage).total() / usage.tasks()));
        json.objects(
                "total",
                measures,
                measure -> entry(measure, measure.spread().apply(usage).total()));
    }

    private void sample(Measure measure, Sample sample) {
        entry(measure, sample.value());
        json.number("task", sample.rank());
        json.text("node", sample.node());
    }

    private void entry(Measure measure, long count) {
        entry(measure.type(), measure.name(), measure.id(), count);
    }

    private void entry(String type, String name, int id, long count) {
        json.text("type", type);
        json.text("name", name);
        json.number("id", id);
        json.number("count", count);
    }
}
