#include "profile/team.h"

#include <math.h>

struct plog_team plog_team_of(int thread, double time) {
    return (struct plog_team){
        .count = 1, .first = thread, .slowest = thread, .min = time, .max = time, .sum = time, .elapsed = time};
}

void plog_team_pool(struct plog_team *team, const struct plog_team *more) {
    if (team->count == 0)
        *team = *more;
    else if (more->count > 0) {
        if (more->max > team->max || (more->max == team->max && more->slowest < team->slowest)) {
            team->slowest = more->slowest;
            team->is_max_in_turn = more->is_max_in_turn;
        }
        team->first = more->first < team->first ? more->first : team->first;
        team->count += more->count;
        team->sum += more->sum;
        team->min = fmin(team->min, more->min);
        team->elapsed = team->max = fmax(team->max, more->max);
    }
}

void plog_team_finish(struct plog_team *team, int rank, double rate) {
    if (team->count < 2) {
        *team = (struct plog_team){0};
        return;
    }
    team->rank = rank;
    team->mean = fmax(team->min, fmin(team->sum / team->count, team->max)) / rate;
    team->min /= rate;
    team->max /= rate;
    team->elapsed /= rate;
}

void plog_team_merge(struct plog_team *team, const struct plog_team *later) {
    if (team->count == 0 || later->elapsed > team->elapsed)
        *team = *later;
}

const char *plog_team_part_name(int part) {
    static const char *const names[PLOG_TEAM_PARTS] = {"count", "min", "mean", "max"};
    return names[part];
}

const char *plog_team_part_label(int part) {
    static const char *const labels[PLOG_TEAM_PARTS] = {"Threads", "Thread min", "Thread mean", "Thread max"};
    return labels[part];
}

double plog_team_part(const struct plog_team *team, int part) {
    const double parts[PLOG_TEAM_PARTS] = {team->count, team->min, team->mean, team->max};
    return parts[part];
}
