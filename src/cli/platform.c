#include "cli/platform.h"

#include "base/out.h"
#include "base/text.h"

#include <errno.h>
#include <regex.h>
#include <stdlib.h>

static void open_in(struct plog_out *out, const struct plog_simulation *simulation, const char *name) {
    struct plog_buffer path = {0};
    plog_buffer_format(&path, "%s/%s", simulation->folder, name);
    plog_out_open(out, plog_buffer_text(&path));
    plog_buffer_free(&path);
}

/* A message crosses the sender's link and the receiver's, so each has half the latency. */
static int write_platform(const struct plog_simulation *simulation, int ranks) {
    struct plog_out out;
    open_in(&out, simulation, PLOG_PLATFORM_FILE);
    plog_out_text(&out, "<?xml version='1.0'?>\n<!DOCTYPE platform SYSTEM "
                        "\"https://simgrid.org/simgrid.dtd\">\n<platform version=\"4.1\">\n");
    plog_out_format(&out, "  <cluster id=\"ranks\" prefix=\"rank-\" suffix=\"\" radical=\"0-%d\" speed=\"%.15gf\"\n",
                    ranks - 1, simulation->flops_per_second);
    plog_out_format(&out,
                    "           lat=\"%.15gs\" bw=\"%.15gBps\" sharing_policy=\"SPLITDUPLEX\" loopback_lat=\"0s\" "
                    "loopback_bw=\"%.15gBps\"/>\n",
                    simulation->latency / 2, simulation->bandwidth, simulation->bandwidth);
    plog_out_text(&out, "</platform>\n");
    int error = plog_out_close(&out);
    open_in(&out, simulation, PLOG_HOSTS_FILE);
    for (int rank = 0; rank < ranks; rank++)
        plog_out_format(&out, "rank-%d\n", rank);
    int hosts_error = plog_out_close(&out);
    return error ? error : hosts_error;
}

/* A line is HOST, HOST:RANKS as in MPICH, or HOST slots=RANKS as in Open MPI. Returns the ranks, or 0 if the line is
 * none of these, and cuts the line down to the name. */
static long take_host(char *line) {
    char *rest = line + strcspn(line, ": \t");
    const char *slots = *rest == ':' ? rest + 1 : strstr(rest, "slots=");
    char *end = rest;
    long ranks = slots ? strtol(*rest == ':' ? slots : slots + strlen("slots="), &end, 10) : !*rest;
    bool is_whole = rest > line && strchr(" \t", *end);
    if (is_whole && ranks > 0)
        *rest = '\0';
    return is_whole && ranks > 0 ? ranks : 0;
}

/* smpirun splits a file name at spaces, and takes blanks and comments in a host file for parts of host names. It is
 * therefore given a copy with one plain line for each rank. */
static bool copy_hosts(struct plog_timeline *timeline, const struct plog_simulation *simulation) {
    struct plog_out out;
    char line[1024];
    int count = 0;
    FILE *file = fopen(simulation->hosts, "re");
    if (!file)
        return plog_timeline_fail(timeline, "cannot read %s: %s", simulation->hosts, strerror(errno));
    open_in(&out, simulation, PLOG_HOSTS_FILE);
    for (int number = 1; !plog_timeline_has_failed(timeline) && fgets(line, sizeof line, file); number++) {
        line[strcspn(line, "#")] = '\0';
        bool is_utf16 = plog_text_is_utf16(line);
        char *host = plog_text_trim(line + plog_text_mark_size(line));
        long ranks = *host ? take_host(host) : 0;
        if (is_utf16)
            plog_timeline_fail(timeline, "%s is UTF-16; save it as UTF-8", simulation->hosts);
        else if (*host && !ranks)
            plog_timeline_fail(timeline, "line %d of %s is not HOST, HOST:RANKS or HOST slots=RANKS", number,
                               simulation->hosts);
        for (; ranks > 0 && count < timeline->rank_count; ranks--, count++)
            plog_out_format(&out, "%s\n", host);
    }
    (void)fclose(file);
    if (plog_out_close(&out))
        plog_timeline_fail(timeline, "cannot write in %s: %s", simulation->folder, strerror(out.error));
    if (count == 0)
        plog_timeline_fail(timeline, "%s names no host", simulation->hosts);
    return !plog_timeline_has_failed(timeline);
}

/* Copies the pattern's first group, if `value` is not null. */
static bool find(const char *text, const char *pattern, char *value, size_t size) {
    regex_t compiled;
    regmatch_t groups[2];
    if (regcomp(&compiled, pattern, REG_EXTENDED) != 0)
        return false;
    bool found = regexec(&compiled, text, 2, groups, 0) == 0;
    if (found && value)
        (void)snprintf(value, size, "%.*s", (int)(groups[1].rm_eo - groups[1].rm_so), text + groups[1].rm_so);
    regfree(&compiled);
    return found;
}

#define IS "[[:space:]]*=[[:space:]]*[\"']"
#define SETTING(names) "(<prop[^>]*id" IS names "[^>]*)"

static void read_settings(char *text, struct plog_platform *platform) {
    char model[256];
    for (char *from, *to; (from = strstr(text, "<!--")) && (to = strstr(from, "-->"));)
        memset(from, ' ', (size_t)(to - from));
    platform->sets_network = find(text, SETTING("(network/|smpi/(bw|lat)-factor|smpi/IB-)"), NULL, 0);
    platform->sets_allreduce = find(text, SETTING("smpi/(allreduce|coll-selector)"), NULL, 0);
    platform->sets_eager_limit = find(text, SETTING("smpi/(async-small|send-is-detached)-thresh"), NULL, 0);
    if (find(text, SETTING("network/model"), model, sizeof model))
        find(model, "value" IS "([^\"']*)", platform->network_model, sizeof platform->network_model);
}

/* SimGrid rejects a byte-order mark, so such a file is copied without it. */
static int read_platform(const struct plog_simulation *simulation, struct plog_platform *platform) {
    char *text = NULL;
    size_t capacity = 0;
    FILE *file = fopen(simulation->platform, "re");
    int error = file && getdelim(&text, &capacity, '\0', file) > 0 ? 0 : file && feof(file) ? ENODATA : errno;
    if (!error && text && plog_text_mark_size(text) > 0) {
        struct plog_out out;
        open_in(&out, simulation, PLOG_PLATFORM_FILE);
        plog_out_text(&out, text + plog_text_mark_size(text));
        error = plog_out_close(&out);
    } else {
        platform->path = simulation->platform;
    }
    if (!error && text)
        read_settings(text, platform);
    if (file)
        (void)fclose(file);
    free(text);
    return error;
}

bool plog_platform_prepare(struct plog_timeline *timeline, const struct plog_simulation *simulation,
                           struct plog_platform *platform) {
    *platform = (struct plog_platform){.path = PLOG_PLATFORM_FILE};
    int error =
        simulation->platform ? read_platform(simulation, platform) : write_platform(simulation, timeline->rank_count);
    if (error && simulation->platform)
        return plog_timeline_fail(timeline, "cannot read %s: %s", simulation->platform, strerror(error));
    if (error)
        return plog_timeline_fail(timeline, "cannot write a platform in %s: %s", simulation->folder, strerror(error));
    return !simulation->hosts || copy_hosts(timeline, simulation);
}
