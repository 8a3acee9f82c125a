package inp2out;

import java.io.File;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/** Lists the classes below the working folder that have a method `main`. It runs none of their code. */
public final class Mains {
    public static void main(String[] arguments) {
        System.out.println("inp2out-listing");
        list(new File("."), "");
    }

    private static void list(File folder, String prefix) {
        for (File file : folder.listFiles()) {
            // The operator + would take a third of this program's time to get ready.
            String name = prefix.concat(file.getName());
            if (file.isDirectory() && !name.equals("inp2out")) {
                list(file, name.concat("."));
            } else if (name.endsWith(".class")) {
                show(name.substring(0, name.length() - ".class".length()));
            }
        }
    }

    private static void show(String name) {
        try {
            Method main = Launcher.mainOf(Class.forName(name, false, Mains.class.getClassLoader()));
            int modifiers = main.getModifiers();
            boolean isClassic = Modifier.isPublic(modifiers) && Modifier.isStatic(modifiers) && main.getParameterTypes().length == 1;
            boolean takesAny = Double.parseDouble(System.getProperty("java.specification.version")) >= 25;
            boolean isProper = isClassic || takesAny && !Modifier.isPrivate(modifiers);
            System.out.println((isProper ? "inp2out-main " : "inp2out-improper-main ").concat(name));
        } catch (ReflectiveOperationException | LinkageError noMain) {
            // The class cannot start the program.
        }
    }
}
