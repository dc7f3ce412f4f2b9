package dev.weir.shuffle.files;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import net.openhft.chronicle.core.Jvm;

/**
 * A way to give a file its disk blocks before they are mapped, so that a full disk is an {@link
 * IOException} here and not a fault in the middle of a write.
 */
enum DiskBlocks {
  /** Writes zeros, which works on any system. */
  PORTABLE,
  /** Asks Linux for the blocks, without writing them. */
  LINUX;

  private static final byte[] ZEROS = new byte[8192];

  static DiskBlocks forThisSystem() {
    return System.getProperty("os.name").equals("Linux") ? LINUX : PORTABLE;
  }

  void reserve(RandomAccessFile file, long offset, long length) throws IOException {
    // Where the call fails, writing either works (not every file system has it) or says why not.
    if (this == LINUX && Linux.allocate(file, offset, length)) {
      return;
    }
    file.seek(offset);
    for (long left = length; left > 0; left -= ZEROS.length) {
      file.write(ZEROS, 0, (int) Math.min(left, ZEROS.length));
    }
  }

  private static final class Linux {
    private static final MethodHandle FALLOCATE =
        Linker.nativeLinker()
            .downcallHandle(
                Linker.nativeLinker().defaultLookup().findOrThrow("posix_fallocate"),
                FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG));

    static boolean allocate(RandomAccessFile file, long offset, long length) throws IOException {
      int descriptor = requireNonNull(Jvm.<Integer>getValue(file.getFD(), "fd"));
      try {
        return (int) FALLOCATE.invokeExact(descriptor, offset, length) == 0;
      } catch (Throwable e) {
        throw new WeirException(ErrorCode.INTERNAL, "posix_fallocate could not be called.", e);
      }
    }
  }
}
