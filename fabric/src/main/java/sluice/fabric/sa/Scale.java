package sluice.fabric.sa;

import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The codes of an MTU, a rate or a packet's lifetime, and what each amounts to. Those of rates are not in order. */
enum Scale {
    /** In bytes. */
    MTU(0, 256, 512, 1024, 2048, 4096),
    /** In Mbit/s. */
    RATE(
            0, 0, 2_500, 10_000, 30_000, 5_000, 20_000, 40_000, 60_000, 80_000, 120_000, 14_000, 56_000, 112_000,
            168_000, 25_000, 100_000, 200_000, 300_000, 28_000, 50_000, 400_000, 600_000, 800_000, 1_200_000),
    /** The code n stands for 4.096 microseconds times 2^n; only their order matters here. */
    LIFETIME(IntStream.rangeClosed(1, 64).toArray());

    /** A code in a record, which has before it a selector that says how a request means it. */
    record Selected(Scale scale, Component selector, Component value) {
        private static final int GREATER = 0;
        private static final int LESS = 1;
        private static final int EXACTLY = 2;

        /** A value without a selector is meant exactly. */
        boolean allows(Query query, int code) {
            if (!query.gives(value)) return true;
            int difference = scale.amount(code) - scale.amount(query.get(value));
            return switch (query.gives(selector) ? query.get(selector) : EXACTLY) {
                case GREATER -> difference > 0;
                case LESS -> difference < 0;
                case EXACTLY -> difference == 0;
                default -> true;
            };
        }

        /** The best code that a request allows, given the best there is: packets may be smaller, slower and longer-lived. */
        OptionalInt choose(Query query, int best) {
            if (allows(query, best)) return OptionalInt.of(best);
            return scale.worseThan(best)
                    .filter(code -> allows(query, code))
                    .mapToInt(Integer::intValue)
                    .findFirst();
        }

        void set(byte[] record, int code) {
            selector.set(record, EXACTLY);
            value.set(record, code);
        }
    }

    @SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
    private final List<Integer> amounts, ascending;

    Scale(int... amounts) {
        this.amounts = IntStream.of(amounts).boxed().toList();
        ascending = IntStream.range(0, amounts.length)
                .filter(code -> amounts[code] > 0)
                .boxed()
                .sorted((a, b) -> amounts[a] - amounts[b])
                .toList();
    }

    Selected at(Component selector, Component value) {
        return new Selected(this, selector, value);
    }

    /** 0 for a code that is not defined. */
    int amount(int code) {
        return code < amounts.size() ? amounts.get(code) : 0;
    }

    /** The greatest code within an amount, or the least of all. */
    int within(int amount) {
        for (int code : ascending.reversed()) if (amount(code) <= amount) return code;
        return ascending.getFirst();
    }

    private Stream<Integer> worseThan(int code) {
        List<Integer> bestFirst = this == LIFETIME ? ascending : ascending.reversed();
        return bestFirst.stream().skip(bestFirst.indexOf(code) + 1L);
    }
}
