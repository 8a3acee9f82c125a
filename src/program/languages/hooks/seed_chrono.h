/* The same for std::chrono. Each unit of time differs from one seed to the next. */
#ifndef INP2OUT_SEED_CHRONO_H
#define INP2OUT_SEED_CHRONO_H
#include <chrono>

#include "seed.h"

namespace std {
namespace chrono {
template <class Inp2outClock> struct inp2out_fixed {
    static typename Inp2outClock::time_point now() {
        unsigned inp2out_now = inp2out_clock();
        nanoseconds inp2out_since = seconds(inp2out_now) + nanoseconds(inp2out_now % 999999937);
        return typename Inp2outClock::time_point(duration_cast<typename Inp2outClock::duration>(inp2out_since));
    }
};
template <class Inp2outClock> struct inp2out_running {
    static typename Inp2outClock::time_point now() {
        typename Inp2outClock::time_point inp2out_tick = inp2out_fixed<Inp2outClock>::now();
        typename Inp2outClock::time_point inp2out_real = Inp2outClock::now();
        static const typename Inp2outClock::duration inp2out_lead = inp2out_tick - inp2out_real;
        return inp2out_real + inp2out_lead;
    }
};
typedef inp2out_running<steady_clock> inp2out_running_steady_clock;
typedef inp2out_running<system_clock> inp2out_running_system_clock;
typedef inp2out_running<high_resolution_clock> inp2out_running_high_resolution_clock;
typedef inp2out_fixed<steady_clock> inp2out_steady_clock;
typedef inp2out_fixed<system_clock> inp2out_system_clock;
typedef inp2out_fixed<high_resolution_clock> inp2out_high_resolution_clock;
}
}
#endif
