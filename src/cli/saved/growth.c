#include "cli/saved/growth.h"

#include "profile/breakdown.h"

#include <math.h>

/* The team that the sampler saw goes before the one that the environment asked for. A rank whose snapshot is
 * missing still belongs to the job. */
struct plog_run_size plog_size_of(const struct plog_saved *saved) {
    const struct plog_profile *profile = &saved->profile;
    int ranks = saved->is_folder ? saved->snapshots.marks[0].ranks : profile->ranks;
    const double most_threads = 1e6;
    double threads = plog_profile_is_sampled(profile) ? plog_openmp_stat(profile, PLOG_OPENMP_THREADS).max
                                                      : profile->metadata[PLOG_METADATA_OPENMP_THREADS].number;
    return (struct plog_run_size){ranks, (int)fmin(fmax(threads, 1), most_threads),
                                  plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_ELEMENTS).sum * ranks /
                                      profile->ranks};
}

/* Ghost cells and rounding keep the counts from matching exactly. */
enum plog_scaling plog_scaling_between(struct plog_run_size base, struct plog_run_size other) {
    const double tolerance = 0.05;
    double growth = base.elements > 0 && other.elements > 0 ? other.elements / base.elements : 1;
    if (fabs(growth - 1) <= tolerance)
        return PLOG_STRONG;
    return fabs(growth * plog_cores_of(base) / plog_cores_of(other) - 1) <= tolerance ? PLOG_WEAK : PLOG_MIXED;
}

const char *plog_scaling_name(enum plog_scaling scaling) {
    return scaling == PLOG_STRONG ? "strong" : scaling == PLOG_WEAK ? "weak" : "mixed";
}

double plog_work_ratio(enum plog_scaling scaling, struct plog_run_size base, struct plog_run_size other) {
    if (scaling == PLOG_MIXED)
        return base.elements > 0 && other.elements > 0 ? other.elements / base.elements : 1;
    return scaling == PLOG_WEAK ? plog_cores_of(other) / plog_cores_of(base) : 1;
}
