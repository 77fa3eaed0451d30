#include "calls.h"

#include <stdio.h>
#include <string.h>

int rank, ranks, left, right;
int out[ROOM], in[ROOM];
static FILE *answer;

void note_number(long long number) {
    (void)fprintf(answer, "%lld\n", number);
}

void note_code(int result) {
    int error_class = 0;
    MPI_Error_class(result, &error_class);
    (void)fprintf(answer, error_class ? "error %d\n" : "ok\n", error_class);
}

void note_data(void) {
    long long sum = 0;
    for (int at = 0; at < ROOM; at++)
        sum += (at + 1LL) * in[at];
    note_number(sum);
    memset(in, 0, sizeof in);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*call)(void);
    } families[] = {{"sends", call_sends},
                    {"completions", call_completions},
                    {"edges", call_edges},
                    {"errors", call_errors},
                    {"new_requests", call_new_requests},
                    {"huge", call_huge},
                    {"threads", call_threads},
                    {"collectives", call_collectives},
                    {"in_place", call_in_place},
                    {"intercommunicators", call_intercommunicators},
                    {"neighbours", call_neighbours},
                    {"one_sided", call_one_sided},
                    {"files", call_files},
                    {"callbacks", call_callbacks}};
    const char *family = argc > 1 ? argv[1] : "";
    int provided = 0;
    if (strcmp(family, "threads") == 0)
        MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    else
        MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    left = (rank + ranks - 1) % ranks;
    right = (rank + 1) % ranks;
    for (int at = 0; at < ROOM; at++)
        out[at] = 1000 * (rank + 1) + at;

    char path[32];
    (void)snprintf(path, sizeof path, "answer.%d", rank);
    answer = fopen(path, "w");
    note_number(provided);
    for (size_t at = 0; at < sizeof families / sizeof *families; at++)
        if (strcmp(family, families[at].name) == 0)
            families[at].call();
    (void)fclose(answer);
    return MPI_Finalize();
}
