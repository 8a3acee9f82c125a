/* Does what the first word of its input says. The second word is a number. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static char order[32], block[1 << 16];

static int is(const char *word) { return strcmp(order, word) == 0; }

static int recurse(int depth) {
    volatile char frame[100] = {1};
    return depth == 0 ? 0 : recurse(depth - 1) + frame[0];
}

/* Writes without end if `mebibytes` is 0. */
static void pour(FILE *sink, int mebibytes) {
    memset(block, 'x', sizeof block);
    for (long long count = 0; mebibytes == 0 || count < mebibytes * 16; count++) fwrite(block, 1, sizeof block, sink);
}

int main(void) {
    int number = 0;
    scanf("%31s %d", order, &number);
    if (is("abort")) puts("1"), fflush(stdout), fputs("my last words\n", stderr), fflush(stderr), abort();
    if (is("exit")) return puts("1"), number;
    if (is("sleep")) sleep(1000);
    if (is("compute")) while (clock() < (double)number * CLOCKS_PER_SEC / 1000) continue;
    if (is("recurse")) number = recurse(number);
    if (is("print")) return pour(stdout, number), 0;
    if (is("write")) return pour(fopen("A.OUT", "w"), number), 0;
    if (is("complain")) pour(stderr, number);
    if (is("byte")) return putchar(number), 0;
    if (is("spike")) {
        volatile char *memory = malloc((size_t)number << 20);
        for (size_t at = 0; at < (size_t)number << 20; at += 4096) memory[at] = 1;
        free((void *)memory);
    }
#ifndef _WIN32
    if ((is("wait-for-child") || is("leave-child") || is("leave-daemon")) && fork() == 0) {
        if (is("leave-daemon")) setsid();
        sleep(1000);
    }
    if (is("wait-for-child")) sleep(1000);
    if (is("leave-daemon")) usleep(50000);
#endif
    printf("%d\n", number);
    return 0;
}
