#include "spin.h"

void spin_in_plugin(double seconds);

void spin_in_plugin(double seconds) {
    SPIN(seconds);
}
