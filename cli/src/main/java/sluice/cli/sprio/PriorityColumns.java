package sluice.cli.sprio;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import sluice.cli.table.Column;
import sluice.cli.table.Columns;
import sluice.model.account.Amounts;
import sluice.model.account.PriorityParts;
import sluice.model.config.ClusterConfig;
import sluice.model.config.PriorityConfig;

/** sprio's columns. Each factor has two: a small letter for the factor, and its capital for that times the weight. */
final class PriorityColumns {
    private static final int FACTOR_DECIMALS = 7;
    private static final int PRIORITY_DECIMALS = 14;
    private static final double HIGHEST_PRIORITY = 0xFFFF_FFFFL;

    private record Factor(
            char letter, String heading, ToDoubleFunction<PriorityParts> value, ToLongFunction<PriorityConfig> weight) {
        char capital() {
            return Character.toUpperCase(letter);
        }
    }

    private static final List<Factor> FACTORS = List.of(
            new Factor('a', "AGE", PriorityParts::age, PriorityConfig::ageWeight),
            new Factor('b', "ASSOC", PriorityParts::association, PriorityConfig::associationWeight),
            new Factor('f', "FAIRSHARE", PriorityParts::fairShare, PriorityConfig::fairShareWeight),
            new Factor('j', "JOBSIZE", PriorityParts::size, PriorityConfig::sizeWeight),
            new Factor('p', "PARTITION", PriorityParts::partitionFactor, PriorityConfig::partitionWeight),
            new Factor('q', "QOS", PriorityParts::qos, PriorityConfig::qosWeight));

    private PriorityColumns() {}

    /** Unless it is {@code detailed}, only the factors that have a weight. */
    static String format(PriorityConfig weights, boolean normalized, boolean detailed, boolean withUser) {
        var format = new StringBuilder("%.15i %9r");
        if (detailed || withUser) format.append(" %.8u");
        if (detailed) format.append(" %.8o");
        format.append(normalized ? " %10y" : " %.10Y %.10S");
        for (Factor factor : FACTORS) {
            if (detailed && factor.letter() == 'q') format.append(" %.10n");
            if (detailed || factor.weight().applyAsLong(weights) > 0)
                format.append(normalized ? " %10" + factor.letter() : " %.10" + factor.capital());
        }
        if (detailed && !normalized) format.append(" %.11N");
        if (detailed || !weights.tresWeights().isEmpty()) format.append(normalized ? " %20t" : " %.20T");
        return format.toString();
    }

    static Columns<PriorityParts> ofJobs(ClusterConfig config) {
        PriorityConfig weights = config.priority();
        var columns = new ArrayList<Column<PriorityParts>>(List.of(
                Column.number('i', "", "JOBID", row -> row.job().id().value()),
                Column.text('r', "", "PARTITION", PriorityParts::partition),
                Column.text('u', "", "USER", row -> row.job().owner().name()),
                Column.text('o', "", "ACCOUNT", row -> row.job().spec().labels().account()),
                Column.text('n', "", "QOSNAME", row -> row.job().spec().labels().qos()),
                Column.text('c', "", "CLUSTER", _ -> config.name()),
                Column.number('Y', "", "PRIORITY", PriorityParts::priority),
                decimal('y', "PRIORITY", PRIORITY_DECIMALS, row -> (double) row.priority() / HIGHEST_PRIORITY),
                Column.number(
                        'S', "", "SITE", row -> row.job().spec().standing().siteFactor()),
                Column.number('N', "", "NICE", row -> row.job().spec().nice()),
                Column.text('t', "", "TRES", row -> tres(row.tres(), 2, _ -> 1)),
                Column.text(
                        'T',
                        "",
                        "TRES",
                        row -> tres(row.tres(), 0, key -> weights.tresWeights().getOrDefault(key, 0.0)))));
        for (Factor factor : FACTORS) {
            long weight = factor.weight().applyAsLong(weights);
            columns.add(decimal(
                    factor.letter(),
                    factor.heading(),
                    FACTOR_DECIMALS,
                    row -> weight == 0 ? 0 : factor.value().applyAsDouble(row)));
            columns.add(decimal(
                    factor.capital(), factor.heading(), 0, row -> factor.value().applyAsDouble(row) * (double) weight));
        }
        return new Columns<>(columns, format(weights, false, true, true));
    }

    /** The same letters and headings, for the one row of --weights. */
    static Columns<PriorityConfig> ofWeights(ClusterConfig config) {
        return new Columns<>(
                ofJobs(config).all().stream()
                        .map(column -> Column.<PriorityConfig>text(
                                column.letter(), "", column.header(), weights -> weight(column.letter(), weights)))
                        .toList(),
                format(config.priority(), false, true, true));
    }

    private static String weight(char letter, PriorityConfig weights) {
        for (Factor factor : FACTORS) {
            if (letter == factor.letter() || letter == factor.capital())
                return Long.toString(factor.weight().applyAsLong(weights));
        }
        return switch (letter) {
            case 'i' -> "Weights";
            case 'S' -> "1";
            case 't', 'T' -> tres(new Amounts(weights.tresWeights()), 0, _ -> 1);
            default -> "";
        };
    }

    private static String tres(Amounts factors, int decimals, ToDoubleFunction<String> weight) {
        return factors.byKey().keySet().stream()
                .sorted(Amounts.TRES_ORDER)
                .map(key -> key + "=" + rounded(factors.get(key) * weight.applyAsDouble(key), decimals))
                .collect(Collectors.joining(","));
    }

    private static Column<PriorityParts> decimal(
            char letter, String heading, int decimals, ToDoubleFunction<PriorityParts> value) {
        return Column.<PriorityParts>text(letter, "", heading, row -> rounded(value.applyAsDouble(row), decimals))
                .sortedAs(Comparator.comparingDouble(value));
    }

    /** As C rounds: a half goes to the even neighbour. */
    private static String rounded(double value, int decimals) {
        return new BigDecimal(value).setScale(decimals, RoundingMode.HALF_EVEN).toPlainString();
    }
}
