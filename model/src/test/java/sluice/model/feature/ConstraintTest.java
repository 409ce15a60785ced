package sluice.model.feature;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static sluice.model.Grammars.assertRefused;
import static sluice.model.Grammars.assertTable;

import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import sluice.model.refusal.Code;

class ConstraintTest {
    private static final List<String> NODES = List.of("a", "b", "c", "ab", "ac", "bc");

    /** Each alternative as the nodes that it admits, a node being named by its features, and then its quotas. */
    private static String meaning(String text) {
        var meaning = new StringJoiner(" or ");
        for (Constraint.Alternative alternative : Constraint.parse(text).alternatives()) {
            meaning.add(admitted(alternative::admits)
                    + alternative.quotas().stream()
                            .map(quota -> " " + quota.nodes() + admitted(quota::admits))
                            .collect(Collectors.joining()));
        }
        return meaning.toString();
    }

    private static String admitted(Predicate<Set<String>> test) {
        List<String> nodes = NODES.stream()
                .filter(node ->
                        test.test(node.chars().mapToObj(Character::toString).collect(Collectors.toSet())))
                .toList();
        return nodes.equals(NODES) ? "any" : nodes.toString();
    }

    @Test
    void operatorsApplyFromLeftToRight() {
        assertTable(ConstraintTest::meaning, """
                a,b => [ab]
                a& => [a, ab, ac]
                a|b&c => [ac, bc]
                a&b|c => [c, ab, ac, bc]
                a|(b&c) => [a, ab, ac, bc]
                """);
    }

    @Test
    void bracketsGiveAlternativesAndCountsGiveQuotas() {
        assertTable(ConstraintTest::meaning, """
                [a|b]&c => [ac] or [bc]
                [(a&b)|c] => [ab] or [c, ac, bc]
                a*2&c => [c, ac, bc] 2[a, ab, ac]
                [a*2&(b&c)*4] => any 2[a, ab, ac] 4[bc]
                """);
    }

    @Test
    void malformedConstraintsAreRefused() {
        assertRefused(
                Code.INVALID_FEATURE,
                Constraint::parse,
                "",
                "&a",
                "a b",
                "a*0",
                "a*",
                "a||b",
                "(a",
                "[a&b]",
                "[a*1|b*1]",
                "[a|b]&[c]");
    }

    @Test
    void itKeepsItsTextAndNamesItsFeatures() {
        Constraint constraint = Constraint.parse("b,[a|b]");
        assertEquals("b&[a|b]", constraint.toString());
        assertEquals(constraint, Constraint.parse(constraint.toString()));
        assertEquals(List.of("b", "a"), List.copyOf(constraint.features()));
    }

    @Property(seed = "1")
    void aChainMeansWhatItsLeftFoldDoes(@ForAll @Size(max = 50) List<@IntRange(min = 0, max = 3) Integer> links) {
        var text = new StringBuilder("has");
        boolean expected = true;
        for (int link : links) {
            boolean and = link < 2;
            boolean present = link % 2 == 0;
            text.append(and ? "&" : "|").append(present ? "has" : "lacks");
            expected = and ? expected && present : expected || present;
        }
        assertEquals(
                expected,
                Constraint.parse(text.toString()).alternatives().getFirst().admits(Set.of("has")));
    }
}
