#!/bin/sh
#SBATCH --job-name=pi
#SBATCH --ntasks=4
#SBATCH --overcommit
#SBATCH --time=1
# Run it from this folder with: ../../sluice sbatch --wait pi.sh
# Any MPI will do, and srun needs no --mpi. MPICC chooses among several, as in MPICC=mpicc.mpich.
set -e
"${MPICC:-mpicc}" -O2 -o pi pi.c
srun --overcommit ./pi
