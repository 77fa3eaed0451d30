/* The network's own figures, which plogperf predict takes. */
#ifndef PLOG_CLI_REPLAY_PROBE_H
#define PLOG_CLI_REPLAY_PROBE_H

struct plog_network {
    double latency, bandwidth; /* 0 if they were not measured. */
    int eager_limit;           /* The least size whose send waits for its receive, up to 1 MiB. */
};

/* Collective over the world: ping-pongs between the first rank and the last. The first gets the result. */
struct plog_network plog_probe_network(void);

#endif
