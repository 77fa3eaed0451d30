/* One figure over a set of ranks. */
#ifndef PLOG_PROFILE_STAT_H
#define PLOG_PROFILE_STAT_H

struct plog_stat {
    double min, max, mean;
    double sd; /* Of the population. */
    double sum;
    int min_rank, max_rank; /* The lowest on a tie. */
};

/* The parts of a statistic, as the data formats list them. */
enum { PLOG_STAT_PARTS = 7 };
const char *plog_stat_part_name(int part);
double plog_stat_part(const struct plog_stat *stat, int part);

/* Every rank from `first_rank` on has this value. For more than one rank, only 0 makes sense. */
struct plog_stat plog_stat_of(double value, int first_rank);
struct plog_stat plog_stat_merge(struct plog_stat first, int first_ranks, struct plog_stat second, int second_ranks);

#endif
