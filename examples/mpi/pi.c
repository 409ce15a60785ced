// Each rank integrates its share of 4 / (1 + x^2) from 0 to 1, and rank 0 prints the sum.
#include <mpi.h>
#include <stdio.h>

enum { SLICES = 100000 };

int main(int count, char **arguments) {
    int rank, size;
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    double share = 0, pi = 0;
    for (int slice = rank; slice < SLICES; slice += size) {
        double x = (slice + 0.5) / SLICES;
        share += 4 / (1 + x * x) / SLICES;
    }
    MPI_Reduce(&share, &pi, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("%d ranks make pi %.9f\n", size, pi);
    return MPI_Finalize();
}
