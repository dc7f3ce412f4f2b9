package dev.weir.formats.output;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Page;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Optional;

/** Swaps two paths in one step, which Java's file API cannot. */
interface Exchange {
  /** For a system that cannot either. */
  Exchange NONE = (_, _) -> false;

  /** Returns false, with nothing changed, if the system or file system will not do it. */
  boolean swap(Path first, Path second);

  static Exchange forThisSystem(Reservation memory) {
    return System.getProperty("os.name").equals("Linux") ? new Linux(memory) : NONE;
  }

  /** Calls {@code renameat2}, which older C libraries lack. */
  record Linux(Reservation memory) implements Exchange {
    private static final int AT_FDCWD = -100;
    private static final int RENAME_EXCHANGE = 2;
    private static final Optional<MethodHandle> RENAME =
        Linker.nativeLinker()
            .defaultLookup()
            .find("renameat2")
            .map(function ->
                Linker.nativeLinker()
                    .downcallHandle(
                        function,
                        FunctionDescriptor.of(
                            JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_INT)));

    @Override
    public boolean swap(Path first, Path second) {
      try (Page from = name(first);
          Page to = name(second)) {
        return RENAME.isPresent() && call(RENAME.get(), from.address(), to.address()) == 0;
      }
    }

    private static int call(MethodHandle rename, long from, long to) {
      try {
        return (int) rename.invokeExact(AT_FDCWD, from, AT_FDCWD, to, RENAME_EXCHANGE);
      } catch (Throwable e) {
        throw new WeirException(ErrorCode.INTERNAL, "renameat2 could not be called.", e);
      }
    }

    private Page name(Path path) {
      byte[] bytes = (path + "\0").getBytes(Charset.forName(System.getProperty("native.encoding")));
      Page page = memory.allocate(bytes.length);
      Raw.copyFromArray(bytes, 0, page.address(), bytes.length);
      return page;
    }
  }
}
