package sluice.store.codec;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import sluice.model.array.IndexSet;
import sluice.model.blob.BlobId;
import sluice.model.command.Reply;
import sluice.model.feature.Constraint;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.Phase;
import sluice.model.job.Work;
import sluice.model.resource.Distribution;
import sluice.model.step.Stdio;
import sluice.model.step.Step;
import sluice.model.step.StepId;
import sluice.model.time.TimeLimit;
import sluice.store.StoreException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/**
 * A record is an object of its components, so their names are part of the storage format: changing one needs a
 * migration, and a test holds the list. Bytes of users' text that are not UTF-8 are written as escaped surrogates.
 */
public final class Codec {
    private static final List<Class<?>> SEALED =
            List.of(Phase.class, Work.class, Distribution.class, Stdio.Route.class, Reply.class);

    private static final JsonMapper MAPPER = mapper();

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "is")
    private interface NamedByItsCase {}

    private Codec() {}

    public static byte[] encode(Object value) {
        return MAPPER.writeValueAsBytes(value);
    }

    public static <T> T decode(byte[] json, Class<T> type) {
        try {
            return MAPPER.readValue(json, type);
        } catch (JacksonException damaged) {
            throw new StoreException(
                    "A stored " + type.getSimpleName() + " is damaged: " + damaged.getOriginalMessage(), damaged);
        }
    }

    /** Does the reflection that the first job would otherwise wait for. */
    public static void prepare() {
        List.of(
                        Job.class,
                        Step.class,
                        Phase.Pending.class,
                        Phase.Running.class,
                        Phase.Ended.class,
                        Work.Batch.class,
                        Reply.Submitted.class)
                .forEach(type -> Objects.requireNonNull(MAPPER.writerFor(type)));
    }

    public static long micros(Instant instant) {
        return instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1_000;
    }

    public static Instant instant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    private static JsonMapper mapper() {
        var module = new SimpleModule();
        asNumber(module, Instant.class, Codec::micros, Codec::instant);
        asNumber(
                module,
                Duration.class,
                TimeUnit.MICROSECONDS::convert,
                micros -> Duration.of(micros, ChronoUnit.MICROS));
        asNumber(module, JobId.class, JobId::value, value -> new JobId((int) value));
        asNumber(module, StepId.class, StepId::value, value -> new StepId((int) value));
        asNumber(module, TimeLimit.class, TimeLimit::minutes, minutes -> new TimeLimit((int) minutes));
        asText(module, BlobId.class, BlobId::hash, BlobId::new);
        asText(module, IndexSet.class, IndexSet::toString, IndexSet::parse);
        asText(module, Constraint.class, Constraint::toString, Constraint::parse);
        SEALED.forEach(type -> module.setMixInAnnotation(type, NamedByItsCase.class));
        return JsonMapper.builder()
                .addModule(module)
                .enable(MapperFeature.INFER_RECORD_GETTERS_FROM_COMPONENTS_ONLY)
                .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .disable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
                .changeDefaultPropertyInclusion(inclusion -> inclusion.withValueInclusion(JsonInclude.Include.NON_NULL))
                .build();
    }

    private static <T> void asNumber(
            SimpleModule module, Class<T> type, ToLongFunction<T> write, LongFunction<T> read) {
        scalar(
                module,
                type,
                (value, out) -> out.writeNumber(write.applyAsLong(value)),
                in -> read.apply(in.getLongValue()));
    }

    private static <T> void asText(
            SimpleModule module, Class<T> type, Function<T, String> write, Function<String, T> read) {
        scalar(module, type, (value, out) -> out.writeString(write.apply(value)), in -> read.apply(in.getString()));
    }

    private static <T> void scalar(
            SimpleModule module, Class<T> type, BiConsumer<T, JsonGenerator> write, Function<JsonParser, T> read) {
        module.addSerializer(type, new ValueSerializer<>() {
            @Override
            public void serialize(T value, JsonGenerator out, SerializationContext context) {
                write.accept(value, out);
            }
        });
        module.addDeserializer(type, new ValueDeserializer<>() {
            @Override
            public T deserialize(JsonParser in, DeserializationContext context) {
                return read.apply(in);
            }
        });
    }
}
