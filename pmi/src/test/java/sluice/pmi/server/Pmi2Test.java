package sluice.pmi.server;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class Pmi2Test {
    @Test
    void libpmi2sConversationIsServedAcrossNodes() {
        new Rehearsal(0, 1).joined().play("""
                1 > cmd=init pmi_version=2 pmi_subversion=0
                1 < cmd=response_to_init rc=0 pmi_version=2 pmi_subversion=0
                1 > cmd=fullinit;pmijobid=2.0;pmirank=1;threaded=FALSE;
                1 < cmd=fullinit-response;rc=0;pmi-version=2;pmi-subversion=0;rank=1;size=2;appnum=-1;debugged=FALSE;pmiverbose=FALSE;
                1 > cmd=job-getid;
                1 < cmd=job-getid-response;rc=0;jobid=2.0;
                1 > cmd=info-getjobattr;thrid=7;key=universeSize;
                1 < cmd=info-getjobattr-response;thrid=7;rc=0;found=TRUE;value=2;
                1 > cmd=kvs-put;key=k;value=a;;b=c;;;
                1 < cmd=kvs-put-response;rc=0;
                1 > cmd=kvs-fence;
                0 > cmd=kvs-fence;
                0 < cmd=kvs-fence-response;rc=0;
                1 < cmd=kvs-fence-response;rc=0;
                0 > cmd=kvs-get;jobid=2.0;srcid=-1;key=k;
                0 < cmd=kvs-get-response;rc=0;found=TRUE;value=a;;b=c;;;
                0 > cmd=kvs-get;jobid=2.1;srcid=-1;key=k;
                0 < cmd=kvs-get-response;rc=0;found=FALSE;
                0 > cmd=spawn;ncmds=1;
                0 < cmd=spawn-response;rc=1;errmsg=spawn is not supported;
                1 > cmd=name-publish;name=sea;port=p;infokeycount=0;
                1 < cmd=name-publish-response;rc=0;
                0 > cmd=name-lookup;name=sea;infokeycount=0;
                0 < cmd=name-lookup-response;rc=0;found=TRUE;value=p;port=p;
                1 > cmd=finalize;
                1 < cmd=finalize-response;rc=0;
                """);
    }

    @Test
    void aNodeAttributeCanBeWaitedForAndStaysOnItsNode() {
        new Rehearsal(0, 0, 1).joined().play("""
                1 > cmd=info-getnodeattr;key=leader;wait=TRUE;
                0 > cmd=info-putnodeattr;key=leader;value=0;
                0 < cmd=info-putnodeattr-response;rc=0;
                1 < cmd=info-getnodeattr-response;rc=0;found=TRUE;value=0;
                2 > cmd=info-getnodeattr;key=leader;wait=FALSE;
                2 < cmd=info-getnodeattr-response;rc=0;found=FALSE;
                """);
    }

    @Test
    void aWaitThatNobodyIsLeftToEndFailsTheStep() {
        Rehearsal step = new Rehearsal(0, 0).joined();
        step.play("1 > cmd=info-getnodeattr;key=leader;wait=TRUE;");
        assertEquals(List.of(), step.events);
        step.serverOf(0).ended(0);
        assertEquals(
                List.of("1 failed: it waits for a node attribute, and the ranks that could put it have ended"),
                step.events);
    }

    @Test
    void aRingGivesEachRankWhatItsNeighboursOffered() {
        new Rehearsal(0, 1, 0).joined().play("""
                0 > cmd=ring;ring-count=1;ring-left=a;ring-right=A;
                1 > cmd=ring;ring-count=1;ring-left=b;ring-right=B;
                2 > cmd=ring;ring-count=1;ring-left=c;ring-right=C;
                0 < cmd=ring-response;rc=0;ring-count=0;ring-left=C;ring-right=b;
                1 < cmd=ring-response;rc=0;ring-count=1;ring-left=A;ring-right=c;
                2 < cmd=ring-response;rc=0;ring-count=2;ring-left=B;ring-right=a;
                """);
    }
}
