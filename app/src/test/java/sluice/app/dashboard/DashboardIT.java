package sluice.app.dashboard;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.openqa.selenium.Keys;
import sluice.app.TestCluster;
import sluice.app.web.TestSite;
import sluice.model.fabric.Link;

/** The pages in Chromium, on the cluster of examples/slurm.conf. Whatever the console complains of fails a test. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Execution(ExecutionMode.SAME_THREAD)
class DashboardIT {
    private static final String NAMES = "td.job .name";
    private static final String MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";
    private static final int PHONE = 360;

    private TestCluster cluster;
    private Browser browser;

    @BeforeAll
    void start() {
        Browser.assumeInstalled();
        cluster = TestCluster.startWith(
                "--config '" + Path.of("../examples/slurm.conf").toAbsolutePath() + "'");
        browser = new Browser(cluster.sandbox().root());
        logIn();
    }

    @AfterAll
    void stop() {
        try (var _ = cluster;
                var _ = browser) {
            // Either may be null, if the start failed.
        }
    }

    @BeforeEach
    void widen() {
        browser.setWidth(1280);
    }

    @AfterEach
    void checkTheConsoleAndClear() {
        assertTrue(cluster.clearQueue());
        assertEquals(List.of(), browser.complaints());
    }

    @Test
    void theOverviewAndTheNodesFollowTheCluster() {
        browser.visit("");
        browser.awaitText("main", "Nothing is running or waiting");
        browser.awaitText(".pulse", "Live");
        cluster.output("sbatch -J train -w gpu1 --gres=gpu:3 -c 4 --mem=8G -t 60 --wrap 'sleep 600'");
        cluster.output("sbatch -J next -w gpu1 --gres=gpu:2 --mem=1G -t 60 --wrap true");
        browser.awaitTexts(".tile .figure", "1 running", "4 of 32", "8 GiB of 125 GiB", "3 of 8");
        browser.awaitText("[aria-label=Waiting]", "It waits for resources to come free.");

        browser.visit("timeline");
        browser.awaitTexts(".timeline .running .name", "train");
        browser.awaitTexts(".timeline .planned .name", "next");

        browser.visit("nodes?q=gpu");
        assertEquals(
                "GPUs: 3 of 4 allocated, numbers 0, 1, 2",
                browser.find(".slots").getAccessibleName());
        cluster.output("scontrol update NodeName=gpu2 State=drain Reason='" + MARKUP + "'");
        browser.awaitTexts(".node.out .note", MARKUP);
        cluster.output("scontrol update NodeName=gpu2 State=resume");

        browser.visit("usage?resource=gpus");
        browser.find("stacked-chart canvas");
        browser.awaitTexts(".spenders a", cluster.output("id -un"));
    }

    @Test
    void filtersLiveInTheAddressAndPagesFollowEachOther() {
        cluster.output(
                "for i in $(seq 51); do sbatch -H -J bulk$i --wrap true; done; sbatch -H -p debug -J Rare --wrap true");
        browser.visit("jobs");
        browser.click("Next");
        browser.awaitTexts(NAMES, "bulk51", "Rare");
        browser.find("select[name=partition] [value=debug]").click();
        browser.awaitTexts(NAMES, "Rare");
        browser.find("input[type=search]").sendKeys("nothing");
        browser.awaitText("main", "No job matches");
        assertEquals("#/jobs?partition=debug&q=nothing", browser.evaluate("location.hash"));

        browser.visit("jobs?q=RAR&state=held");
        browser.reload();
        browser.awaitTexts(NAMES, "Rare");
        assertEquals("RAR", browser.find("input[type=search]").getDomProperty("value"));
    }

    @Test
    void theKeyboardReleasesAJobAndUpdatesLeaveItsFocusAlone() {
        String first = cluster.output("submit -H -J key-first --wrap true");
        String second = cluster.output("submit -H -J key-second --wrap 'sleep 600'");
        browser.visit("jobs");
        browser.press("/", "key-");
        browser.await("location.hash.endsWith('q=key-')");
        browser.awaitTexts(NAMES, "key-first", "key-second");
        tabTo(first + " key-first");
        browser.press(Keys.ARROW_DOWN);

        cluster.output("sbatch -J key-ahead --wrap 'sleep 600'; scancel " + first);
        browser.awaitTexts(NAMES, "key-ahead", "key-second");
        assertEquals(second + " key-second", browser.focusedText());
        assertEquals("solid", browser.evaluate("getComputedStyle(document.activeElement).outlineStyle"));

        browser.press(Keys.ENTER);
        browser.awaitText(".explanation", "is held by its owner");
        tabTo("Release");
        browser.press(Keys.ENTER);
        tabTo("Release the job");
        browser.press(Keys.ENTER);
        browser.awaitText(".job-heading .badge", "Running");
    }

    @Test
    void aChangeIsMadeOnlyOnceConfirmedAndARefusalIsShown() {
        String id = cluster.output("submit --begin=now+1hour --wrap 'sleep 600'");
        browser.visit("jobs/" + id);
        browser.click("Cancel");
        browser.press(Keys.ESCAPE);
        act("Hold");
        browser.awaitText(".job-heading .badge", "Held");
        assertEquals("PENDING 0", cluster.output("squeue -h -o '%T %Q' -j " + id));
        act("Cancel");
        browser.awaitText(".job-heading .badge", "Cancelled");

        String fixed =
                cluster.output("id=$(submit --no-requeue --wrap 'sleep 600'); await_state $id RUNNING; echo $id");
        browser.visit("jobs/" + fixed);
        browser.click("Requeue");
        browser.click("Requeue the job");
        browser.awaitText("dialog .refusal", "requeue");
        browser.click("Go back");
        expectComplaints("status of 409");

        cluster.output("scontrol update JobId=" + fixed + " Requeue=1");
        act("Requeue");
        browser.awaitText(".facts", "Restarts1");
    }

    @Test
    void aLogGrowsAndStaysTextAsDoesAName() {
        String id = cluster.output("submit -J '" + MARKUP + "' -c 2 --mem=100M -t 5 --wrap \"echo '" + MARKUP + "'; "
                + "until [ -e more ]; do sleep 0.2; done; printf '1%%\\r\\033[32m100%%\\033[0m\\n'; exit 3\"");
        browser.visit("jobs/" + id);
        browser.awaitTexts("h1, job-log pre", MARKUP, MARKUP + "\n");
        cluster.output("touch more");
        browser.awaitTexts("job-log pre", MARKUP + "\n100%\n");
        browser.awaitText(".explanation", "it ended with exit code 3");
        browser.awaitTexts(".against td:nth-child(2)", "5 min", "2", "100 MiB");
        browser.awaitText(".against tr:last-child td:nth-child(3)", "peak");
        assertEquals("null", browser.evaluate("document.querySelector('main img, main b')"));

        browser.visit("jobs?state=failed&q=onerror");
        browser.awaitTexts(NAMES, MARKUP);
    }

    @Test
    void aFloodOfOutputIsSkippedToItsEnd() {
        String id = cluster.output("submit --wrap 'echo ready; until [ -e flood ]; do sleep 0.2; done; seq 1000000'");
        browser.visit("jobs/" + id);
        browser.awaitTexts("job-log pre", "ready\n");
        cluster.output("touch flood");
        browser.await("document.querySelector('job-log pre').textContent.endsWith('\\n1000000\\n')");
        browser.awaitTexts("job-log .legend", "Only the last 128 KiB are shown.");
    }

    @Test
    void anArraysPageCountsItsTasksAndLeadsToEach() {
        String id = cluster.output("submit -a 1-6%1 --wrap 'echo task $SLURM_ARRAY_TASK_ID; "
                + "case $SLURM_ARRAY_TASK_ID in 2) exit 1;; 3) sleep 600;; esac'");
        browser.visit("jobs/" + id);
        browser.awaitTexts(".tabs a", "All6", "Running1", "Waiting3", "Finished2", "Failed1");
        browser.click("Failed");
        browser.awaitTexts("td.job .id", id + "_2");
        browser.click(id + "_2");
        browser.awaitTexts("job-log pre", "task 2\n");
    }

    @Test
    void everyPageFitsAPhoneAndLoadsNothingFromElsewhere() {
        String id =
                cluster.output("submit -J " + "long".repeat(50) + " --gpus=1 -t 9 --wrap 'printf %0500d; sleep 600'");
        cluster.output("await_state " + id + " RUNNING; sbatch -d afterok:" + id + " --wrap true");
        browser.setWidth(PHONE);
        for (String route : List.of("", "jobs", "jobs/" + id, "nodes", "timeline", "usage", "fabric")) {
            browser.visit(route);
            assertEquals("true", browser.evaluate("document.documentElement.scrollWidth <= " + PHONE), route);
        }
        assertEquals(
                "[]",
                browser.evaluate("performance.getEntriesByType('resource').map(each => each.name)"
                        + ".filter(name => !name.startsWith(location.origin))"));
    }

    @Test
    void theChosenThemeIsRemembered() {
        String background = "getComputedStyle(document.body).backgroundColor";
        String before = browser.evaluate(background);
        browser.find("[aria-label='Switch between light and dark']").click();
        browser.reload();
        assertNotEquals(before, browser.evaluate(background));
    }

    @Test
    void aWrongAddressOrALoggedOutBrowserIsToldWhatToDo() {
        browser.visit("jobs/999999");
        browser.awaitText("main", "There is no job 999999.");
        browser.visit("jobs?state=sideways");
        browser.awaitText("main", "not 'sideways'");
        browser.visit("fabric");
        browser.awaitText("main", "No fabric is being watched");
        browser.find("[aria-label='Log out']").click();
        browser.find("dialog .primary").click();
        browser.awaitTexts("h1", "You are not logged in");
        logIn();
        expectComplaints("status of 40[014]");
    }

    @Test
    void aPageOutlastsARestartAndSaysSoMeanwhile() {
        cluster.output("sbatch -H -J before --wrap true");
        browser.visit("jobs");
        browser.awaitTexts(NAMES, "before");
        cluster.killDaemon();
        browser.awaitText("#trouble", "This is how things stood at");
        browser.awaitTexts(NAMES, "before");
        cluster.up();
        cluster.output("sbatch -H -J after --wrap true");
        browser.awaitTexts(NAMES, "before", "after");
        browser.awaitTexts("#trouble", "");
        expectComplaints("net::ERR_|status of 503");
    }

    /** Only a cluster in this JVM can be fed a fabric without a simulator. */
    @Test
    void theFabricIsDrawnWithItsFaults() throws IOException {
        try (TestSite site = TestSite.start()) {
            var tree = new FatTree(1, 6);
            site.cluster(TestSite.ROOT).execute("feed", tree.feed());
            browser.open(site.loginLink(TestSite.ADA));
            browser.visit("fabric");
            browser.awaitText(".heading", "12 switches · 36 hosts · 72 cables All up");
            tree.with("leaf2", "spine3", Link.State.DOWN).with("leaf1", "n2", Link.State.DOWN);
            site.cluster(TestSite.ROOT).execute("feed", tree.feed());
            browser.awaitTexts(".trunk.DOWN title, .host.DOWN title", "leaf2 – spine3: 1 cable", "n2");
            browser.press("/", "n20");
            browser.awaitText("h2", "Switch leaf4");
            logIn();
        }
    }

    private void logIn() {
        browser.open(cluster.output("sluice dashboard | grep -o 'http[^ ]*login[^ ]*'"));
        browser.awaitText(".pulse", "Live");
    }

    private void act(String verb) {
        browser.click(verb);
        browser.click(verb + " the job");
        browser.await("!document.querySelector('dialog').open");
    }

    private void tabTo(String text) {
        for (int stop = 0; stop < 30 && !browser.focusedText().equals(text); stop++) browser.press(Keys.TAB);
        assertEquals(text, browser.focusedText());
    }

    private void expectComplaints(String pattern) {
        List<String> complaints = browser.complaints();
        assertFalse(complaints.isEmpty());
        assertEquals(
                List.of(),
                complaints.stream()
                        .filter(Pattern.compile(pattern).asPredicate().negate())
                        .toList());
    }
}
