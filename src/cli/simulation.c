#include "cli/simulation.h"

#include "base/text.h"
#include "cli/platform.h"
#include "trace/export.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define LOG_FILE "smpirun.log"
#define END_OF_RUN " INFO Simulation time "

/* Unless the platform has its own, the network model is the simple one: a message takes the latency, plus its size
 * divided by a fair share of the bandwidth. */
static void become_simulator(const struct plog_simulation *simulation, const struct plog_platform *platform,
                             int ranks) {
    char count[16], model[64], eager[64], detached[64];
    (void)snprintf(count, sizeof count, "%d", ranks);
    (void)snprintf(eager, sizeof eager, "--cfg=smpi/async-small-thresh:%d", (int)simulation->eager_limit);
    (void)snprintf(detached, sizeof detached, "--cfg=smpi/send-is-detached-thresh:%d", (int)simulation->eager_limit);
    /* smpirun would give a model of its own in place of the platform's. */
    (void)snprintf(model, sizeof model, "--cfg=network/model:%s", platform->network_model);
    const char *words[32] = {PLOG_SIMULATOR,
                             "-no-privatize",
                             "-np",
                             count,
                             "-replay",
                             PLOG_SIMGRID_LIST,
                             "-platform",
                             platform->path,
                             "--log=xbt_cfg.thres:warning",
                             "--log=root.fmt:%.9r%e%p%e%m%n"};
    const char **next = words;
    while (*next)
        next++;
    if (*platform->network_model)
        *next++ = model;
    if (!platform->sets_network) {
        *next++ = "--cfg=network/model:CM02";
        *next++ = "--cfg=network/crosstraffic:0";
        *next++ = "--cfg=network/TCP-gamma:0";
    }
    if (!platform->sets_allreduce)
        *next++ = "--cfg=smpi/allreduce:rdb";
    if (simulation->has_eager_limit || !platform->sets_eager_limit) {
        *next++ = eager;
        *next++ = detached;
    }
    if (!simulation->platform || simulation->hosts) {
        *next++ = "-hostfile";
        *next = PLOG_HOSTS_FILE;
    }
    struct rlimit files;
    /* SimGrid keeps every rank's file open. */
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    /* SimGrid aborts on a bad platform, which must not leave a core file. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* smpirun splits this at spaces too. */
    setenv("TMPDIR", ".", true);
    int log = chdir(simulation->folder) == 0 ? open(LOG_FILE, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) : -1;
    if (log >= 0 && dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0)
        execvp(PLOG_SIMULATOR, (char *const *)words);
    perror(PLOG_SIMULATOR);
    _exit(1);
}

struct outcome {
    bool has_ended, has_deadlock;
    double seconds;
    long places;                          /* How many the hosts have, if that is fewer than the ranks. */
    struct plog_buffer cause, other_line; /* SimGrid's first error, and the first line that is not of its log. */
};

static const char *after(const char *text, const char *words) {
    const char *found = strstr(text, words);
    return found ? found + strlen(words) : NULL;
}

static void read_line(char *line, struct outcome *outcome) {
    char *text;
    double seconds = strtod(plog_text_trim(line), &text);
    const char *error = after(text, " CRITICAL ") ? after(text, " CRITICAL ") : after(text, " ERROR ");
    const char *thrown = error && after(error, "Uncaught exception ") ? after(error, ": ") : NULL;
    const char *places = after(text, " ranks, but there is only ");
    if (after(text, END_OF_RUN)) {
        outcome->has_ended = true;
        outcome->seconds = seconds;
    }
    outcome->has_deadlock |= strcasestr(text, "deadlock") != NULL;
    if (places)
        outcome->places = strtol(places, NULL, 10);
    if (error && outcome->cause.size == 0)
        plog_buffer_add_text(&outcome->cause, thrown ? thrown : error);
    if (!after(text, " INFO ") && outcome->other_line.size == 0)
        plog_buffer_add_text(&outcome->other_line, text);
}

/* smpirun exits with 0 after a deadlock, so only its log shows the outcome. */
static struct outcome read_log(const char *folder) {
    struct outcome outcome = {0};
    struct plog_buffer path = {0};
    char line[1024];
    plog_buffer_format(&path, "%s/" LOG_FILE, folder);
    FILE *log = fopen(plog_buffer_text(&path), "re");
    while (log && fgets(line, sizeof line, log))
        read_line(line, &outcome);
    if (log)
        (void)fclose(log);
    plog_buffer_free(&path);
    return outcome;
}

bool plog_simulate(struct plog_timeline *timeline, const struct plog_simulation *simulation, double *seconds) {
    int status = 0;
    struct plog_platform platform;
    if (!plog_platform_prepare(timeline, simulation, &platform))
        return false;
    (void)fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        become_simulator(simulation, &platform, timeline->rank_count);
    if (child < 0 || waitpid(child, &status, 0) < 0)
        return plog_timeline_fail(timeline, "cannot run " PLOG_SIMULATOR ": %s", strerror(errno));
    struct outcome outcome = read_log(simulation->folder);
    *seconds = outcome.seconds;
    if (outcome.has_deadlock && !outcome.has_ended)
        plog_timeline_fail(
            timeline,
            "the simulation ends in a deadlock: ranks wait for messages that never come. There, a send of %d bytes or "
            "more waits for its receive. With --keep DIR, DIR/" LOG_FILE " says who waits",
            (int)simulation->eager_limit);
    else if (!outcome.has_ended || status != 0)
        plog_timeline_fail(timeline, "%s (" PLOG_SIMULATOR " failed; --keep DIR keeps its whole log)",
                           plog_buffer_text(outcome.cause.size > 0 ? &outcome.cause : &outcome.other_line));
    else if (outcome.places > 0)
        plog_timeline_notice(timeline, "%s has places for %ld of the %d ranks, so ranks share hosts",
                             simulation->hosts ? simulation->hosts : simulation->platform, outcome.places,
                             timeline->rank_count);
    plog_buffer_free(&outcome.cause);
    plog_buffer_free(&outcome.other_line);
    return !plog_timeline_has_failed(timeline);
}
