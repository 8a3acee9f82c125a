/* Does what its input says, and then prints 1. A test that signals it waits for the name "waiting". */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static char order[32], block[1 << 20];
static volatile sig_atomic_t is_released;

static int is(const char *word) { return strcmp(order, word) == 0; }
static void release(int signal) { is_released = signal; }
static void *rest(void *nothing) { return usleep(1000), nothing; }

static int recurse(int depth) {
    volatile char frame[100] = {1};
    return depth == 0 ? 0 : recurse(depth - 1) + frame[0];
}

int main(void) {
    pthread_t threads[200];
    if (scanf("%31s", order) != 1) return 1;
    if (is("kill")) kill(getpid(), SIGKILL);
    if (is("raise")) raise(SIGTERM);
    if (is("abort")) abort();
    if (is("stop")) raise(SIGSTOP);
    if (is("exit")) return 3;
    if (is("recurse")) recurse(300000);
    if (is("reserve")) *(volatile char *)malloc(1900 << 20) = 1;
    if (is("write")) signal(SIGXFSZ, SIG_IGN), memset(block, ' ', sizeof block), fwrite(block, 1, sizeof block, stdout);
    if (is("threads"))
        for (int index = 0; index < 200; index++)
            if (pthread_create(&threads[index], NULL, rest, NULL)) return 1;
    if (is("daemon") && fork() == 0) setsid();
    if (is("fork")) fork();
    if (is("wait") || is("daemon") || is("fork")) {
        signal(SIGUSR1, release);
        prctl(PR_SET_NAME, "waiting");
        while (!is_released) usleep(1000);
    }
    return puts("1"), 0;
}
