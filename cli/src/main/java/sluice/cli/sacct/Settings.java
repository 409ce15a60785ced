package sluice.cli.sacct;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sluice.api.JobView;
import sluice.cli.report.Layout;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.size.SizeStyle;
import sluice.model.size.SizeUnit;
import sluice.model.time.TimeLimit;

/** What sacct's options ask for. An empty collection selects all. */
final class Settings {
    enum Output {
        TABLE,
        JSON,
        SCRIPT,
        ENVIRONMENT
    }

    final Layout layout = new Layout();
    final List<String> formats = new ArrayList<>();
    Output output = Output.TABLE;
    boolean brief;
    boolean lengthy;
    boolean verbose;
    boolean noConversion;

    @Nullable
    SizeUnit unit;

    boolean expandPatterns;
    boolean unfoldArrays;
    boolean truncate;

    final List<JobRef> jobs = new ArrayList<>();
    final List<String> users = new ArrayList<>();
    final List<String> groups = new ArrayList<>();
    final List<String> clusters = new ArrayList<>();
    final Set<String> names = new HashSet<>();
    final Set<String> nodes = new HashSet<>();
    final Set<JobState> states = EnumSet.noneOf(JobState.class);
    /** By option: a job must pass one test of each. */
    final Map<String, Predicate<JobView>> tests = new HashMap<>();

    @Nullable
    String start;

    @Nullable
    String end;

    @Nullable
    TimeLimit leastLimit;

    @Nullable
    TimeLimit mostLimit;

    @Nullable
    Boolean wholeHetJob;

    boolean allUsers;
    boolean allClusters;
    boolean duplicates;
    boolean withSteps = true;

    void allow(String option, Predicate<JobView> test) {
        tests.merge(option, test, Predicate::or);
    }

    SizeStyle sizes() {
        if (unit != null) return SizeStyle.in(unit);
        return noConversion ? SizeStyle.UNCONVERTED : SizeStyle.EXACT;
    }
}
