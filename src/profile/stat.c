#include "profile/stat.h"

#include <float.h>
#include <math.h>

static double smaller(double first, double second) {
    return first < second ? first : second;
}

static double larger(double first, double second) {
    return first > second ? first : second;
}

const char *plog_stat_part_name(int part) {
    static const char *const names[PLOG_STAT_PARTS] = {"min", "max", "mean", "sd", "sum", "min_rank", "max_rank"};
    return names[part];
}

double plog_stat_part(const struct plog_stat *stat, int part) {
    const double parts[PLOG_STAT_PARTS] = {stat->min, stat->max,      stat->mean,    stat->sd,
                                           stat->sum, stat->min_rank, stat->max_rank};
    return parts[part];
}

double plog_stat_shown(const struct plog_stat *stat, enum plog_merge_rule merge) {
    if (merge == PLOG_MERGE_SUM)
        return stat->sum;
    return merge == PLOG_MERGE_MAX ? stat->max : stat->mean;
}

/* This works from means and deviations, because a sum of squares would suffer cancellation. The terms are scaled so
 * that their squares cannot overflow. */
static double merged_sd(const struct plog_stat *first, double first_weight, const struct plog_stat *second,
                        double second_weight) {
    double gap = fabs(second->mean - first->mean);
    double scale = larger(gap, larger(first->sd, second->sd));
    if (scale == 0)
        return 0;
    double first_sd = first->sd / scale;
    double second_sd = second->sd / scale;
    gap /= scale;
    return scale * sqrt(first_weight * first_sd * first_sd + second_weight * second_sd * second_sd +
                        first_weight * second_weight * gap * gap);
}

struct plog_stat plog_stat_merge(struct plog_stat first, int first_ranks, struct plog_stat second, int second_ranks) {
    double ranks = (double)first_ranks + second_ranks;
    struct plog_stat merged = first;
    if (second.min < first.min || (second.min == first.min && second.min_rank < first.min_rank)) {
        merged.min = second.min;
        merged.min_rank = second.min_rank;
    }
    if (second.max > first.max || (second.max == first.max && second.max_rank < first.max_rank)) {
        merged.max = second.max;
        merged.max_rank = second.max_rank;
    }
    merged.sum = smaller(first.sum + second.sum, DBL_MAX);
    /* The clamp keeps rounding from moving the mean of equal values away from that value. */
    merged.mean = larger(merged.min, smaller(merged.sum / ranks, merged.max));
    merged.sd = merged_sd(&first, first_ranks / ranks, &second, second_ranks / ranks);
    return merged;
}

const char *plog_step_part_name(int part) {
    static const char *const names[PLOG_STEP_PARTS] = {"mean", "min", "max", "sd", "max_step", "max_rank"};
    return names[part];
}

double plog_step_part(const struct plog_step_stat *stat, int part) {
    const double parts[PLOG_STEP_PARTS] = {stat->mean, stat->min, stat->max, stat->sd, stat->max_step, stat->max_rank};
    return parts[part];
}

struct plog_step_stat plog_step_stat_merge(struct plog_step_stat first, struct plog_stepping first_over,
                                           struct plog_step_stat second, struct plog_stepping second_over) {
    if (first_over.ranks == 0 || second_over.ranks == 0)
        return first_over.ranks ? first : second;
    struct plog_step_stat merged = second.max > first.max ? second : first;
    double mean =
        (first.mean * first_over.steps + second.mean * second_over.steps) / (first_over.steps + second_over.steps);
    merged.min = smaller(first.min, second.min);
    merged.mean = larger(merged.min, smaller(mean, merged.max));
    merged.sd = sqrt((first.sd * first.sd * first_over.ranks + second.sd * second.sd * second_over.ranks) /
                     (first_over.ranks + second_over.ranks));
    return merged;
}
