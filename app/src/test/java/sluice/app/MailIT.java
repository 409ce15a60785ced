package sluice.app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class MailIT {
    @Test
    void mailProgHearsOfWhatWasAskedForWithTheNameAsTextAndAFreshEnvironment() {
        try (var cluster = TestCluster.notStarted()) {
            String mails = cluster.output("""
                    printf '#!/bin/sh\\necho "$1|$2|$3|$SLURM_JOB_MAIL_TYPE|${SECRET-unset}" >>%s/mails\\n' "$PWD" >mailer
                    chmod +x mailer
                    { cat "$TESTBED"; echo "MailProg=$PWD/mailer"; } >slurm.conf
                    export SECRET=1
                    sluice up --config slurm.conf >/dev/null
                    sbatch -QW -J '$(touch x)' --mail-type=BEGIN,END --mail-user=ada@example.org --wrap true
                    sbatch -QW -J fine --mail-type=FAIL --mail-user=ada --wrap true
                    sbatch -QW -J mixed -a 0-2 --mail-type=FAIL --mail-user=ada --wrap 'test $SLURM_ARRAY_TASK_ID != 0'
                    eventually grep -q mixed mails
                    sed -E 's/[0-9]{2}:[0-9:]{5}/T/' mails
                    """);
            assertEquals("""
                    -s|Slurm Job_id=1 Name=$(touch x) Began, Queued time T|ada@example.org|Began|unset
                    -s|Slurm Job_id=1 Name=$(touch x) Ended, Run time T, COMPLETED, ExitCode 0|ada@example.org|Ended|unset
                    -s|Slurm Array Summary Job_id=3_* (3) Name=mixed Failed, Mixed|ada|Failed|unset""", mails);
        }
    }
}
