#include "base/warnings.h"
#include "page/page.h"

/* Without the module, the run's results must still be saved. */
void plog_write_html(struct plog_out *out, const struct plog_view *view) {
    struct plog_problem problem = {"libplogperf_html.so is from another version of PLog"};
    const struct plog_page_module *module = plog_module_load("html", "its html module", &problem);
    if (module && module->profile_size == sizeof *view->profile) {
        module->write(out, view);
        return;
    }
    plog_warn(PLOG_ERR_WRITE_FAILED, "html", "was written as the summary instead: %s", problem.text);
    plog_write_summary(out, view);
}
