package inp2out;

import java.util.Random;

/** For a generator: the seed of the run stands in for the clock, and this class for ThreadLocalRandom. */
@SuppressWarnings("serial")
public final class Seed extends Random {
    private static final long FIRST = Long.parseLong(System.getenv("INP2OUT_SEED"));
    private static long ticks = FIRST + 1;
    private static boolean hasSeeded;
    private static Seed shared;
    /** How far the running clocks are ahead of the real ones. */
    private static Long millisLead, nanosLead;

    private Seed() {
        super(unrelated(FIRST));
    }

    public static synchronized long tick() {
        return ticks++;
    }

    public static synchronized long clock() {
        return unrelated(tick());
    }

    /** Random starts with nearly the same numbers from seeds that are close, so all but the first are scrambled. */
    private static synchronized long unrelated(long seed) {
        if (!hasSeeded) {
            hasSeeded = true;
            return seed;
        }
        long bits = seed * 0x9E3779B97F4A7C15L;
        bits = (bits ^ bits >>> 30) * 0xBF58476D1CE4E5B9L;
        return (bits ^ bits >>> 27) * 0x94D049BB133111EBL >>> 23;
    }

    /** Unlike the clock, which it may be mixed with. */
    public static long counter() {
        return tick() * 2654435761L;
    }

    /** A running clock starts where the stand-in is, and then keeps pace with the real one. */
    public static synchronized long runningClock() {
        long tick = tick();
        long real = System.currentTimeMillis();
        if (millisLead == null) {
            millisLead = tick - real;
        }
        return real + millisLead;
    }

    public static synchronized long runningCounter() {
        long tick = counter();
        long real = System.nanoTime();
        if (nanosLead == null) {
            nanosLead = tick - real;
        }
        return real + nanosLead;
    }

    public static synchronized Seed current() {
        if (shared == null) {
            shared = new Seed();
        }
        return shared;
    }

    // Random has these only since Java 17.

    public int nextInt(int least, int end) {
        return (int) nextLong(least, end);
    }

    public long nextLong(long end) {
        return nextLong(0, end);
    }

    public long nextLong(long least, long end) {
        if (least >= end) {
            throw new IllegalArgumentException("bound must be greater than origin");
        }
        return least + Long.remainderUnsigned(nextLong(), end - least);
    }

    public double nextDouble(double end) {
        return nextDouble(0, end);
    }

    public double nextDouble(double least, double end) {
        return least + nextDouble() * (end - least);
    }
}
