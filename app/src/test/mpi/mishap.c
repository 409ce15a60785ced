// `mishap abort` and `mishap crash`: rank 1 does so while the others are outside MPI, where only a launcher can end
// them. `mishap wait`: all wait for a line of input.
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(int count, char **arguments) {
    int rank;
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Barrier(MPI_COMM_WORLD);
    if (strcmp(arguments[1], "wait") != 0) {
        if (rank != 1) pause();
        if (strcmp(arguments[1], "abort") == 0) MPI_Abort(MPI_COMM_WORLD, 42);
        raise(SIGKILL);
    }
    if (rank == 0) {
        puts("computing");
        fflush(stdout);
    }
    getchar();
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    if (rank == 0) puts("finished");
    return 0;
}
