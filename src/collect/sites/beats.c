#include "collect/sites/beats.h"

#include "event/recorder.h"

#include <math.h>

enum { LEAST_CALLS = 20 };

/* Calls are kept in proportion to the time before them, so this site is in the loop that takes longest. */
static const struct plog_seen_site *most_kept(const struct plog_survey *survey) {
    const struct plog_seen_site *found = NULL;
    PLOG_EACH (struct plog_seen_site, site, survey->sites)
        if (site->is_main && !site->key.is_other && site->kept_calls > (found ? found->kept_calls : LEAST_CALLS - 1))
            found = site;
    return found;
}

/* The calls between two kept ones are spread evenly over that time. */
void plog_count_beats(struct plog_profile *profile, const struct plog_survey *survey) {
    const struct plog_seen_site *site = most_kept(survey);
    double ticks = plog_profile_stat(profile, PLOG_TABLE_RUN, 0, METRIC_TIME).sum * survey->rate;
    if (!site || ticks <= 0)
        return;
    double start = (double)PLOG_LOAD(PLOG_LOAD(plog_recorder.main)->root.began);
    double first = -1, from = 0;
    uint32_t number = 0;
    float *beats = profile->course.beats;
    PLOG_EACH (struct plog_seen_call, call, survey->calls) {
        if (call->site != site)
            continue;
        double to = fmin(fmax(((double)call->kept.end - start) / ticks * PLOG_COURSE_BINS, from), PLOG_COURSE_BINS);
        if (first >= 0 && to == from)
            continue;
        for (int bin = (int)from; first >= 0 && bin < to; bin++)
            beats[bin] += (float)((call->kept.number - number) * (fmin(to, bin + 1) - fmax(from, bin)) / (to - from));
        first = first < 0 ? to : first;
        from = to;
        number = call->kept.number;
    }
    for (int bin = 0; bin < PLOG_COURSE_BINS; bin++)
        beats[bin] = bin >= first && bin + 1 <= from ? beats[bin] : 0;
}
