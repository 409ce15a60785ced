"""Scratch clusters of Sluice and of Slurm, and what their daemons cost."""
import os
import time
from pathlib import Path

from .workloads import cluster_cpus, run, sbatch, seconds, wait_for, words

BENCH = Path(__file__).resolve().parent.parent
IDLE_S = 10


def resident_mb(pids):
    pages = sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in pids)
    return pages * os.sysconf("SC_PAGESIZE") / 2**20


def cpu_seconds(pids):
    """To the nanosecond, threads that have ended included: this is Linux's clock_getcpuclockid."""
    return sum(time.clock_gettime(~pid << 3 | 2) for pid in pids)


class Cluster:
    def idle(self):
        daemons = self.daemons()
        before = cpu_seconds(daemons)
        took = seconds(lambda: time.sleep(IDLE_S))
        yield "idle-cpu", 100 * (cpu_seconds(daemons) - before) / took
        yield "idle-memory", resident_mb(daemons)

    def running(self):
        """What a running job's parent holds, and its share of what the daemons have grown by."""
        count = min(cluster_cpus(), 64)
        before = resident_mb(self.daemons())
        sbatch(f"--array=1-{count}", "--wrap", "echo $PPID >>parents; exec sleep 600")
        wait_for(lambda: len(words("parents")) == count, 0.05)
        growth = max(0, resident_mb(self.daemons()) - before)
        yield "job-memory", (resident_mb(words("parents")) + growth) / count


class Sluice(Cluster):
    name = "Sluice"
    WARM_UP_S = 10

    def __init__(self, folder, command, config):
        self.home = folder / "sluice"
        self.command = command
        self.options = ["--config", config] if config else []

    def start(self):
        os.environ.update(SLUICE_HOME=str(self.home), PATH=f"{self.home}/bin:{os.environ['PATH']}")
        run(self.command, "--version")  # Builds a checkout, if need be.
        yield "up", seconds(lambda: run(self.command, "up", *self.options))
        time.sleep(self.WARM_UP_S)

    def daemons(self):
        """The JVM and its launcher."""
        pid = int((self.home / "sluice.pid").read_text())
        return [pid] + [int(child) for file in Path(f"/proc/{pid}/task").glob("*/children") for child in words(file)]

    def stop(self):
        run(self.command, "down")


class Slurm(Cluster):
    name = "Slurm"

    def __init__(self, folder, config, port):
        self.home = folder / "slurm"
        self.options = [config, str(port)]

    def start(self):
        os.environ.update(SLURM_CONF=str(self.home / "slurm.conf"), PATH=f"/usr/bin:{os.environ['PATH']}")
        run(BENCH / "slurm", "up", self.home, *self.options)
        return ()

    def daemons(self):
        return [int(file.read_text()) for file in (self.home / "run").glob("*.pid")]

    def stop(self):
        run(BENCH / "slurm", "down", self.home)
