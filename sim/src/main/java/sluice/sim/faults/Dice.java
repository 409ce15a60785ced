package sluice.sim.faults;

import java.util.List;
import java.util.SplittableRandom;

/** The only source of chance. Each part has its own, so that a change in one does not reshuffle the others. */
final class Dice {
    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    Dice split() {
        return new Dice(random.nextLong());
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean oneIn(int times) {
        return below(times) == 0;
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }
}
