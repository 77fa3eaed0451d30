#include "symbols/roles.h"

#include "base/compiler.h"

#include <fnmatch.h>
#include <string.h>

#define C_LIBRARY "libc.so* libc-2* libpthread* ld-linux* ld-2* libm.so* libm-2*"
#define OPENMP_RUNTIME "libgomp* libomp.* libomp5* libomp-* libiomp5* libnvomp*"

/* The first rule that matches both the name and the library gives the role. Each is a list of glob patterns. */
static const struct rule {
    enum plog_role role;
    const char *names, *modules;
} rules[] = {
    {PLOG_ROLE_WRAPPER, "MPI_* mpi_*", "libplogperf*"},
    {PLOG_ROLE_PLOG, "*", "libplogperf*"},
    {PLOG_ROLE_PLOG, "PLog[A-Z]*", "*"},
    {PLOG_ROLE_MPI_CLOCK, "MPI_Wtime PMPI_Wtime mpi_wtime* pmpi_wtime*", "*"},
    {PLOG_ROLE_MPI, "*", "libmpi.so* libmpich* libmpi_* libmpifort* libmpicxx*"},
    {PLOG_ROLE_MPI, "MPI_[A-Z]* PMPI_[A-Z]*", "*"},
    {PLOG_ROLE_OPENMP, "*", OPENMP_RUNTIME},
    {PLOG_ROLE_OPENMP, "GOMP_* gomp_* __kmp*", "*"},
    {PLOG_ROLE_START, "_start __libc_start_* start_thread clone clone3 __clone* thread_start", "*"},
    {PLOG_ROLE_GPU_WAIT,
     "cu*Synchronize* hip*Synchronize* cudaMemcpy cudaMemcpy[23]D cudaMemcpy*Symbol cuMemcpy?to?_v2 hipMemcpy "
     "hipMemcpy[23]D hipMemcpy?to? hipMemcpy*Symbol hipMemcpyWithStream",
     "*"},
    {PLOG_ROLE_UNMASK, "*pthread_sigmask *sigprocmask", "*"},
    {PLOG_ROLE_TEXT,
     "*printf *printf_chk __*printf_* *scanf __*scanf_* strto[dfl] strto[dfl]_l strtold strtoll strtoul* *__strto* "
     "__isoc23_strto* ato[fil] __mpn_* fmt::* std::*num_put* std::*num_get* std::?stream::_M_* std::to_chars* "
     "std::from_chars* std::__convert_* _Py_dg_* PyOS_double_to_string PyOS_string_to_double "
     "PyUnicode_Format PyObject_Format",
     "*"},
    {PLOG_ROLE_IO,
     "read write readv writev pread* pwrite* open open64 openat openat64 creat creat64 close *sync msync "
     "sync_file_range lseek* *stat *stat64 *statat *statat64 statx unlink* rename* mkdir* *truncate *truncate64 "
     "*fallocate* readdir* getdents64 sendfile* copy_file_range fread* fwrite* fflush* fopen* fclose fseek* fputs* "
     "puts fgets* getline getdelim __read* __write* __open* __close* __pread* __*xstat* _IO_file_write _IO_file_read",
     C_LIBRARY},
    /* In a static program the library does not tell, so only names that no program would define are taken. */
    {PLOG_ROLE_IO,
     "read write pread pwrite open close fsync fdatasync fread fwrite fflush fopen fclose std::*basic_file* "
     "std::*filebuf*",
     "*"},
    {PLOG_ROLE_FORTRAN_IO,
     "_gfortran_transfer_* _gfortran_st_* data_transfer_init* finalize_transfer st_*_done_worker wrap_scalar_transfer "
     "formatted_transfer for_write_* for_read_* _FortranAio*",
     "*"}};

static bool matches_any(const char *patterns, const char *text) {
    for (char pattern[32]; *patterns; patterns += *patterns == ' ') {
        size_t length = strcspn(patterns, " ");
        *(char *)mempcpy(pattern, patterns, length) = '\0';
        if ((*pattern == '*' || *pattern == *text) && fnmatch(pattern, text, 0) == 0)
            return true;
        patterns += length;
    }
    return false;
}

enum plog_role plog_role_of(const char *name, const char *module) {
    for (const struct rule *rule = rules; rule < rules + PLOG_COUNT_OF(rules); rule++)
        if (matches_any(rule->modules, module) && matches_any(rule->names, name))
            return rule->role;
    return PLOG_ROLE_NONE;
}

bool plog_is_library_routine(const char *name, const char *module) {
    return matches_any(C_LIBRARY " libmvec* libstdc++* libc++* libgcc_s* libgfortran* libquadmath* libifcore* libimf* "
                                 "libsvml* lib*blas* lib*lapack* libblis* libmkl_* libsci_* libfftw* libgsl* libhdf5* "
                                 "lib*netcdf* libz.* libzstd* liblzma* libbz2* libcuda* libamdhip*",
                       module) ||
           matches_any("std::* __gnu_cxx::* .omp_outlined*", name);
}

/* For patterns that end with their only wildcard. Unlike fnmatch, this is safe in a signal handler. */
static bool starts_like_any(const char *patterns, const char *text) {
    for (size_t length; (length = strcspn(patterns, "*")) > 0; patterns += length + strspn(patterns + length, "* "))
        if (strncmp(patterns, text, length) == 0)
            return true;
    return false;
}

bool plog_is_c_library(const char *module) {
    return *module == '[' || starts_like_any(C_LIBRARY, module);
}

bool plog_is_openmp_runtime(const char *module) {
    return starts_like_any(OPENMP_RUNTIME, module);
}
