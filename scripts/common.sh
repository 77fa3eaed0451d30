# shellcheck shell=bash
# What the scripts share. Sourcing it moves to the top of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

jobs=$(getconf _NPROCESSORS_ONLN)
# CI runs these suites without a sanitizer, to stay within its time. scripts/test --all runs them with each.
export slowest_sanitized='/test_(no_memory|no_disk|limits|wrappers|property|gpu|timeline_mpi)$'

# Installs the Debian packages that are missing. Where it cannot, it lists them and lets the build try its luck.
need() {
    local missing=() package as_root=()
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "There is no apt here. Make sure that you have your system's version of: $*" >&2
        return
    fi
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    if ! { "${as_root[@]}" apt-get update -qq &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
            "${missing[@]}"; } >/dev/null; then
        echo "Could not install them. As root, run: apt-get install ${missing[*]}" >&2
    fi
}

need_to_build() {
    need gcc g++ gfortran binutils libc6-dev make cmake pkgconf mpich libmpich-dev libhwloc-dev libpapi-dev \
        libdw-dev libyajl-dev libopen-trace-format2-dev doxygen python3-dev
    # On Debian, installing Open MPI repoints mpicc and mpiexec, so MPICH is asked for by name.
    export PLOGPERF_MPICH_SUFFIX=
    if command -v mpicc.mpich >/dev/null; then
        PLOGPERF_MPICH_SUFFIX=.mpich
    fi
}

need_to_test() {
    need_to_build
    need clang libomp-dev git dpkg-dev file libcmocka-dev python3 locales python3-pandas libdevel-nytprof-perl \
        libamdhip64-dev otf2-tools libsimgrid-dev libjansson-dev ninja-build ccache
    if command -v ninja >/dev/null; then
        export CMAKE_GENERATOR=Ninja
    fi
}

need_to_lint() {
    need_to_test
    need clang-format clang-tidy flake8 mypy shellcheck
}

# The tests build the library several times, mostly with the same flags. From here on, ccache makes each distinct
# compilation once. It compares paths relative to CCACHE_BASEDIR, which a test that builds in another folder sets too.
share_compilations() {
    if command -v ccache >/dev/null; then
        export CMAKE_{C,CXX,CUDA}_COMPILER_LAUNCHER=ccache CCACHE_DIR=$PWD/build/ccache CCACHE_BASEDIR=$PWD
    fi
}

# from_conda NAME PACKAGE... installs packages of conda-forge in build/conda/NAME. It fails if there is no micromamba.
from_conda() {
    local place=$PWD/build/conda/$1 packages="${*:2}"
    [[ $(cat "$place/done" 2>/dev/null) != "$packages" ]] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "There is no micromamba here, to install these from conda-forge: $packages" >&2
        return 1
    fi
    quietly micromamba create --yes --prefix "$place" --override-channels --channel conda-forge "${@:2}" || return
    echo "$packages" >"$place/done"
}

# Debian's PETSc is too old to have log handlers.
need_petsc() {
    from_conda petsc 'petsc=*=real*' petsc4py mpich mpi4py pandas pip scikit-build-core
}

# need_conda_mpi NAME PACKAGE installs an MPI with the newest compilers, and the libraries that those can link.
need_conda_mpi() {
    from_conda "$1" "$2" gcc_linux-64 gxx_linux-64 gfortran_linux-64 libhwloc yajl cmocka
}

need_a_browser() {
    need chromium chromium-driver firefox-esr python3-selenium fonts-dejavu-core
    from_conda geckodriver geckodriver
}

# Unpacks Debian's packages under build, and leaves the system's own architectures as they are.
unpack_for_arm64() {
    local place=$PWD/build/arm64-packages package
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State::Lists=$place/lists"
        -o "Dir::Cache=$place/cache" -o Dir::State::Status=/dev/null -o "APT::Sandbox::User=$(id -un)")
    [[ ! -e $place/done ]] || return 0
    mkdir -p "$place/lists/partial" "$place/cache"
    "${apt[@]}" update
    (cd "$place" && "${apt[@]}" download "$@")
    for package in "$place"/*.deb; do
        dpkg-deb -x "$package" "$place"
    done
    touch "$place/done"
}

# Shows a command's output only if it fails or warns.
quietly() {
    local output status=0
    output=$("$@" 2>&1) || status=$?
    if ((status != 0)) || grep -q 'warning:' <<<"$output"; then
        echo "$output" >&2
    fi
    return "$status"
}

# Starts one command in the background, where it gets a core only while nothing else wants it. It has a session of its
# own, because Linux may share the cores out between sessions first, and an MPI rank yields within its session.
in_spare_time() {
    spare_output=$(mktemp)
    setsid --wait bash -c '{ echo 19 >/proc/self/autogroup; chrt --idle --pid 0 $$; } 2>/dev/null; exec "$@"' - "$@" \
        >"$spare_output" 2>&1 &
    spare_job=$!
    trap 'kill -- "-$spare_job" 2>/dev/null || true; rm -f "$spare_output"' EXIT
}

# Waits for that command, shows its output, and fails if it did.
finish_spare_time() {
    local status=0
    wait "$spare_job" || status=$?
    trap - EXIT
    cat "$spare_output"
    rm "$spare_output"
    return "$status"
}

# build PRESET [TARGET...]
build() {
    (($# > 1)) || set -- "$1" all
    echo "Building build/$1" >&2
    quietly cmake --no-warn-unused-cli --preset "$1"
    quietly cmake --build "build/$1" --parallel "$jobs" --target "${@:2}"
}

# run_tests PRESET [CTEST_OPTION...]
run_tests() {
    # There is one more test than cores, because some mostly wait for a timeout or for the disk.
    ctest --test-dir "build/$1" --parallel "$((jobs + 1))" --output-on-failure --no-tests=error "${@:2}"
}

# build_and_test PRESET [CTEST_OPTION...]
build_and_test() {
    build "$1"
    run_tests "$@" --label-exclude rebuilds
}

# test_rebuilds [CTEST_OPTION...] runs the suites that build or package PLog again, in the two builds of scripts/test.
test_rebuilds() {
    run_tests test --label-regex rebuilds "$@"
    run_tests test-serial --tests-regex test_distribution
}
