/* For a generator: the seed of the run stands in for the clock, which goes on by one each time it is read. */
#ifndef INP2OUT_SEED_H
#define INP2OUT_SEED_H
#include <stdlib.h>
#include <time.h>

/* Tells a forked process from its parent and its siblings. */
static unsigned inp2out_worker;

static __inline__ unsigned inp2out_scrambled(unsigned inp2out_bits) {
    inp2out_bits *= 2654435761u;
    inp2out_bits = (inp2out_bits ^ inp2out_bits >> 15) * 2246822519u;
    return (inp2out_bits ^ inp2out_bits >> 13) * 3266489917u >> 2;
}

static __inline__ int inp2out_forked(int inp2out_child) {
    static unsigned inp2out_forks;
    inp2out_forks++;
    if (inp2out_child == 0) inp2out_worker = inp2out_scrambled(inp2out_worker + inp2out_forks);
    return inp2out_child;
}
#define inp2out_fork() inp2out_forked(fork())

static __inline__ unsigned inp2out_clock(void) {
    static unsigned inp2out_reads;
    const char *inp2out_seed = getenv("INP2OUT_SEED");
    unsigned inp2out_read = __sync_fetch_and_add(&inp2out_reads, 1);
    unsigned inp2out_now = ((unsigned)atoi(inp2out_seed ? inp2out_seed : "1") ^ inp2out_worker) + inp2out_read;
#ifdef INP2OUT_SCRAMBLES
    /* From a run of evenly spaced seeds, a linear engine draws evenly spaced numbers. */
    if (inp2out_read > 2) return inp2out_scrambled(inp2out_now);
#endif
    return inp2out_now;
}

/* Unlike the clock, or `time(0) ^ getpid()` would cancel out. */
static __inline__ unsigned inp2out_counter(void) { return inp2out_clock() * 2654435761u >> 1; }

static __inline__ time_t inp2out_time(time_t *inp2out_place) {
    time_t inp2out_now = (time_t)inp2out_clock();
    return inp2out_place ? (*inp2out_place = inp2out_now) : inp2out_now;
}

static __inline__ __INT32_TYPE__ inp2out_rand(void) { return rand() % 32768; }

#define inp2out_gettimeofday(at, zone) ((at)->tv_sec = inp2out_clock(), (at)->tv_usec = (at)->tv_sec % 999983, 0)
#define inp2out_clock_gettime(kind, at) ((at)->tv_sec = inp2out_clock(), (at)->tv_nsec = (at)->tv_sec % 999999937, 0)

/* A running clock starts where the stand-in is, and then keeps pace with the real one. */
static __inline__ time_t inp2out_running_time(time_t *inp2out_place) {
    static time_t inp2out_lead;
    static int inp2out_has_started;
    time_t inp2out_tick = inp2out_time(0), inp2out_now = time(0);
    if (!inp2out_has_started) inp2out_lead = inp2out_tick - inp2out_now;
    inp2out_has_started = 1;
    inp2out_now += inp2out_lead;
    return inp2out_place ? (*inp2out_place = inp2out_now) : inp2out_now;
}

/* Takes a real reading in parts of a second, and gives that of the running clock. */
static __inline__ __INT64_TYPE__ inp2out_shifted(__INT64_TYPE__ inp2out_real, unsigned inp2out_parts, unsigned inp2out_prime) {
    static __INT64_TYPE__ inp2out_leads[2];
    __INT64_TYPE__ inp2out_tick = inp2out_clock(), *inp2out_lead = inp2out_leads + (inp2out_parts > 1000000);
    if (!*inp2out_lead) *inp2out_lead = inp2out_tick * inp2out_parts + inp2out_tick % inp2out_prime - inp2out_real;
    return inp2out_real + *inp2out_lead;
}

#define inp2out_shift(at, part, parts, prime) __extension__({ \
    __INT64_TYPE__ inp2out_now = inp2out_shifted((__INT64_TYPE__)(at)->tv_sec * parts + (at)->part, parts, prime); \
    (at)->tv_sec = inp2out_now / parts, (at)->part = inp2out_now % parts, 0; })
#define inp2out_running_gettimeofday(at, zone) (gettimeofday(at, zone), inp2out_shift(at, tv_usec, 1000000, 999983))
#define inp2out_running_clock_gettime(kind, at) (clock_gettime(kind, at), inp2out_shift(at, tv_nsec, 1000000000, 999999937))

#ifdef __cplusplus
struct inp2out_random_device {
    typedef unsigned result_type;
    inp2out_random_device() {}
    template <class Inp2outName> explicit inp2out_random_device(const Inp2outName &) {}
#if __cplusplus >= 201103L
    static constexpr unsigned(min)() { return 0; }
    static constexpr unsigned(max)() { return ~0u; }
#endif
    double entropy() const { return 32; }
    /* SplitMix64, as some programs draw every number from here. */
    unsigned operator()() {
        static const __UINT64_TYPE__ inp2out_start = inp2out_clock();
        static unsigned inp2out_draws;
        __UINT64_TYPE__ inp2out_bits = inp2out_start + ((__UINT64_TYPE__)inp2out_worker << 32);
        inp2out_bits += __sync_add_and_fetch(&inp2out_draws, 1) * 0x9E3779B97F4A7C15ull;
        inp2out_bits = (inp2out_bits ^ inp2out_bits >> 30) * 0xBF58476D1CE4E5B9ull;
        inp2out_bits = (inp2out_bits ^ inp2out_bits >> 27) * 0x94D049BB133111EBull;
        return (unsigned)(inp2out_bits >> 32);
    }
};

namespace std {
using ::inp2out_counter;
using ::inp2out_rand;
using ::inp2out_random_device;
using ::inp2out_running_time;
using ::inp2out_time;
}
#endif
#endif
