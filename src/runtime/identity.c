#include "runtime/identity.h"

#include "base/clock.h"
#include "base/launcher.h"
#include "comm/comm.h"
#include "device/machine.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

/* Quoted as a shell would need it, so that the line can be run again. */
static void add_argument(struct plog_buffer *command, const char *argument) {
    bool quoted = !*argument || strpbrk(argument, " \t\n'\"\\$`*?[]{}()<>|&;#!");
    plog_buffer_format(command, "%s%s", command->size ? " " : "", quoted ? "'" : "");
    for (; *argument; argument++)
        plog_buffer_add(command, *argument == '\'' ? "'\\''" : argument, *argument == '\'' ? 4 : 1);
    plog_buffer_add_text(command, quoted ? "'" : "");
}

static void add_arguments_of_process(struct plog_buffer *command) {
    FILE *file = fopen("/proc/self/cmdline", "re");
    if (!file)
        return;
    struct plog_buffer words = {0};
    char block[512];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        plog_buffer_add(&words, block, size);
    (void)fclose(file);
    for (const char *word = NULL; (word = plog_buffer_next_word(&words, word));)
        add_argument(command, word);
    plog_buffer_free(&words);
}

static void capture_start(struct plog_identity *identity) {
    time_t now = time(NULL);
    struct tm local = {0};
    localtime_r(&now, &local);
    long minutes_east = local.tm_gmtoff / 60;
    long minutes = minutes_east < 0 ? -minutes_east : minutes_east;
    size_t length = strftime(identity->date, sizeof identity->date, "%Y-%m-%dT%H:%M:%S", &local);
    (void)snprintf(identity->date + length, sizeof identity->date - length, "%c%02ld:%02ld",
                   minutes_east < 0 ? '-' : '+', minutes / 60, minutes % 60);
    (void)strftime(identity->labels.start, sizeof identity->labels.start, "%Y%m%d-%H%M%S", &local);
}

void plog_identity_capture(struct plog_identity *identity, int argc, char *const *argv) {
    *identity = (struct plog_identity){.process = getpid(), .thread = plog_machine_thread_id()};
    bool has_arguments = argv && argc > 0 && argv[0];
    for (int at = 0; has_arguments && at < argc && argv[at]; at++)
        add_argument(&identity->command, argv[at]);
    if (!has_arguments)
        add_arguments_of_process(&identity->command);

    struct plog_run_labels *labels = &identity->labels;
    const char *program = has_arguments ? argv[0] : program_invocation_name;
    const char *slash = strrchr(program, '/');
    program = slash ? slash + 1 : program;
    (void)snprintf(labels->program, sizeof labels->program, "%s", *program ? program : "program");
    const char *job = plog_batch_job();
    if (job)
        (void)snprintf(labels->job, sizeof labels->job, "%s", job);
    else
        (void)snprintf(labels->job, sizeof labels->job, "%ld", (long)identity->process);
    capture_start(identity);
    (void)snprintf(labels->unique, sizeof labels->unique, "%.6f-%ld", plog_clock_date(), (long)identity->process);
}

void plog_identity_describe_rank(const struct plog_identity *identity, struct plog_profile *profile) {
    struct plog_system system = plog_machine_system();
    struct plog_buffer binding = {0};
    struct plog_cpus cpus = plog_machine_affinity(identity->thread);
    plog_cpus_add_list(&cpus, &binding);
    plog_profile_set_text(profile, PLOG_METADATA_HOST, system.host);
    plog_profile_set_text(profile, PLOG_METADATA_OS, system.os);
    plog_profile_set_text(profile, PLOG_METADATA_OS_BUILD, system.os_build);
    plog_profile_set_text(profile, PLOG_METADATA_BINDING, plog_buffer_text(&binding));
    plog_buffer_free(&binding);
}

static void set_if_known(struct plog_profile *profile, enum plog_metadata field, double number) {
    if (number > 0)
        plog_profile_set_number(profile, field, number);
}

void plog_identity_describe_run(const struct plog_identity *identity, struct plog_profile *profile, bool exiting) {
    plog_profile_set_text(profile, PLOG_METADATA_PROGRAM, identity->labels.program);
    plog_profile_set_text(profile, PLOG_METADATA_DATE, identity->date);
    plog_profile_set_text(profile, PLOG_METADATA_COMMAND, plog_buffer_text(&identity->command));
    plog_profile_set_text(profile, PLOG_METADATA_JOB, plog_batch_job());
    plog_profile_set_text(profile, PLOG_METADATA_CLOCK, plog_clock_name());
    plog_profile_set_text(profile, PLOG_METADATA_VERSION, PLogVersion());
    if (plog_comm_mpi_state() != PLOG_MPI_UNUSED)
        plog_profile_set_text(profile, PLOG_METADATA_MPI, plog_comm_mpi_library());
    set_if_known(profile, PLOG_METADATA_FIRST_WORLD_RANK, identity->labels.first_world_rank);
    set_if_known(profile, PLOG_METADATA_OPENMP_THREADS, plog_machine_openmp_threads(!exiting));
}

void plog_identity_describe_machine(struct plog_profile *profile) {
    const struct plog_topology *topology = plog_machine_topology();
    plog_profile_set_text(profile, PLOG_METADATA_CPU, topology->cpu);
    set_if_known(profile, PLOG_METADATA_PACKAGES, topology->packages);
    set_if_known(profile, PLOG_METADATA_CORES, topology->cores);
    set_if_known(profile, PLOG_METADATA_THREADS, topology->threads);
    set_if_known(profile, PLOG_METADATA_NUMA_NODES, topology->numa_nodes);
    set_if_known(profile, PLOG_METADATA_L1_BYTES, (double)topology->cache_bytes[0]);
    set_if_known(profile, PLOG_METADATA_L2_BYTES, (double)topology->cache_bytes[1]);
    set_if_known(profile, PLOG_METADATA_L3_BYTES, (double)topology->cache_bytes[2]);
    set_if_known(profile, PLOG_METADATA_MEMORY_BYTES, (double)topology->memory_bytes);
}

void plog_identity_free(struct plog_identity *identity) {
    plog_buffer_free(&identity->command);
}
