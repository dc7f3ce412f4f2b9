package dev.weir.shuffle.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Counters;
import dev.weir.core.Faults;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.MemoryPool;
import dev.weir.memory.Page;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A spill directory with its memory, written and read in byte arrays. */
final class Rig implements AutoCloseable {
  final MemoryPool pool = new MemoryPool(256 << 20);
  final Reservation memory = pool.budget("test").reservation("test");
  final Counters counters = new Counters();
  final SpillDirectory directory;

  Rig(Path root) {
    this(settings(root), DiskBlocks.forThisSystem(), Faults.NONE);
  }

  Rig(Settings settings, DiskBlocks diskBlocks, Faults faults) {
    directory = new SpillDirectory(settings, memory, faults, diskBlocks);
  }

  static Settings settings(Path root) {
    return Settings.DEFAULTS.with("spill.dir", root.toString()).with("memory", "16m");
  }

  /** Returns bytes that compress the better, the longer their runs are. */
  static byte[] bytes(Random random, int length, int run) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    for (int index = 0; index < length; index++) {
      bytes[index] = bytes[index - index % run];
    }
    return bytes;
  }

  static List<Path> under(Path root, String ending) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.skip(1).filter(path -> path.toString().endsWith(ending)).toList();
    }
  }

  static void assertFails(ErrorCode code, String words, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(WeirException.class, e -> assertThat(e.code()).isEqualTo(code))
        .hasMessageContaining(words);
  }

  ShuffleFile create() {
    return directory.create(counters);
  }

  long append(ShuffleFile file, byte[] bytes) {
    try (Page page = memory.allocate(bytes.length)) {
      Raw.copyFromArray(bytes, 0, page.address(), bytes.length);
      return file.append(page.address(), bytes.length);
    }
  }

  byte[] read(ShuffleFile file, long position) {
    byte[] bytes = new byte[file.length(position)];
    try (Page page = memory.allocate(bytes.length)) {
      file.read(position, page.address(), bytes.length);
      Raw.copyToArray(page.address(), bytes, 0, bytes.length);
    }
    return bytes;
  }

  @Override
  public void close() {
    directory.close();
    memory.budget().close();
    pool.close();
  }
}
