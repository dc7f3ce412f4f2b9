package dev.weir.shuffle.files;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.List;
import java.util.stream.Collectors;

/** Checks the JVM flags that Chronicle and Agrona need, without loading either. */
public final class JvmFlags {
  private static final List<Opening> REQUIRED =
      List.of(
          new Opening("java.lang.reflect", "chronicle.core"),
          new Opening("sun.nio.ch", "chronicle.core"),
          new Opening("jdk.internal.misc", "org.agrona"));

  private JvmFlags() {}

  /** Throws {@code JVM_FLAGS_MISSING}, with the line to paste, unless all three flags are set. */
  public static void check() {
    if (!REQUIRED.stream().allMatch(Opening::isOpen)) {
      throw new WeirException(
          ErrorCode.JVM_FLAGS_MISSING,
          "Weir needs these flags on the java command line:\n"
              + REQUIRED.stream().map(Opening::flag).collect(Collectors.joining(" ")));
    }
  }

  /** A package of {@code java.base}, and the library that reaches into it. */
  private record Opening(String packageName, String library) {
    boolean isOpen() {
      return Object.class.getModule().isOpen(packageName, target());
    }

    String flag() {
      String target = target().isNamed() ? library : "ALL-UNNAMED";
      return "--add-opens java.base/" + packageName + "=" + target;
    }

    private Module target() {
      Module own = JvmFlags.class.getModule();
      return own.isNamed() ? own.getLayer().findModule(library).orElseThrow() : own;
    }
  }
}
