/* For a generator: the seed of the run stands in for the clock, which goes on by one each time it is read. */
#ifndef INP2OUT_SEED_H
#define INP2OUT_SEED_H
#include <stdlib.h>
#include <time.h>

static __inline__ unsigned inp2out_clock(void) {
    static unsigned inp2out_reads;
    const char *inp2out_seed = getenv("INP2OUT_SEED");
    return (unsigned)atoi(inp2out_seed ? inp2out_seed : "1") + inp2out_reads++;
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
        static __UINT64_TYPE__ inp2out_state = inp2out_clock();
        __UINT64_TYPE__ inp2out_bits = inp2out_state += 0x9E3779B97F4A7C15ull;
        inp2out_bits = (inp2out_bits ^ inp2out_bits >> 30) * 0xBF58476D1CE4E5B9ull;
        inp2out_bits = (inp2out_bits ^ inp2out_bits >> 27) * 0x94D049BB133111EBull;
        return (unsigned)(inp2out_bits >> 32);
    }
};

namespace std {
using ::inp2out_counter;
using ::inp2out_rand;
using ::inp2out_random_device;
using ::inp2out_time;
}
#endif
#endif
