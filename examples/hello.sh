#!/bin/sh
#SBATCH --job-name=hello
#SBATCH --time=1
# Run it with: ./sluice sbatch --wait examples/hello.sh
echo "Hello from job $SLURM_JOB_ID on $SLURMD_NODENAME"
