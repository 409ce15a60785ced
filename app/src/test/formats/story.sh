# shellcheck shell=bash
# What the cluster of a fixture goes through. A new kind of stored record needs a line here.
sluice up --config slurm.conf --listen 127.0.0.1:0 >/dev/null
read -ra join < <(sluice token)
SLUICE_HOME=$PWD/login "${join[@]}" --name login --submit-only >/dev/null

sacctmgr -Qi add qos urgent Priority=10 MaxWall=120 MaxTRESPerUser=cpu=8
sacctmgr -Qi add account physics Description=Particles Fairshare=5 GrpTRES=cpu=12
sacctmgr -Qi add user "$(id -un)" Account=physics DefaultAccount=physics QOS=normal,urgent
scontrol create PartitionName=extra Nodes=n1 MaxTime=5
scontrol update PartitionName=main MaxTime=1-00:00:00
scontrol update NodeName=n3 State=DRAIN Reason='bad fan'
scontrol update NodeName=n2 Weight=7
scontrol create reservation ReservationName=course StartTime=2090-01-01T09:00 Duration=180 Nodes=n2 Accounts=physics Flags=DAILY

job() { submit --export=GREETING=hello -o /dev/null "$@"; }
await_end "$(job -J completed --wrap 'srun -n1 true')"
await_end "$(job -J $'failed-\xc3\xa9\xff' --comment='a "comment"' --wrap 'exit 3')"
scancel "$(job -J cancelled --hold --wrap true)"

running=$(job -J running -q urgent --gres=gpu:a100:1 -C fast -L solver:2 --signal=USR1@60 --wrap 'srun sleep 600')
eventually prints RUNNING sacct -nP -j "$running.0" -o State
suspended=$(job -J suspended --wrap 'exec sleep 600')
await_state "$suspended" RUNNING
scontrol suspend "$suspended"
requeued=$(job -J requeued --wrap 'exec sleep 600')
await_state "$requeued" RUNNING
scontrol requeuehold "$requeued"
await_state "$requeued" PENDING

job -J dependent -d "afterok:$running,afterany:$suspended" --mail-type=END --wrap true >/dev/null
job -J reserved --reservation=course --wrap true >/dev/null
job -J heterogeneous --hold -n1 : -n2 --wrap true >/dev/null
# shellcheck disable=SC2016 # The job expands it.
array=$(job -J array --array=1-99:2%1 --wrap '[ "$SLURM_ARRAY_TASK_ID" = 1 ] || exec sleep 600')
await_state "${array}_3" RUNNING

daemon=$(cat "$SLUICE_HOME/sluice.pid")
kill -KILL "$daemon"
eventually test ! -e "/proc/$daemon/exe"
