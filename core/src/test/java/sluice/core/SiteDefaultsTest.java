package sluice.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static sluice.core.Story.spec;

import java.util.Set;
import org.junit.jupiter.api.Test;
import sluice.model.command.Action;
import sluice.model.config.Requeueing;
import sluice.model.gres.Gres;
import sluice.model.job.Hold;
import sluice.model.job.JobId;
import sluice.model.job.JobState;
import sluice.model.resource.Resources;

class SiteDefaultsTest {
    @Test
    void listedExitCodesRequeueAJobAndOthersEndIt() {
        var story = new Story(Story.CONFIG.withRequeueing(new Requeueing(Set.of(7), Set.of(8), 5)));
        JobId job = story.submit(spec(Resources.NONE));
        story.exit(job, 7);
        assertEquals(JobState.RUNNING, story.state(job));
        story.exit(job, 8);
        assertEquals(Hold.REQUEUE, story.job(job).hold());
        story.control(Story.ADA, job.toString(), new Action.Release());
        story.exit(job, 9);
        assertEquals(JobState.FAILED, story.state(job));
        assertEquals(2, story.job(job).restarts());
    }

    @Test
    void eachGpuBringsTheDefaultCpusUnlessTheJobCountsItsOwn() {
        var story = new Story(Story.CONFIG.withDefaultCpusPerGpu(3));
        Resources gpu = Resources.NONE.withGres(Resources.NONE.gres().withPerNode(Gres.parseList("gpu:1")));
        assertEquals(3, story.job(story.submit(spec(gpu))).size().cpus());
        assertEquals(
                1, story.job(story.submit(spec(gpu.withCpusPerTask(1)))).size().cpus());
        assertEquals(1, story.job(story.submit(spec(Resources.NONE))).size().cpus());
    }
}
