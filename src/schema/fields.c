#include "schema/fields.h"

static const struct plog_metric_info columns[] = {{"value", PLOG_UNIT_NUMBER, "Value", .merge = PLOG_MERGE_MAX}, {0}};
const struct plog_table_info plog_fields_table = {"fields", "Degrees of freedom and errors", PLOG_OWNED_BY(EVENTS),
                                                  .columns = columns};

const char *plog_field_value_name(int value) {
    static const char names[PLOG_FIELD_VALUES][sizeof "error0"] = {
        "dof0",   "dof1",   "dof2",   "dof3",   "dof4",   "dof5",   "dof6",   "dof7",
        "error0", "error1", "error2", "error3", "error4", "error5", "error6", "error7"};
    return names[value];
}
