package sluice.web.route;

import static java.nio.charset.StandardCharsets.UTF_8;

import sluice.model.text.Text;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** The server's one mapper between records and JSON. */
public final class Json {
    private static final int MAX_DEPTH = 32;

    /** A tree of tiny values takes many times the room of its text. */
    private static final int MAX_TOKENS = 1_000_000;

    public static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .maxTokenCount(MAX_TOKENS)
                            .build())
                    .build())
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .addModule(new SimpleModule().addSerializer(String.class, new ValidText()))
            .build();

    private Json() {}

    /** JSON cannot hold the bytes of a name that are not UTF-8, so they become U+FFFD. */
    private static final class ValidText extends ValueSerializer<String> {
        @Override
        public void serialize(String text, JsonGenerator out, SerializationContext context) {
            out.writeString(new String(Text.encode(text), UTF_8));
        }
    }
}
