package inp2out;

import java.util.Random;

/** For a generator: the seed of the run stands in for the clock, and this class for ThreadLocalRandom. */
@SuppressWarnings("serial")
public final class Seed extends Random {
    private static long ticks = Long.parseLong(System.getenv("INP2OUT_SEED"));
    private static final Seed SHARED = new Seed();

    private Seed() {
        super(clock());
    }

    public static synchronized long clock() {
        return ticks++;
    }

    /** Unlike the clock, which it may be mixed with. */
    public static long counter() {
        return clock() * 2654435761L;
    }

    public static Seed current() {
        return SHARED;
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
