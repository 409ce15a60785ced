package sluice.model.feature;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The value of --constraint. {@code &} (or a comma) and {@code |} apply from left to right, parentheses group,
 * {@code a*2} asks for two nodes with a, and {@code [a|b]} for all nodes with a or else all nodes with b.
 */
public final class Constraint {
    private final String text;
    private final Set<String> features;
    private final List<Alternative> alternatives;

    /** One way to satisfy a constraint. */
    public static final class Alternative {
        private final Predicate<Set<String>> everyNode;
        private final List<Quota> quotas;

        Alternative(Predicate<Set<String>> everyNode, List<Quota> quotas) {
            this.everyNode = everyNode;
            this.quotas = List.copyOf(quotas);
        }

        /** Must hold for every node of the job. */
        public boolean admits(Set<String> nodeFeatures) {
            return everyNode.test(nodeFeatures);
        }

        public List<Quota> quotas() {
            return quotas;
        }
    }

    /** At least {@link #nodes} of the job's nodes must be ones that this admits. */
    public static final class Quota {
        private final int nodes;
        private final Predicate<Set<String>> test;

        Quota(int nodes, Predicate<Set<String>> test) {
            this.nodes = nodes;
            this.test = test;
        }

        public int nodes() {
            return nodes;
        }

        public boolean admits(Set<String> nodeFeatures) {
            return test.test(nodeFeatures);
        }
    }

    Constraint(String text, Set<String> features, List<Alternative> alternatives) {
        this.text = text;
        this.features = Collections.unmodifiableSet(features);
        this.alternatives = List.copyOf(alternatives);
    }

    public static Constraint parse(String text) {
        return new ConstraintParser(text.replace(',', '&')).parse();
    }

    /** Every feature named, in the order written. */
    public Set<String> features() {
        return features;
    }

    /** The job must satisfy one of these. There is always at least one. */
    public List<Alternative> alternatives() {
        return alternatives;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Constraint that && text.equals(that.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    /** The text as the user wrote it, except that commas have become {@code &}, as they do in Slurm. */
    @Override
    public String toString() {
        return text;
    }
}
