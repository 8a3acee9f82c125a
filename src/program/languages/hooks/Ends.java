package inp2out;

import java.io.Flushable;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** When the program ends, flushes the writers that it left open, and reports a failed task that it never asked for. */
public final class Ends extends Thread {
    /** Only so many writers are kept alive, since each holds a buffer. */
    private static final int RECENT = 32;

    private static final Deque<Flushable> recent = new ArrayDeque<>();
    private static final Set<Flushable> older = Collections.newSetFromMap(new WeakHashMap<Flushable, Boolean>());
    private static final Set<Future<?>> tasks = Collections.newSetFromMap(new IdentityHashMap<Future<?>, Boolean>());
    private static final int SMALLEST_BUFFER = 4096;
    private static final int CRASHED = 70;
    private static int sweepAt;

    static {
        try {
            Runtime.getRuntime().addShutdownHook(new Ends());
        } catch (IllegalStateException isEnding) {
            // The program's own hook has made its first writer.
        }
    }

    private Ends() {
        // An unnamed thread would take a number from the program's.
        super("inp2out");
    }

    public static <T> T writer(T made) {
        if (made instanceof Flushable && Launcher.ROLE.equals("maker")) {
            Flushable oldest = null;
            synchronized (recent) {
                recent.add((Flushable) made);
                if (recent.size() > RECENT) {
                    oldest = recent.remove();
                    older.add(oldest);
                }
            }
            flush(oldest);
        }
        return made;
    }

    public static <T> T task(T made) {
        if (made instanceof Collection) {
            for (Object each : (Collection<?>) made) {
                task(each);
            }
        } else if (made instanceof Future) {
            synchronized (tasks) {
                // A future holds its result, so those that ended well are let go.
                if (tasks.size() >= sweepAt) {
                    for (Iterator<Future<?>> each = tasks.iterator(); each.hasNext(); ) {
                        Future<?> task = each.next();
                        if (task.isDone() && failureOf(task) == null) {
                            each.remove();
                        }
                    }
                    sweepAt = 2 * tasks.size();
                }
                tasks.add((Future<?>) made);
            }
        }
        return made;
    }

    public static <T> T asked(T task) {
        if (task instanceof Future) {
            synchronized (tasks) {
                tasks.remove(task);
            }
        }
        return task;
    }

    private static Throwable failureOf(Future<?> ended) {
        try {
            ended.get();
        } catch (ExecutionException failure) {
            // The program has stopped an interrupted task itself.
            return failure.getCause() instanceof InterruptedException ? null : failure.getCause();
        } catch (InterruptedException interruption) {
            Thread.currentThread().interrupt();
        } catch (CancellationException cancellation) {
            // A cancelled task has not failed.
        }
        return null;
    }

    private static void flush(Flushable writer) {
        try {
            if (writer != null) {
                writer.flush();
            }
        } catch (Exception isClosed) {
            // Closing has flushed it.
        }
    }

    @Override
    public void run() {
        synchronized (tasks) {
            for (Future<?> task : tasks) {
                Throwable failure = task.isDone() ? failureOf(task) : null;
                if (failure != null) {
                    setName("of a task");
                    Launcher.INSTANCE.uncaughtException(this, failure);
                }
            }
        }
        Deque<Flushable> writers = new ArrayDeque<>();
        synchronized (recent) {
            writers.addAll(older);
            writers.addAll(recent);
        }
        flush(System.out);
        long before = printed();
        for (Flushable writer : writers) {
            flush(writer);
        }
        // So short a text did not come from a full buffer. It may be the whole answer, as `NO` is.
        if (before > 0 && before < SMALLEST_BUFFER && printed() > before) {
            System.err.println("inp2out: output was left in a buffer");
            Runtime.getRuntime().halt(CRASHED);
        }
    }

    private static long printed() {
        try {
            return new java.io.FileOutputStream(java.io.FileDescriptor.out).getChannel().size();
        } catch (java.io.IOException isNoFile) {
            return 0;
        }
    }
}
