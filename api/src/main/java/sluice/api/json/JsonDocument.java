package sluice.api.json;

import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import sluice.api.Cluster;
import sluice.api.JobRecord;
import sluice.api.JobView;
import sluice.api.NodeView;
import sluice.api.SlurmVersion;
import sluice.api.Statistics;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Partition;
import sluice.model.gres.Licence;
import sluice.model.job.JobId;
import sluice.model.reservation.Reservation;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;

/** Each method streams one whole document, with its meta, errors and warnings, and leaves the stream open. */
public final class JsonDocument {
    public static final String DATA_PARSER = "data_parser/v0.0.41";

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .build();

    private static final ObjectWriteContext INDENTED = new ObjectWriteContext.Base() {
        @Override
        public PrettyPrinter getPrettyPrinter() {
            var separators = Separators.createDefaultInstance()
                    .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                    .withArrayEmptySeparator("")
                    .withObjectEmptySeparator("");
            return new DefaultPrettyPrinter(separators).withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
        }
    };

    private final OutputStream out;
    private final Cluster cluster;
    private final ClusterConfig config;
    private final List<String> command;
    private final Instant now;

    /** {@code command} is the words of the command that asked. */
    public JsonDocument(OutputStream out, Cluster cluster, List<String> command, Instant now) {
        this.out = out;
        this.cluster = cluster;
        this.config = cluster.config();
        this.command = command;
        this.now = now;
    }

    /** squeue, and scontrol show job. */
    public void jobs(List<JobView> jobs) {
        write(json -> {
            json.objects("jobs", jobs, view -> new QueuedJobJson(json, config, view).write());
            stamp(json, "last_backfill", "last_update");
        });
    }

    /** squeue --only-job-state. */
    public void jobStates(List<JobView> jobs) {
        write(json -> json.objects("jobs", jobs, view -> {
            json.text("job_id", view.job().displayId());
            json.texts("state", List.of(view.job().state()));
        }));
    }

    /** squeue --steps, and scontrol show step: the steps of these records. */
    public void steps(List<JobRecord> jobs) {
        write(json -> {
            json.array(
                    "steps",
                    () -> jobs.forEach(record -> record.steps()
                            .forEach(step -> json.element(() ->
                                    StepJson.live(json, config, record.view().job(), step, now)))));
            stamp(json, "last_update");
        });
    }

    /** sacct. {@code source} hands each record to the reader that it is given. */
    public void accountedJobs(Consumer<Consumer<JobRecord>> source) {
        write(json -> json.array(
                "jobs",
                () -> source.accept(
                        record -> json.element(() -> new AccountedJobJson(json, cluster, record, now).write()))));
    }

    public void statistics(Statistics statistics) {
        write(json -> json.object("statistics", () -> StatisticsJson.write(json, statistics)));
    }

    public void nodes(List<NodeView> nodes) {
        write(json -> {
            json.objects("nodes", nodes, node -> NodeJson.node(json, config, node));
            stamp(json, "last_update");
        });
    }

    public void partitions(List<Partition> partitions) {
        write(json -> {
            json.objects("partitions", partitions, partition -> PartitionJson.write(json, config, partition));
            stamp(json, "last_update");
        });
    }

    /** sinfo: for each partition, those of {@code nodes} that are in it, in groups of equals. */
    public void nodeGroups(List<Partition> partitions, List<NodeView> nodes) {
        write(json -> json.array("sinfo", () -> {
            for (Partition partition : partitions) {
                for (List<NodeView> group : NodeJson.groups(partition, nodes)) {
                    json.element(() -> {
                        NodeJson.group(json, config, group);
                        json.object("partition", () -> PartitionJson.write(json, config, partition));
                    });
                }
            }
        }));
    }

    /** {@code used} tells how many of a licence are taken. */
    public void licences(List<Licence> licences, ToLongFunction<Licence> used) {
        write(json -> {
            json.objects("licenses", licences, licence -> {
                long taken = used.applyAsLong(licence);
                json.text("LicenseName", licence.name());
                json.number("Total", licence.count());
                json.number("Used", taken);
                json.number("Free", licence.count() - taken);
                json.bool("Remote", false);
                json.zeros("Reserved LastConsumed LastDeficit LastUpdate");
            });
            stamp(json, "last_update");
        });
    }

    public void reservations(List<Reservation> reservations) {
        write(json -> {
            json.objects("reservations", reservations, each -> ReservationJson.write(json, each, config, now));
            stamp(json, "last_update");
        });
    }

    /** The controller on {@code host} is up, or nothing would be answering. */
    public void ping(String host) {
        write(json -> json.objects("pings", List.of(host), name -> {
            json.text("hostname", name);
            json.text("pinged", "UP");
            json.number("latency", 0);
            json.text("mode", "primary");
        }));
    }

    /** slurmrestd's answer to a submission. */
    public void submitted(JobId id, List<String> warnings) {
        write(warnings, json -> {
            Runnable outcome = () -> {
                json.number("job_id", id.value());
                json.text("step_id", "batch");
                json.text("job_submit_user_msg", "");
            };
            json.object("result", () -> {
                outcome.run();
                json.number("error_code", 0);
                json.text("error", "No error");
            });
            outcome.run();
        });
    }

    /** slurmrestd's answer to any other change. */
    public void done(List<String> warnings) {
        write(warnings, _ -> {});
    }

    private void stamp(Json json, String... keys) {
        for (String key : keys) json.time(key, now);
    }

    private void write(Consumer<Json> body) {
        write(List.of(), body);
    }

    private void write(List<String> warnings, Consumer<Json> body) {
        try (JsonGenerator generator = FACTORY.createGenerator(INDENTED, out)) {
            var json = new Json(generator);
            json.element(() -> {
                body.accept(json);
                json.object("meta", () -> meta(json));
                json.texts("errors", List.of());
                json.objects("warnings", warnings, warning -> {
                    json.text("description", warning);
                    json.text("source", "");
                });
            });
            generator.writeRaw('\n');
        }
    }

    private void meta(Json json) {
        json.object("plugin", () -> {
            json.emptyTexts("type name");
            json.text("data_parser", DATA_PARSER);
            json.text("accounting_storage", "accounting_storage/slurmdbd");
        });
        json.object("client", () -> {
            json.text("source", "");
            json.text("user", cluster.caller().user().name());
            json.text("group", cluster.caller().user().group());
        });
        json.texts("command", command);
        json.object("slurm", () -> {
            json.object("version", () -> {
                json.text("major", SlurmVersion.MAJOR);
                json.text("micro", SlurmVersion.MICRO);
                json.text("minor", SlurmVersion.MINOR);
            });
            json.text("release", SlurmVersion.RELEASE);
            json.text("cluster", config.name());
        });
    }
}
