// Prints the size of its world, how many nodes MPI sees in it, and the sum of its ranks. Before MPI_Finalize:
//   world hold NAME        rank 0 makes the file NAME, and all wait for NAME.go
//   world abort RANK CODE  that rank aborts
//   world crash RANK       that rank is killed
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void hold(int rank, const char *name) {
    char go[256];
    snprintf(go, sizeof go, "%s.go", name);
    if (rank == 0) fclose(fopen(name, "w"));
    while (access(go, F_OK) < 0) usleep(50 * 1000);
}

int main(int count, char **arguments) {
    int rank, size, sum, local_rank, nodes;
    MPI_Comm node;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &local_rank);
    MPI_Allreduce(&(int){local_rank == 0}, &nodes, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0) printf("size=%d nodes=%d sum=%d\n", size, nodes, sum);
    fflush(stdout);
    if (count > 2 && strcmp(arguments[1], "hold") == 0) {
        hold(rank, arguments[2]);
    } else if (count > 2 && rank == atoi(arguments[2])) {
        if (strcmp(arguments[1], "abort") == 0) MPI_Abort(MPI_COMM_WORLD, atoi(arguments[3]));
        raise(SIGKILL);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
