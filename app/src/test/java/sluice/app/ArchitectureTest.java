package sluice.app;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import sluice.model.text.Text;

class ArchitectureTest {
    /** What each module may use besides itself. The module app wires them all together. */
    private static final Map<String, Set<String>> MAY_USE = Map.ofEntries(
            Map.entry("model", Set.of()),
            Map.entry("api", Set.of("model")),
            Map.entry("core", Set.of("model")),
            Map.entry("store", Set.of("model")),
            Map.entry("controller", Set.of("model", "api", "core", "store")),
            Map.entry("wire", Set.of("model", "api")),
            Map.entry("pmi", Set.of()),
            Map.entry("node", Set.of("model", "api", "pmi")),
            Map.entry("cli", Set.of("model", "api")),
            Map.entry("sim", Set.of("model", "api", "core", "store", "controller", "node")),
            Map.entry("web", Set.of("model", "api")),
            Map.entry("client", Set.of()),
            Map.entry("fabric", Set.of("model", "api")),
            Map.entry("messaging", Set.of()),
            Map.entry(
                    "app",
                    Set.copyOf(
                            Text.split("model api store controller wire pmi node cli sim web fabric messaging", ' '))));

    private static final Pattern IMPURE_TYPE = Pattern.compile("java\\.(io|net|nio\\.(file|channels)|sql|lang\\.foreign"
            + "|util\\.(concurrent|logging|random))\\..*|java\\.lang\\.(Thread|Process|Runtime$|System\\$Logger).*"
            + "|java\\.util\\.(Timer|Random|SplittableRandom|UUID)|java\\.time\\.(Clock|InstantSource)");

    private static final Pattern IMPURE_MEMBER = Pattern.compile("java\\.time\\.\\w+\\.(now|systemDefault)"
            + "|java\\.lang\\.(System\\.(?!arraycopy).*|Math\\.random)|java\\.util\\..*\\.parallel.*");

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("sluice");

    @Test
    void aModuleUsesOnlyThoseThatTheTableAllows() {
        for (JavaClass type : PRODUCT) {
            String module = moduleOf(type);
            assertTrue(MAY_USE.containsKey(module), "the table lacks " + module);
            for (var dependency : type.getDirectDependenciesFromSelf()) {
                JavaClass target = dependency.getTargetClass().getBaseComponentType();
                if (!target.getName().startsWith("sluice.") || moduleOf(target).equals(module)) continue;
                assertTrue(MAY_USE.get(module).contains(moduleOf(target)), dependency::getDescription);
            }
        }
    }

    @Test
    void theCoreHasNoInputOutputThreadsClockOrChance() {
        noClasses()
                .that(resideInAnyPackage("sluice.core.."))
                .should()
                .dependOnClassesThat(DescribedPredicate.describe(
                        "are impure",
                        (JavaClass type) -> IMPURE_TYPE.matcher(type.getName()).matches()))
                .orShould()
                .accessTargetWhere(DescribedPredicate.describe(
                        "the target is impure",
                        (JavaAccess<?> access) -> IMPURE_MEMBER
                                .matcher(access.getTargetOwner().getName() + "." + access.getName())
                                .matches()))
                .check(PRODUCT);
    }

    @Test
    void commandCodeReachesFilesVariablesAndProcessesOnlyThroughItsCaller() {
        noClasses()
                .that(resideInAnyPackage("sluice.cli..")
                        .and(DescribedPredicate.not(resideInAnyPackage("sluice.cli.client.."))))
                .should()
                .dependOnClassesThat(
                        DescribedPredicate.describe(
                                "open files or start processes",
                                (JavaClass type) -> type.getName()
                                        .matches(
                                                "java\\.(nio\\.file\\.Files|io\\.(RandomAccess)?File.*|lang\\.ProcessBuilder)")))
                .orShould()
                .callMethod(System.class, "getenv", String.class)
                .orShould()
                .callMethod(System.class, "getenv")
                .check(PRODUCT);
    }

    private static String moduleOf(JavaClass type) {
        return Text.split(type.getName(), '.').get(1);
    }
}
