"""Everyday work, through whichever Slurm commands PATH has. Each workload yields (figure, value) pairs, runs in an empty
folder on an idle cluster, and checks that its work was really done."""
import getpass
import os
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

DEADLINE_S = 300
ARRAY_TASKS = 2000
CHAIN_LINKS = 30
QUEUED_JOBS = 5000


def run(*argv):
    done = subprocess.run(argv, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, argv))} failed: {done.stderr.strip()}")
    return done.stdout


def sbatch(*argv):
    return run("sbatch", "--parsable", "-o", "/dev/null", *argv).strip().split(";")[0]


def wait_for(condition, pause=0.001):
    give_up = time.monotonic() + DEADLINE_S
    while not condition():
        if time.monotonic() > give_up:
            raise SystemExit(f"Gave up waiting after {DEADLINE_S} s.")
        time.sleep(pause)


def clear_queue():
    run("scancel", "--user", getpass.getuser())
    wait_for(lambda: not run("squeue", "-h"), 0.2)


def cluster_cpus():
    return sum(map(int, run("sinfo", "-h", "-N", "-o", "%c").split()))


def words(file):
    return Path(file).read_text().split() if Path(file).exists() else []


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def median_ms(action, times):
    return 1000 * statistics.median(seconds(action) for _ in range(times))


def floor():
    """The machine's limits, with no scheduler: an empty program, and the array's work started by xargs."""
    yield "floor-call", median_ms(lambda: run("true"), 200)
    took = seconds(lambda: run("sh", "-c", """seq 4000 | xargs -P8 -n1 sh -c 'printf "%08d\\n" $0 >>done'"""))
    assert Path("done").stat().st_size == 9 * 4000
    yield "floor-array", 4000 / took
    yield "floor-64", median_ms(lambda: run("sh", "-c", "seq 64 | xargs -P64 -I{} printenv PATH"), 7)


def submit():
    yield "submit", median_ms(lambda: sbatch("-H", "--wrap", "true"), 500)


def turnaround():
    def one():
        sbatch("--wrap", ": >started")
        wait_for(Path("started").exists)
        os.remove("started")
    yield "turnaround", median_ms(one, 21)


def srun():
    yield "srun-1", median_ms(lambda: run("srun", "true"), 21)
    overcommit = ["--overcommit"] if cluster_cpus() < 64 else []

    def wide():
        assert len(set(run("srun", *overcommit, "-n64", "printenv", "SLURM_PROCID").split())) == 64
    yield "srun-64", median_ms(wide, 7)


def array():
    def all_tasks():
        sbatch(f"--array=1-{ARRAY_TASKS}", "--wrap", "printf '%08d\\n' $SLURM_ARRAY_TASK_ID >>done")
        wait_for(lambda: Path("done").exists() and Path("done").stat().st_size >= 9 * ARRAY_TASKS, 0.005)
        wait_for(lambda: not run("squeue", "-h"), 0.02)
    took = seconds(all_tasks)
    assert sorted(map(int, words("done"))) == list(range(1, ARRAY_TASKS + 1))
    yield "array", ARRAY_TASKS / took


def chain():
    first = last = sbatch("-H", "--wrap", "echo 0 >>order")
    for link in range(1, CHAIN_LINKS):
        last = sbatch(f"--dependency=afterok:{last}", "--wrap", f"echo {link} >>order")

    def all_links():
        run("scontrol", "release", first)
        wait_for(lambda: len(words("order")) == CHAIN_LINKS)
    took = seconds(all_links)
    assert words("order") == [str(link) for link in range(CHAIN_LINKS)]
    yield "chain", 1000 * took / CHAIN_LINKS


def query():
    with ThreadPoolExecutor(4) as submitters:
        last = max(submitters.map(lambda _: sbatch("-H", "--wrap", "true"), range(QUEUED_JOBS)), key=int)
    assert len(run("squeue", "-h").splitlines()) == QUEUED_JOBS
    yield "squeue-all", median_ms(lambda: run("squeue"), 9)
    yield "squeue-one", median_ms(lambda: run("squeue", "-j", last), 21)
    wait_for(lambda: last in run("sacct", "-nP", "-j", last, "-o", "jobid"), 0.5)
    yield "sacct-one", median_ms(lambda: run("sacct", "-nP", "-j", last, "-o", "jobid,state"), 21)


WORKLOADS = {work.__name__: work for work in (submit, turnaround, srun, array, chain, query)}
