package sluice.pmi.server;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class Pmi1Test {
    @Test
    void mpichsConversationIsServedAcrossNodes() {
        var step = new Rehearsal(0, 1);
        step.play("""
                0 > cmd=init pmi_version=1 pmi_subversion=1
                0 < cmd=response_to_init rc=0 pmi_version=1 pmi_subversion=1
                0 > cmd=get_maxes
                0 < cmd=maxes rc=0 kvsname_max=256 keylen_max=64 vallen_max=1024
                0 > cmd=get_appnum
                0 < cmd=appnum rc=0 appnum=-1
                0 > cmd=get_universe_size
                0 < cmd=universe_size rc=0 size=2
                0 > cmd=get_my_kvsname
                0 < cmd=my_kvsname rc=0 kvsname=2.0
                0 > cmd=get kvsname=2.0 key=PMI_process_mapping
                0 < cmd=get_result rc=0 value=(vector,(0,2,1))
                0 > cmd=get kvsname=2.0 key=PMI_hwloc_xmlfile
                0 < cmd=get_result rc=1 msg=key_not_found
                0 > cmd=put kvsname=2.0 key=card-seg-1/2 value=a=[b] café
                0 < cmd=put_result rc=0
                0 > cmd=barrier_in
                1 > cmd=init pmi_version=1 pmi_subversion=1
                1 < cmd=response_to_init rc=0 pmi_version=1 pmi_subversion=1
                1 > cmd=barrier_in
                0 < cmd=barrier_out rc=0
                1 < cmd=barrier_out rc=0
                1 > cmd=get kvsname=2.0 key=card-seg-1/2
                1 < cmd=get_result rc=0 value=a=[b] café
                1 > cmd=finalize
                1 < cmd=finalize_ack rc=0
                """);
        assertEquals(
                List.of(
                        "0 joined",
                        "node 0 waits in 0",
                        "1 joined",
                        "node 1 waits in 0",
                        "node 0 passed 0",
                        "node 1 passed 0",
                        "1 finalized"),
                step.events);
    }

    @Test
    void aFenceCarriesOnlyWhatIsNewAndOnOneNodeNothing() {
        String fence = """
                0 > cmd=barrier_in
                1 > cmd=barrier_in
                0 < cmd=barrier_out rc=0
                1 < cmd=barrier_out rc=0
                """;
        String put = "0 > cmd=put kvsname=2.0 key=k value=" + "v".repeat(1000) + "\n0 < cmd=put_result rc=0\n";
        Rehearsal apart = new Rehearsal(0, 1).joined();
        apart.play(put + fence + fence + fence);
        assertTrue(apart.contributedBytes() > 1000 && apart.contributedBytes() < 1100);
        Rehearsal together = new Rehearsal(0, 0).joined();
        together.play(put + fence + fence);
        assertEquals(0, together.contributedBytes());
    }

    @Test
    void aSecondProgramSeesNoKeyOfTheFirstAndSpoilsNone() {
        new Rehearsal(0, 0).joined().play("""
                0 > cmd=put kvsname=2.0 key=k value=first
                0 < cmd=put_result rc=0
                0 > cmd=barrier_in
                1 > cmd=barrier_in
                0 < cmd=barrier_out rc=0
                1 < cmd=barrier_out rc=0
                0 > cmd=finalize
                0 < cmd=finalize_ack rc=0
                0 > cmd=init pmi_version=2 pmi_subversion=0
                0 < cmd=response_to_init rc=0 pmi_version=2 pmi_subversion=0
                0 > cmd=kvs-get;jobid=;srcid=-1;key=k;
                0 < cmd=kvs-get-response;rc=0;found=FALSE;
                0 > cmd=kvs-put;key=k;value=second;
                0 < cmd=kvs-put-response;rc=0;
                1 > cmd=get kvsname=2.0 key=k
                1 < cmd=get_result rc=0 value=first
                """);
    }

    @Test
    void noOtherSpaceCanBeReadOrWritten() {
        new Rehearsal(0).joined().play("""
                0 > cmd=put kvsname=2.1 key=k value=v
                0 < cmd=put_result rc=1 msg=unknown_kvsname
                0 > cmd=get kvsname=2.1 key=PMI_process_mapping
                0 < cmd=get_result rc=1 msg=key_not_found
                """);
    }

    @Test
    void aNameIsPublishedOnceForAllNodes() {
        new Rehearsal(0, 1, 2).joined().play("""
                1 > cmd=publish_name service=sea port=tag#0$host#n2$
                1 < cmd=publish_result rc=0 info=ok
                0 > cmd=publish_name service=sea port=other
                0 < cmd=publish_result rc=1 msg=name_in_use
                2 > cmd=lookup_name service=sea
                2 < cmd=lookup_result rc=0 info=ok port=tag#0$host#n2$
                1 > cmd=unpublish_name service=sea
                1 < cmd=unpublish_result rc=0 info=ok
                2 > cmd=lookup_name service=sea
                2 < cmd=lookup_result rc=1 msg=name_not_found
                """);
    }

    @Test
    void spawnIsRefusedOnceAfterItsLastPart() {
        Rehearsal step = new Rehearsal(0).joined();
        String part = "mcmd=spawn\nnprocs=1\nexecname=a b\ntotspawns=2\nspawnssofar=%d\nendcmd\n";
        step.write(0, part.formatted(1));
        assertEquals("", step.read(0));
        step.write(0, part.formatted(2));
        assertEquals("cmd=spawn_result rc=1 msg=spawn_is_not_supported\n", step.read(0));
    }

    @Test
    void anAbortHasItsCodeAndNoReply() {
        Rehearsal step = new Rehearsal(0).joined();
        step.play("0 > cmd=abort exitcode=42 message=out of range");
        assertEquals(List.of("0 aborts with 42: out of range"), step.events);
    }
}
