/* How the time of an event or an OpenMP region is spread over one rank's threads. */
#ifndef PLOG_PROFILE_TEAM_H
#define PLOG_PROFILE_TEAM_H

#include <stdbool.h>

struct plog_team {
    int count; /* 0 in a row that has no team. */
    int rank;
    int first, slowest;  /* Thread numbers. The initializing thread is 0, and the lowest wins a tie. */
    bool is_max_in_turn; /* The slowest stands for several threads, each of which started after the last had ended. */
    double min, mean, max;
    double sum;     /* Valid only until the team is finished. */
    double elapsed; /* The rank's time in the row, which is at least `max`. */
};

struct plog_team plog_team_of(int thread, double time);
/* Adds the threads of another team of the same rank. */
void plog_team_pool(struct plog_team *team, const struct plog_team *more);
/* Divides the times by `rate`, and empties a team of one. */
void plog_team_finish(struct plog_team *team, int rank, double rate);
/* Keeps the team of the slower rank. `later` is from a higher rank. */
void plog_team_merge(struct plog_team *team, const struct plog_team *later);

/* The parts of a team, as reports list them. The first is a count, and the rest are times. */
enum { PLOG_TEAM_PARTS = 4 };
const char *plog_team_part_name(int part);
const char *plog_team_part_label(int part);
double plog_team_part(const struct plog_team *team, int part);

#endif
