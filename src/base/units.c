#include "base/units.h"

#include "base/compiler.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* The smallest value that rounds to 1000 at four significant digits. */
static const double next_prefix = 999.95;
static const double largest_in_full = 1e8;

/* Cells are formatted by hand and in place, because printf and copying would take most of the time of a large
 * summary. These two functions return the end of the text. */

static char *put_text(char *end, const char *limit, const char *text) {
    while (*text && end + 1 < limit)
        *end++ = *text++;
    *end = '\0';
    return end;
}

static char *put_fixed(struct plog_cell *cell, double value, int decimals) {
    if (!(value < largest_in_full))
        return cell->text + snprintf(cell->text, sizeof cell->text, "%.3e", value);
    for (int decimal = 0; decimal < decimals; decimal++)
        value *= 10;
    uint64_t digits = value > 0 ? (uint64_t)value : 0;
    digits += value - (double)digits >= 0.5;
    int length = 1;
    for (uint64_t power = 10; digits >= power || length <= decimals; power *= 10)
        length++;
    char *end = cell->text + length + (decimals > 0);
    char *next = end;
    for (int written = 0; written < length; written++, digits /= 10) {
        if (written == decimals && written > 0)
            *--next = '.';
        *--next = (char)('0' + digits % 10);
    }
    *end = '\0';
    return end;
}

static int decimals_for_four_digits(double value) {
    return (value < next_prefix / 100) + (value < next_prefix / 10) + (value < next_prefix);
}

static void put_unit(struct plog_cell *cell, char *end, const char *prefix, const char *unit) {
    const char *limit = cell->text + sizeof cell->text;
    put_text(put_text(put_text(end, limit, *prefix || *unit ? " " : ""), limit, prefix), limit, unit);
}

static struct plog_cell fixed(double value, int decimals, const char *prefix, const char *unit) {
    struct plog_cell cell;
    put_unit(&cell, put_fixed(&cell, value, decimals), prefix, unit);
    return cell;
}

static struct plog_cell four_digits(double value, const char *prefix, const char *unit) {
    return fixed(value, decimals_for_four_digits(value), prefix, unit);
}

static struct plog_cell trim_zeros(struct plog_cell cell) {
    if (strchr(cell.text, '.') && !strchr(cell.text, 'e')) {
        size_t length = strlen(cell.text);
        while (cell.text[length - 1] == '0')
            length--;
        cell.text[length - (cell.text[length - 1] == '.')] = '\0';
    }
    return cell;
}

static struct plog_cell without_zeros(double value) {
    if (value >= 0 && value < largest_in_full && value == (double)(int)value)
        return fixed(value, 0, "", "");
    struct plog_cell cell = trim_zeros(four_digits(value, "", ""));
    if (value > 0 && value < 1)
        (void)snprintf(cell.text, sizeof cell.text, "%.4g", value);
    return cell;
}

struct plog_cell plog_cell_plain(double value, int digits) {
    enum { MAX_DIGITS = 24 };
    struct plog_cell cell;
    double magnitude = value == 0 ? 0 : floor(log10(fabs(value)));
    if (magnitude < MAX_DIGITS)
        (void)snprintf(cell.text, sizeof cell.text, "%.*f", (int)fmin(fmax(digits - 1 - magnitude, 0), MAX_DIGITS),
                       value);
    else
        (void)snprintf(cell.text, sizeof cell.text, "%g", fmin(value, DBL_MAX));
    return trim_zeros(cell);
}

static struct plog_cell with_unit(struct plog_cell cell, const char *prefix, const char *unit) {
    put_unit(&cell, strchr(cell.text, '\0'), prefix, unit);
    return cell;
}

struct plog_cell plog_cell_seconds(double seconds) {
    if (seconds == 0)
        return (struct plog_cell){"0 s"};
    if (seconds * 1e3 >= next_prefix)
        return four_digits(seconds, "", "s");
    if (seconds * 1e6 >= next_prefix)
        return four_digits(seconds * 1e3, "m", "s");
    if (seconds * 1e9 >= next_prefix)
        return four_digits(seconds * 1e6, "u", "s");
    return fixed(seconds * 1e9, 0, "n", "s");
}

struct plog_cell plog_cell_estimate(double seconds, bool is_rough) {
    struct plog_cell cell = plog_cell_seconds(seconds);
    if (is_rough) {
        memmove(cell.text + 1, cell.text, sizeof cell.text - 2);
        cell.text[0] = '~';
        cell.text[sizeof cell.text - 1] = '\0';
    }
    return cell;
}

struct plog_cell plog_cell_prefixed(double amount, const char *unit) {
    static const char *const prefixes[] = {"k", "M", "G", "T", "P", "E"};
    if (amount < next_prefix)
        return with_unit(without_zeros(amount), "", unit);
    double scaled = amount;
    for (int prefix = 0; prefix < PLOG_COUNT_OF(prefixes); prefix++) {
        scaled /= 1000;
        if (scaled < next_prefix)
            return four_digits(scaled, prefixes[prefix], unit);
    }
    return fixed(amount, 0, "", unit);
}

struct plog_cell plog_cell_duration(double seconds) {
    if (seconds < 1)
        return plog_cell_seconds(seconds > 0 ? seconds : 0);
    if (seconds < 600)
        return plog_cell_counted(round(seconds), "s");
    return seconds < 36000 ? plog_cell_counted(round(seconds / 60), "min")
                           : plog_cell_counted(round(seconds / 3600), "h");
}

struct plog_cell plog_cell_number(double number) {
    return number < largest_in_full ? without_zeros(number) : plog_cell_prefixed(number, "");
}

struct plog_cell plog_cell_counted(double number, const char *noun) {
    return with_unit(plog_cell_number(number), "", noun);
}

struct plog_cell plog_cell_memory(double bytes) {
    static const char *const prefixes[] = {"", "Ki", "Mi", "Gi", "Ti", "Pi"};
    int prefix = 0;
    for (; bytes >= 1024 && prefix + 1 < PLOG_COUNT_OF(prefixes); prefix++)
        bytes /= 1024;
    return with_unit(without_zeros(bytes), prefixes[prefix], "B");
}

struct plog_cell plog_cell_in_unit(double value, enum plog_unit unit) {
    if (unit == PLOG_UNIT_SECONDS)
        return plog_cell_seconds(value);
    return unit == PLOG_UNIT_BYTES ? plog_cell_prefixed(value, "B") : plog_cell_number(value);
}

struct plog_cell plog_cell_share(double part, double whole) {
    if (whole <= 0)
        return (struct plog_cell){""};
    struct plog_cell cell;
    put_text(put_fixed(&cell, 100 * (part / whole), 1), cell.text + sizeof cell.text, "%");
    return cell;
}

struct plog_cell plog_cell_ratio(double part, double whole) {
    return whole > 0 ? fixed(part / whole, 2, "", "") : (struct plog_cell){""};
}
