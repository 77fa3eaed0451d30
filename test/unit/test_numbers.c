/* Statistics over ranks, and numbers as people read them. */
#include "support.h"

#include "base/units.h"
#include "profile/stat.h"

#include <math.h>

/* Merges the ranks from `first` up to `end`, one at a time. */
static struct plog_stat merge_range(const double *values, int first, int end) {
    struct plog_stat stat = plog_stat_of(values[first], first);
    for (int rank = first + 1; rank < end; rank++)
        stat = plog_stat_merge(stat, rank - first, plog_stat_of(values[rank], rank), 1);
    return stat;
}

TEST(the_merge_is_associative_and_a_tie_goes_to_the_lowest_rank) {
    const double values[] = {4, 2, 9, 4, 2, 9, 5};
    for (int split = 1; split < 7; split++) {
        struct plog_stat stat =
            plog_stat_merge(merge_range(values, 0, split), split, merge_range(values, split, 7), 7 - split);
        assert_exactly(stat.mean, 5);
        assert_true(fabs(stat.sd - sqrt(52.0 / 7)) < 1e-14);
        assert_int_equal(stat.min_rank, 1);
        assert_int_equal(stat.max_rank, 2);
    }
}

TEST(a_small_spread_on_a_large_mean_does_not_cancel) {
    const double values[] = {1e12 + 3, 1e12 + 4, 1e12 + 5, 1e12 + 6};
    assert_true(fabs(merge_range(values, 0, 4).sd - sqrt(1.25)) < 1e-14);
}

TEST(equal_values_have_that_mean_and_no_spread) {
    const double values[] = {0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1};
    assert_exactly(merge_range(values, 0, 3).mean, 0.1);
    assert_exactly(merge_range(values, 0, 7).sd, 0);
}

#define assert_shown(cell, expected) assert_string_equal((cell).text, expected)

TEST(times_have_four_digits_and_change_unit_where_they_round_up) {
    assert_shown(plog_cell_seconds(0), "0 s");
    assert_shown(plog_cell_seconds(23e-9), "23 ns");
    assert_shown(plog_cell_seconds(1.5e-6), "1.500 us");
    assert_shown(plog_cell_seconds(0.0099996), "10.00 ms");
    assert_shown(plog_cell_seconds(0.99994), "999.9 ms");
    assert_shown(plog_cell_seconds(0.99996), "1.000 s");
    assert_shown(plog_cell_seconds(86400.4), "86400 s");
}

TEST(counts_are_whole_for_as_long_as_they_fit) {
    assert_shown(plog_cell_number(0), "0");
    assert_shown(plog_cell_number(100), "100");
    assert_shown(plog_cell_number(2.5), "2.5");
    assert_shown(plog_cell_number(1.0 / 4096), "0.0002441");
    assert_shown(plog_cell_number(99999999), "99999999");
    assert_shown(plog_cell_number(123456789), "123.5 M");
    assert_shown(plog_cell_number(1e300), "1.000e+300");
    assert_shown(plog_cell_prefixed(999, "B"), "999 B");
    assert_shown(plog_cell_prefixed(999999, "B"), "1.000 MB");
    assert_shown(plog_cell_memory(1536), "1.5 KiB");
    assert_shown(plog_cell_share(1, 2000), "0.1%");
    assert_shown(plog_cell_share(1, 0), "");
    assert_shown(plog_cell_ratio(21, 20), "1.05");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_merge_is_associative_and_a_tie_goes_to_the_lowest_rank),
        cmocka_unit_test(a_small_spread_on_a_large_mean_does_not_cancel),
        cmocka_unit_test(equal_values_have_that_mean_and_no_spread),
        cmocka_unit_test(times_have_four_digits_and_change_unit_where_they_round_up),
        cmocka_unit_test(counts_are_whole_for_as_long_as_they_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
