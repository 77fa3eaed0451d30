"""The plogperf command, for a package that pip has installed with its own copy."""

import os
import sys


def main() -> None:
    command = os.path.join(os.path.dirname(__file__), "prefix", "bin", "plogperf")
    if not os.path.exists(command):
        sys.exit("This package was installed by CMake, so the command is plogperf, in the prefix's bin folder.")
    os.execv(command, [command, *sys.argv[1:]])


if __name__ == "__main__":
    main()
