package sluice.app.config;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigCheckTest {
    @TempDir
    Path folder;

    /** Both streams, and then the status. */
    private String check(String file) {
        var bytes = new ByteArrayOutputStream();
        var out = new PrintStream(bytes, true, StandardCharsets.UTF_8);
        int status = ConfigCheck.run(List.of("check", file), folder, out, out);
        return bytes.toString(StandardCharsets.UTF_8) + status;
    }

    @Test
    void whatIsUnsupportedOrUnknownIsListedAndIsNoFailure() throws IOException {
        Files.writeString(
                folder.resolve("slurm.conf"), "AuthType=auth/munge\nJobSubmitPlugins=lua\nKilWait=3\nInclude n*.conf");
        Files.writeString(
                folder.resolve("nodes.conf"), "NodeName=n[1-2] NodeAddr=nowhere.invalid\nPartitionName=p Nodes=ALL");
        Files.writeString(folder.resolve("gres.conf"), "Name=gpu File=/dev/a Cores=0\nName=gpu File=/dev/b Cores=1");
        assertEquals("""
                Honoured:
                  File Include Name NodeAddr NodeName Nodes PartitionName

                Needless here, and passed over:
                  AuthType

                Unsupported, so jobs may behave differently than under Slurm:
                  slurm.conf:2: JobSubmitPlugins
                  gres.conf:1: Cores (and 1 more line)

                Warnings:
                  slurm.conf:3: 'KilWait' is not a key of slurm.conf. Did you mean KillWait?

                slurm.conf loads: cluster sluice, 2 nodes, 2 CPUs, 1 partition; 2 unsupported settings, 1 warning.
                0""", check("slurm.conf"));
    }

    @Test
    void aCgroupConfIsCheckedAsOneAndItsErrorsFailWithTheirLines() throws IOException {
        Files.writeString(folder.resolve("cgroup.conf"), "ConstrainCores=perhaps\n\nConstrainDevices");
        assertEquals("""
                sluice: error: cgroup.conf:1: ConstrainCores: 'perhaps' is not a possible value. Give YES or NO.
                sluice: error: cgroup.conf:3: 'ConstrainDevices' is not a Key=value setting. Put a value that has spaces \
                between double quotes, and # before a comment.
                cgroup.conf does not load: 2 errors.
                1""", check("cgroup.conf"));
    }
}
