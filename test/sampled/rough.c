/* rough ACT: does one thing that has upset samplers. With "all SECONDS", a thread for each of them does it again and
 * again. */
#include "rough.h"

#include "spin.h"

#include <dlfcn.h>
#include <link.h>
#include <plog/plog.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#ifndef PLUGIN
#define PLUGIN ""
#endif

void register_frame(const void *entries) __asm__("__register_frame");
void deregister_frame(const void *entries) __asm__("__deregister_frame");

static atomic_bool is_over;

void check(int is_right, const char *what) {
    if (is_right)
        return;
    (void)fprintf(stderr, "not so: %s\n", what);
    abort();
}

static void call_plugin(double seconds) {
    void (*spin)(double);
    void *plugin = dlopen(PLUGIN, RTLD_NOW);
    check(plugin != NULL, "the plug-in opens");
    memcpy(&spin, &(void *){dlsym(plugin, "spin_in_plugin")}, sizeof spin);
    spin(seconds);
    dlclose(plugin);
}

static void open_and_close(void) {
    call_plugin(1e-5);
}

static void spin_in_closed_library(void) {
    call_plugin(0.1);
}

static void allocate(void) {
    for (size_t size = 1; size < 1 << 22; size *= 2) {
        void *volatile block = malloc(size);
        free(block);
    }
}

static int linger(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)object, (void)size, (void)unused;
    for (int turn = 0; turn < 1000; turn++)
        __asm__ volatile("");
    return 0;
}

static void walk_the_loaders_list(void) {
    dl_iterate_phdr(linger, NULL);
    sched_yield();
}

/* A common entry with no instructions, and the end mark. */
static void register_frames(void) {
    static const unsigned entries[] = {12, 0, 0x78010001, 16, 0};
    register_frame(entries);
    throw_and_catch();
    deregister_frame(entries);
}

static void fork_and_exec(void) {
    int status = -1;
    pid_t child = fork();
    if (child == 0) {
        SPIN(0.002);
        execl("/bin/sh", "sh", "-c", "exit 7", NULL);
        _exit(1);
    }
    check(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 7, "the child runs");
}

/* The image that follows has no handler, and ticks may still be pending. */
static void exec_self(void) {
    SPIN(0.05);
    execl("/bin/sh", "sh", "-c", "i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done", NULL);
    abort();
}

SPINNER(on_own_stack, 0.005)

static void switch_stacks(void) {
    static char stack[1 << 16];
    ucontext_t here, there;
    getcontext(&there);
    there.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    there.uc_link = &here;
    makecontext(&there, on_own_stack, 0);
    swapcontext(&here, &there);
}

static void *spin_briefly(void *unused) {
    SPIN(0.003);
    return unused;
}

static void start_short_thread(void) {
    pthread_t thread;
    check(pthread_create(&thread, NULL, spin_briefly, NULL) == 0 && pthread_join(thread, NULL) == 0, "a thread runs");
}

static void close_every_file(void) {
    SPIN(0.05);
    for (int descriptor = 3; descriptor < 1024; descriptor++)
        close(descriptor);
    FILE *own = tmpfile();
    for (int descriptor = 100; descriptor < 120; descriptor++)
        dup2(fileno(own), descriptor);
    SPIN(0.15);
    PLogFinalize();
    for (int descriptor = 100; descriptor < 120; descriptor++)
        check(lseek(descriptor, 0, SEEK_CUR) == 0, "the program's descriptors are left alone");
    exit(0);
}

static const struct act {
    const char *name;
    void (*run)(void);
} repeated[] = {{"throw", throw_and_catch},      {"dlopen", open_and_close},      {"allocate", allocate},
                {"walk", walk_the_loaders_list}, {"register", register_frames},   {"fork", fork_and_exec},
                {"stacks", switch_stacks},       {"threads", start_short_thread}, {"reset", reset_every_handler}},
  single[] = {{"sigprof", use_own_profiling_timer}, {"altstack", use_small_signal_stack}, {"sigurg", take_sigurg},
              {"sigwait", wait_for_any_signal},     {"sleep", sleep_poll_and_read},       {"exec", exec_self},
              {"closed", spin_in_closed_library},   {"close", close_every_file}};

static void *repeat(void *act) {
    while (!is_over)
        ((const struct act *)act)->run();
    return NULL;
}

static void repeat_all(double seconds) {
    enum { ACTS = sizeof repeated / sizeof *repeated };
    pthread_t threads[ACTS];
    for (int at = 0; at < ACTS; at++)
        pthread_create(&threads[at], NULL, repeat, (void *)&repeated[at]);
    while ((double)clock() / CLOCKS_PER_SEC < seconds)
        throw_and_catch();
    is_over = 1;
    for (int at = 0; at < ACTS; at++)
        pthread_join(threads[at], NULL);
}

int main(int argc, char **argv) {
    PLogInitialize(&argc, &argv);
    if (argc == 3)
        repeat_all(strtod(argv[2], NULL));
    for (size_t at = 0; argc == 2 && at < sizeof single / sizeof *single; at++)
        if (strcmp(argv[1], single[at].name) == 0)
            single[at].run();
    PLogFinalize();
    return 0;
}
