/* A viewer is a function of a profile, so one made by hand stands in for a run on a GPU. */
#include "support.h"

#include "view/formats.h"

#include <stdlib.h>
#include <string.h>

TEST(cuda_12_9_is_not_shown_as_12_90) {
    static struct plog_out out;
    static char *text;
    static size_t size;
    struct plog_profile profile;
    plog_profile_init(&profile, 0);
    plog_profile_set_text(&profile, PLOG_FACT_GPU, "A GPU");
    plog_profile_set_number(&profile, PLOG_FACT_CUDA_RUNTIME, 12090);
    plog_profile_set_number(&profile, PLOG_FACT_CUDA_DRIVER, 13000);
    out.stream = open_memstream(&text, &size);
    plog_write_tu(&out, &(struct plog_view){.profile = &profile});
    assert_int_equal(plog_out_flush(&out), 0);
    assert_int_equal(fclose(out.stream), 0);
    assert_non_null(strstr(text, "\nGPU model: A GPU\nCUDA runtime version: 12.9\nCUDA drivers version: 13.0\n"));
    free(text);
    plog_profile_free(&profile);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(cuda_12_9_is_not_shown_as_12_90)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
