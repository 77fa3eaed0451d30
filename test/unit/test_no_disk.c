/* Fails each of the library's calls that write, in turn. A write that fails has written half. */
#include "../support/wrap.h"
#include "scratch.h"
#include "trace/timeline.h"
#include "workload.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/statvfs.h>

static fsblkcnt_t free_mebibytes = 1000, all_mebibytes = 1000000;
static bool disk_fills;

static int no_space(void) {
    errno = ENOSPC;
    return -1;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
WRAP(ssize_t, write, (int file, const void *bytes, size_t size),
     if (file == STDERR_FILENO || !fails()) return __real_write(file, bytes, size);
     (void)__real_write(file, bytes, size / 2); return no_space())
WRAP(int, linkat, (int from_folder, const char *from, int to_folder, const char *to, int flags),
     return fails() ? no_space() : __real_linkat(from_folder, from, to_folder, to, flags))
WRAP(ssize_t, pwrite, (int file, const void *bytes, size_t size, off_t place),
     if (!fails()) return __real_pwrite(file, bytes, size, place);
     (void)__real_pwrite(file, bytes, size / 2, place); return no_space())
WRAP(int, open, (const char *path, int flags, mode_t mode),
     return (flags & O_CREAT) && fails() ? no_space() : __real_open(path, flags, mode))
WRAP(int, fsync, (int file), (void)file; return fails() ? no_space() : 0)
WRAP(int, rename, (const char *from, const char *to), return fails() ? no_space() : __real_rename(from, to))
WRAP(int, fstatvfs, (int file, struct statvfs *disk), off_t used = disk_fills ? lseek(file, 0, SEEK_END) : 0;
     *disk = (struct statvfs){.f_frsize = 1 << 10,
                              .f_blocks = all_mebibytes << 10,
                              .f_bavail = (free_mebibytes << 10) - (fsblkcnt_t)used / 1024};
     return 0)
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static const struct {
    const char *path, *last_words;
} reports[] = {{"out.json", "\n}\n"},
               {"out.html", "</html>"},
               {"case.TU", "Total time"},
               {"kept/rank-0.json", "\n}\n"},
               {"log.csv", "Worker"}};

static void run(void) {
    note(PLogSetOption("snapshot", "kept"));
    use_everything("json:out.json,html:out.html,tu:case,csv:log.csv:append");
}

/* Gives how far the timeline goes, in seconds, or -1 if it says nothing. */
static double check_timeline(bool *is_whole) {
    struct plog_timeline timeline;
    bool opened = plog_timeline_open(&timeline, "trace", PLOG_EVERY_RANK);
    double seconds = opened ? (double)(timeline.ranks->last_ticks - 1) / 1e9 : -1;
    assert_true(!timeline.is_damaged && (!opened || timeline.ranks->state == PLOG_FILE_WHOLE));
    *is_whole = opened && timeline.ranks->is_finished;
    plog_timeline_close(&timeline);
    return seconds;
}

/* Returns whether all are new. */
static bool check_reports(void) {
    bool all_new = true;
    glob_t drafts;
    for (int at = 0; at < PLOG_COUNT_OF(reports); at++) {
        const char *text = text_of(reports[at].path);
        all_new &= strcmp(text, "old\n") != 0;
        assert_true(strcmp(text, "old\n") == 0 || strstr(text, reports[at].last_words));
    }
    assert_memory_equal(text_of("log.csv"), "old\n", strlen("old\n"));
    assert_int_equal(glob("{.,kept,trace}/.plog*", GLOB_BRACE, NULL, &drafts), GLOB_NOMATCH);
    globfree(&drafts);
    return all_new;
}

static void fail_each_write(void) {
    int outcome = FAILURE_REPORTED;
    long call = 0;
    assert_int_equal(try_with_failure(INT32_MAX, run), FAILURE_NOT_REACHED);
    while (outcome != FAILURE_NOT_REACHED) {
        bool is_whole;
        for (int at = 0; at < PLOG_COUNT_OF(reports); at++)
            write_text(reports[at].path, "old\n");
        outcome = try_with_failure(++call, run);
        check_timeline(&is_whole);
        bool all_new = check_reports() && is_whole;
        assert_true(all_new || outcome != FAILURE_NOT_REACHED);
        if (!all_new && !strstr(text_of("stderr.txt"), "PLog warning"))
            fail_msg("failing call %ld lost a file silently", call);
    }
    assert_true(call > 30);
}

TEST(one_failed_write_loses_no_old_file_and_is_never_silent) {
    fail_each_write();
}

TEST(nor_does_a_disk_that_stays_full) {
    fault.for_good = true;
    fail_each_write();
}

TEST(a_timeline_that_cannot_begin_leaves_the_old_one) {
    bool is_whole;
    fault.for_good = true;
    assert_int_equal(try_with_failure(INT32_MAX, run), FAILURE_NOT_REACHED);
    assert_int_equal(try_with_failure(1, run), FAILURE_REPORTED);
    assert_exactly(check_timeline(&is_whole), 7);
}

static void record_20_megabytes(void) {
    PLogEvent event = event_named("Event");
    note(PLogSetOption("timeline", "trace"));
    start_scripted_run();
    for (int call = 0; call < 20000000 / 24; call++)
        note(PLogEventBegin(event) | PLogEventEnd(event));
    note(PLogFinalize());
}

TEST(a_timeline_leaves_the_program_the_last_of_the_disk) {
    bool is_whole;
    for (free_mebibytes = 256 + 8; free_mebibytes >= 256 + 7; free_mebibytes--) {
        try_with_failure(INT32_MAX, record_20_megabytes);
        check_timeline(&is_whole);
        assert_int_equal(is_whole, free_mebibytes == 256 + 8);
        assert_int_equal(strstr(text_of("stderr.txt"), "full, or nearly") == NULL, is_whole);
    }
}

TEST(on_a_small_disk_it_stops_within_a_block_of_the_last_two_percent) {
    struct stat status;
    disk_fills = true;
    all_mebibytes = 100;
    free_mebibytes = 5;
    try_with_failure(INT32_MAX, record_20_megabytes);
    assert_int_equal(stat("trace/rank-0.timeline", &status), 0);
    assert_true(status.st_size >= 2 << 20 && status.st_size <= 3 << 20);
    disk_fills = false;
}

static void reuse_every_descriptor(void) {
    note(PLogSetOption("timeline", "trace"));
    start_scripted_run();
    int own = open("own.txt", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    for (int descriptor = STDERR_FILENO + 1; descriptor < own; descriptor++)
        dup2(own, descriptor);
    note(PLogFinalize());
    for (int descriptor = STDERR_FILENO + 1; descriptor <= own; descriptor++)
        if (close(descriptor) != 0)
            abort();
}

TEST(a_timeline_never_touches_a_file_that_has_taken_its_descriptor) {
    try_with_failure(INT32_MAX, reuse_every_descriptor);
    assert_string_equal(text_of("own.txt"), "");
    assert_non_null(strstr(text_of("stderr.txt"), "the timeline"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_failed_write_loses_no_old_file_and_is_never_silent),
        cmocka_unit_test(nor_does_a_disk_that_stays_full),
        cmocka_unit_test(a_timeline_that_cannot_begin_leaves_the_old_one),
        cmocka_unit_test(a_timeline_leaves_the_program_the_last_of_the_disk),
        cmocka_unit_test(on_a_small_disk_it_stops_within_a_block_of_the_last_two_percent),
        cmocka_unit_test(a_timeline_never_touches_a_file_that_has_taken_its_descriptor),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
