package inp2out;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;

/** Runs the class that its first argument names, and ends the program when a thread or a task fails. */
public final class Launcher implements Thread.UncaughtExceptionHandler {
    /** A checker's verdicts are 1 and 2. */
    private static final int CRASHED = 70;
    private static final int FRAMES = 4;
    static final String ROLE = String.valueOf(System.getenv("INP2OUT_ROLE"));
    static final Launcher INSTANCE = new Launcher();

    /** Stays open, though the program may close or replace System.err. */
    private final FileOutputStream errors = new FileOutputStream(FileDescriptor.err) {
        @Override
        public void close() {}
    };
    private final Thread mainThread = Thread.currentThread();
    /** Leaves room for the report when the heap is full. */
    private byte[] reserve = new byte[1 << 19];

    public static void main(String[] arguments) throws Throwable {
        System.setErr(new PrintStream(INSTANCE.errors, true));
        Thread.setDefaultUncaughtExceptionHandler(INSTANCE);
        Class<?> program = Class.forName(arguments[0]);
        Method main = mainOf(program);
        main.setAccessible(true);
        Object[] own = {Arrays.copyOfRange(arguments, 1, arguments.length)};
        try {
            Object instance = null;
            if (!Modifier.isStatic(main.getModifiers())) {
                Constructor<?> constructor = program.getDeclaredConstructor();
                constructor.setAccessible(true);
                instance = constructor.newInstance();
            }
            main.invoke(instance, Arrays.copyOf(own, main.getParameterTypes().length));
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }

    /** Since Java 25 it needs no parameter, and need not be static. */
    static Method mainOf(Class<?> program) throws NoSuchMethodException {
        for (Class<?>[] parameters : new Class<?>[][] {{String[].class}, {}}) {
            for (Class<?> owner = program; owner != null; owner = owner.getSuperclass()) {
                for (Method method : owner.getDeclaredMethods()) {
                    if (method.getName().equals("main") && Arrays.equals(method.getParameterTypes(), parameters)) {
                        return method;
                    }
                }
            }
        }
        throw new NoSuchMethodException(program.getName() + ".main(String[])");
    }

    @Override
    public synchronized void uncaughtException(Thread thread, Throwable error) {
        reserve = null;
        // Thread.stop() is no failure.
        if (error.getClass().getName().equals("java.lang.ThreadDeath")) {
            return;
        }
        try {
            report(thread, error);
        } finally {
            // A program that is judged outlives its other threads, as it does alone.
            if (thread == mainThread || !ROLE.equals("judged")) {
                Runtime.getRuntime().halt(CRASHED);
            }
        }
    }

    /** Only the program's innermost frames: a thousand would push the cause out of sight. */
    private void report(Thread thread, Throwable error) {
        PrintStream out = new PrintStream(errors, true);
        out.append("Exception in thread \"").append(thread.getName()).append("\" ").println(error);
        Throwable root = error;
        for (int depth = 0; depth < 100 && root.getCause() != null; depth++) {
            root = root.getCause();
        }
        if (root != error) {
            out.append("Caused by: ").println(root);
        }
        int shown = 0;
        for (StackTraceElement frame : root.getStackTrace()) {
            if (shown < FRAMES && !frame.getClassName().matches("(java|jdk|sun|inp2out)\\..*")) {
                out.append("    at ").println(frame);
                shown++;
            }
        }
    }
}
