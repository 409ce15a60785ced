package sluice.model.config;

import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sluice.model.config.PriorityConfig.Flag;
import sluice.model.text.Digits;
import sluice.model.time.Durations;

/** The keys of slurm.conf that rank jobs and enforce the limits of accounts. */
final class PriorityKeys {
    private static final long MAX_WEIGHT = 0xFFFF_FFFFL;
    private static final Pattern TRES_WEIGHT =
            Pattern.compile("([\\w/:.+@-]+)=(-?(?:\\d{1,15}\\.?\\d*|\\.\\d+))([kmgtp]?)");

    static final KeyTable<PriorityConfig> TABLE = new KeyTable<PriorityConfig>("")
            .honour(
                    "PriorityType",
                    (p, v) -> p.withMultifactor(Values.plugin("PriorityType", Type.class, v) == Type.MULTIFACTOR))
            .honour("PriorityWeightAge", (p, v) -> p.withAgeWeight(weight(v)))
            .honour("PriorityWeightAssoc", (p, v) -> p.withAssociationWeight(weight(v)))
            .honour("PriorityWeightFairshare", (p, v) -> p.withFairShareWeight(weight(v)))
            .honour("PriorityWeightJobSize", (p, v) -> p.withSizeWeight(weight(v)))
            .honour("PriorityWeightPartition", (p, v) -> p.withPartitionWeight(weight(v)))
            .honour("PriorityWeightQOS", (p, v) -> p.withQosWeight(weight(v)))
            .honour("PriorityWeightTRES", (p, v) -> p.withTresWeights(tresWeights(v)))
            .honour("PriorityMaxAge", (p, v) -> p.withMaxAge(Durations.parse(v)))
            .honour("PriorityFavorSmall", (p, v) -> p.withFavourSmall(Values.yes(v)))
            .honour("PriorityDecayHalfLife", (p, v) -> p.withDecayHalfLife(Durations.parse(v)))
            .honour("PriorityCalcPeriod", PriorityKeys::period)
            .honour(
                    "PriorityUsageResetPeriod",
                    (p, v) -> p.withUsageReset(Values.choice(PriorityConfig.Reset.class, v)))
            .flags("PriorityFlags", PriorityKeys::flags);

    static final KeyTable<Enforcement> ENFORCEMENT = new KeyTable<Enforcement>("")
            .flags(
                    "AccountingStorageEnforce",
                    flags -> flags.honour("all", (_, _) -> new Enforcement(true, true, true, true))
                            .honour("associations", (e, _) -> e.withAssociations(true))
                            .honour("association", (e, _) -> e.withAssociations(true))
                            .honour("1", (e, _) -> e.withAssociations(true))
                            .honour("limits", (e, _) -> e.withAssociations(true).withLimits(true))
                            .honour("limit", (e, _) -> e.withAssociations(true).withLimits(true))
                            .honour("2", (e, _) -> e.withAssociations(true).withLimits(true))
                            .honour("qos", (e, _) -> e.withAssociations(true).withQos(true))
                            .honour("safe", (e, _) -> new Enforcement(true, true, e.qos(), true))
                            .unsupported("nojobs nosteps wckeys"));

    private enum Type {
        MULTIFACTOR,
        BASIC
    }

    private PriorityKeys() {}

    /** Reads {@code CPU=1,Mem=0.25G,GRES/gpu=2}. A suffix gives the weight of so many units, and memory's unit is a MiB. */
    static Map<String, Double> tresWeights(String value) {
        var weights = new LinkedHashMap<String, Double>();
        for (String item : Values.flags(value)) {
            Matcher weight = TRES_WEIGHT.matcher(item.strip());
            if (!weight.matches()) throw Values.notOneOf(item, "weights like CPU=1,Mem=0.25G,GRES/gpu=2");
            String name = weight.group(1);
            int power =
                    weight.group(3).isEmpty() ? 0 : "kmgtp".indexOf(weight.group(3)) + (name.equals("mem") ? -1 : 1);
            weights.put(name, Double.parseDouble(weight.group(2)) / Math.pow(1024, power));
        }
        return weights;
    }

    private static KeyTable<PriorityConfig> flags(KeyTable<PriorityConfig> table) {
        for (Flag flag : Flag.values()) table.honour(flag.name(), (p, _) -> p.withFlags(Values.plus(p.flags(), flag)));
        return table.honour("NO_NORMAL_ALL", (p, _) -> {
                    var flags = EnumSet.range(Flag.NO_NORMAL_ASSOC, Flag.NO_NORMAL_TRES);
                    flags.addAll(p.flags());
                    return p.withFlags(flags);
                })
                .needless("FAIR_TREE")
                .unsupported("CALCULATE_RUNNING DEPTH_OBLIVIOUS INCR_ONLY MAX_TRES_GRES NO_FAIR_TREE TICKET_BASED");
    }

    private static PriorityConfig period(PriorityConfig priority, String value) {
        Duration period = Durations.parse(value);
        if (period.isZero()) throw Values.notOneOf(value, "a number of minutes above 0");
        return priority.withCalcPeriod(period);
    }

    private static long weight(String value) {
        long weight = Digits.value(value);
        if (weight < 0 || weight > MAX_WEIGHT) throw Values.notOneOf(value, "a whole number from 0 to " + MAX_WEIGHT);
        return weight;
    }
}
