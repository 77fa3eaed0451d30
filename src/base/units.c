#include "base/units.h"

#include "base/compiler.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* The least that rounds up to 1000 at four digits. */
static const double next_prefix = 999.95;
static const double largest_in_full = 1e8;

/* Gives the new length. */
static size_t append(struct plog_cell *cell, size_t length, const char *text) {
    for (; *text && length + 1 < sizeof cell->text; text++)
        cell->text[length++] = *text;
    cell->text[length] = '\0';
    return length;
}

/* By hand, because printf would take most of the time of a large summary. */
static struct plog_cell fixed(double value, int decimals) {
    struct plog_cell cell = {""};
    if (!(value < largest_in_full)) {
        (void)snprintf(cell.text, sizeof cell.text, "%.3e", value);
        return cell;
    }
    for (int decimal = 0; decimal < decimals; decimal++)
        value *= 10;
    long long digits = llround(value);
    int length = 1;
    for (long long rest = digits / 10; rest > 0 || length <= decimals; rest /= 10)
        length++;
    char *next = cell.text + length + (decimals > 0);
    for (int written = 0; written < length; written++, digits /= 10) {
        if (written == decimals && written > 0)
            *--next = '.';
        *--next = (char)('0' + digits % 10);
    }
    return cell;
}

static struct plog_cell four_digits(double value) {
    int decimals = 3;
    for (; decimals > 0 && value >= next_prefix / (decimals == 3 ? 100 : decimals == 2 ? 10 : 1); decimals--)
        continue;
    return fixed(value, decimals);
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
    if (value < largest_in_full && value == floor(value))
        return fixed(value, 0);
    struct plog_cell cell = trim_zeros(four_digits(value));
    if (value > 0 && value < 1)
        (void)snprintf(cell.text, sizeof cell.text, "%.4g", value);
    return cell;
}

struct plog_cell plog_cell_plain(double value, int digits) {
    enum { MOST_DIGITS = 24 };
    struct plog_cell cell;
    double magnitude = value == 0 ? 0 : floor(log10(fabs(value)));
    if (magnitude < MOST_DIGITS)
        (void)snprintf(cell.text, sizeof cell.text, "%.*f", (int)fmin(fmax(digits - 1 - magnitude, 0), MOST_DIGITS),
                       value);
    else
        (void)snprintf(cell.text, sizeof cell.text, "%g", fmin(value, DBL_MAX));
    return trim_zeros(cell);
}

static struct plog_cell with_unit(struct plog_cell cell, const char *prefix, const char *unit) {
    append(&cell, append(&cell, append(&cell, strlen(cell.text), *prefix || *unit ? " " : ""), prefix), unit);
    return cell;
}

struct plog_cell plog_cell_seconds(double seconds) {
    if (seconds == 0)
        return (struct plog_cell){"0 s"};
    if (seconds * 1e3 >= next_prefix)
        return with_unit(four_digits(seconds), "", "s");
    if (seconds * 1e6 >= next_prefix)
        return with_unit(four_digits(seconds * 1e3), "m", "s");
    if (seconds * 1e9 >= next_prefix)
        return with_unit(four_digits(seconds * 1e6), "u", "s");
    return with_unit(fixed(seconds * 1e9, 0), "n", "s");
}

struct plog_cell plog_cell_prefixed(double amount, const char *unit) {
    static const char *const prefixes[] = {"k", "M", "G", "T", "P", "E"};
    if (amount < next_prefix)
        return with_unit(without_zeros(amount), "", unit);
    double scaled = amount;
    for (int prefix = 0; prefix < PLOG_COUNT_OF(prefixes); prefix++) {
        scaled /= 1000;
        if (scaled < next_prefix)
            return with_unit(four_digits(scaled), prefixes[prefix], unit);
    }
    return with_unit(fixed(amount, 0), "", unit);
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
    struct plog_cell cell = fixed(100 * (part / whole), 1);
    append(&cell, strlen(cell.text), "%");
    return cell;
}

struct plog_cell plog_cell_ratio(double part, double whole) {
    return whole > 0 ? fixed(part / whole, 2) : (struct plog_cell){""};
}
