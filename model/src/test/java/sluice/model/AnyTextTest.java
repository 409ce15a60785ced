package sluice.model;

import static sluice.model.Grammars.assertReadOrExplained;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import sluice.model.array.ArraySpec;
import sluice.model.array.IndexSet;
import sluice.model.config.Partition;
import sluice.model.config.PartitionKeys;
import sluice.model.config.SlurmConf;
import sluice.model.feature.Constraint;
import sluice.model.gres.Gres;
import sluice.model.gres.Licence;
import sluice.model.hostlist.CountList;
import sluice.model.hostlist.HostList;
import sluice.model.output.FilePattern;
import sluice.model.signal.Signals;
import sluice.model.signal.WarningSignal;
import sluice.model.size.SizeUnit;
import sluice.model.size.Sizes;
import sluice.model.text.Text;
import sluice.model.time.Dates;
import sluice.model.time.TimeLimit;
import sluice.model.time.TimeStyle;

/** No text makes a parser fail in any way but a refusal with a cause and a remedy. */
class AnyTextTest {
    private static final Instant NOW = Instant.parse("2026-12-25T09:29:01Z");
    private static final FilePattern.Values VALUES = new FilePattern.Values(1, 1, null, "$1", "u", "batch", "n", 0, 0);

    private static final List<Function<String, ?>> PARSERS = List.of(
            HostList::expand,
            CountList::expand,
            TimeLimit::parse,
            text -> Dates.parse(text, NOW, ZoneOffset.UTC),
            text -> Dates.parsePast(text, NOW, ZoneOffset.UTC),
            text -> TimeStyle.of(Map.of("TZ", text, "SLURM_TIME_FORMAT", "%Z" + text))
                    .format(NOW, NOW),
            Sizes::parseMiB,
            Sizes::parseCount,
            SizeUnit::parse,
            IndexSet::parse,
            ArraySpec::parse,
            Gres::parseList,
            Gres::parseGpus,
            Licence::parseList,
            Constraint::parse,
            Signals::parse,
            WarningSignal::parse,
            text -> FilePattern.expand(text, VALUES),
            text -> PartitionKeys.apply(Partition.named("p"), "Nodes", text, List.of("n1")),
            text -> SlurmConf.parse("slurm.conf", Text.encode(text), _ -> Text.encode(text)));

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.oneOf(
                Arbitraries.strings().ofMaxLength(20),
                Grammars.textOf("n", "[", "]", "-", ",", "+", "[1-3]", "(x", ")"),
                Grammars.textOf("1", "-", ":", ",", "%", "0-9"),
                Grammars.textOf("now", "+", "-", "weeks", "2030-02-", "T", ":", "/", "pm", "noon", "uts", "0229"),
                Grammars.textOf("CET", "-1", "CEST", ",M3.5.0", ",J", ",", "/", ":", "<+03>", "Europe/Oslo"),
                Grammars.textOf("gpu", ":", "=", ",", "K", "T", "P", "B", "@", "USR1"),
                Grammars.textOf("a", "&", "|", "(", ")", "[", "]", "*"),
                Grammars.textOf("%", "j", "a", "x", "s", "\\", "$", "-", "^"),
                Grammars.textOf(
                        "NodeName=n",
                        " CPUs=",
                        " Sockets=",
                        " Gres=",
                        "\nPartitionName=p",
                        " Nodes=",
                        "\"",
                        "\\",
                        "#",
                        "Include a"));
    }

    @Property(seed = "1", tries = 5000)
    void anyTextIsReadOrExplained(@ForAll("texts") String text) {
        for (Function<String, ?> parser : PARSERS) assertReadOrExplained(parser, text);
    }

    @Test
    void longRepetitiveTextOverflowsNoStack() {
        for (String piece : List.of("(", "[", "a&", "1", "1,", "1:", "[1]", "%", "\\", "a=b ", " ")) {
            for (Function<String, ?> parser : PARSERS) assertReadOrExplained(parser, piece.repeat(20_000));
        }
    }
}
