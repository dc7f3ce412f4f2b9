package dev.weir.shuffle.files;

import static dev.weir.shuffle.files.Rig.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.core.Counter;
import dev.weir.core.Faults;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.memory.Page;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class ShuffleFileTest {
  @TempDir Path root;
  private final Random random = new Random(1);

  static List<DiskBlocks> waysToReserve() {
    return List.of(DiskBlocks.PORTABLE, DiskBlocks.forThisSystem());
  }

  @ParameterizedTest
  @MethodSource("waysToReserve")
  void framesOfAnySizeAndContentComeBack(DiskBlocks diskBlocks) throws IOException {
    Settings smallWindows = Rig.settings(root).with("spill.limit", "64m");
    try (Rig rig = new Rig(smallWindows, diskBlocks, Faults.NONE)) {
      ShuffleFile file = rig.create();
      Map<Long, byte[]> frames = new LinkedHashMap<>();
      for (int run : new int[] {500, 1, 6, 500}) {
        for (int length : new int[] {1, 7, 8, 4096, 65_535, 65_536, 65_537, 1_300_001}) {
          byte[] bytes = Rig.bytes(random, length, run);
          frames.put(rig.append(file, bytes), bytes);
          if (random.nextInt(4) == 0) {
            file.finish();
          }
        }
      }
      frames.forEach((position, bytes) -> assertThat(rig.read(file, position)).isEqualTo(bytes));
      file.finish();
      assertThat(rig.counters.get(Counter.SPILL_BYTES))
          .isEqualTo(frames.values().stream().mapToLong(bytes -> bytes.length).sum());
      assertThat(rig.counters.get(Counter.DISK_BYTES))
          .isEqualTo(Files.size(dataFile()))
          .isEqualTo(rig.directory.bytesOnDisk());
      file.close();
      file.close();
      assertThat(rig.directory.bytesOnDisk()).isZero();
      assertThat(Rig.under(root, ".shuffle")).isEmpty();
      assertFails(ErrorCode.CLOSED, "closed", () -> rig.read(file, 8));
      assertFails(ErrorCode.CLOSED, "closed", () -> rig.append(file, new byte[1]));
    }
  }

  @Test
  void compressionPausesWhileItDoesNotPayAndThenResumes() {
    try (Rig rig = new Rig(root)) {
      ShuffleFile file = rig.create();
      List<Long> sizes = new ArrayList<>();
      for (int frame = 0; frame < 8; frame++) {
        long before = rig.counters.get(Counter.DISK_BYTES);
        rig.append(file, Rig.bytes(random, 65_536, frame == 0 ? 1 : 1000));
        sizes.add(rig.counters.get(Counter.DISK_BYTES) - before);
      }
      assertThat(sizes.subList(0, 4)).allMatch(size -> size > 65_536 && size < 65_600);
      assertThat(sizes.subList(4, 8)).allMatch(size -> size < 2000);
    }
  }

  @Test
  void everyTruncationAndFlippedBitIsDetected() throws IOException {
    try (Rig rig = new Rig(root)) {
      ShuffleFile file = rig.create();
      long compressed = rig.append(file, Rig.bytes(random, 400, 100));
      long raw = rig.append(file, Rig.bytes(random, 30, 1));
      file.finish();
      byte[] whole = Files.readAllBytes(dataFile());
      List<byte[]> damaged = new ArrayList<>();
      for (int index = 0; index < whole.length; index++) {
        damaged.add(Arrays.copyOf(whole, index));
        for (int bit = 0; bit < 8; bit++) {
          damaged.add(whole.clone());
          damaged.getLast()[index] ^= (byte) (1 << bit);
        }
      }
      try (RandomAccessFile outside = new RandomAccessFile(dataFile().toFile(), "rw")) {
        for (byte[] bytes : damaged) {
          outside.seek(0);
          outside.write(bytes);
          outside.setLength(bytes.length);
          assertFails(
              ErrorCode.SHUFFLE_CORRUPT,
              "0.shuffle",
              () -> {
                rig.read(file, compressed);
                rig.read(file, raw);
              });
        }
      }
    }
  }

  @Test
  void aWrongPositionOrLengthIsRefused() {
    try (Rig rig = new Rig(root);
        Page page = rig.memory.allocate(4096)) {
      ShuffleFile file = rig.create();
      long position = rig.append(file, new byte[100]);
      for (int length : new int[] {-1, 0, 99, 101}) {
        assertFails(
            ErrorCode.SHUFFLE_CORRUPT, "length", () -> file.read(position, page.address(), length));
      }
      for (long wrong : new long[] {-1, 0, position + 1, 1000, 1L << 40}) {
        assertFails(ErrorCode.SHUFFLE_CORRUPT, "damaged", () -> file.length(wrong));
      }
    }
  }

  @Test
  void interruptedVirtualThreadsShareAFileWhileItGrows() throws Exception {
    try (Rig rig = new Rig(root);
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      Future<ShuffleFile> created =
          threads.submit(() -> {
            Thread.currentThread().interrupt();
            return rig.create();
          });
      ShuffleFile file = created.get();
      List<Future<Boolean>> stillInterrupted = new ArrayList<>();
      for (int task = 0; task < 200; task++) {
        byte[] bytes = Rig.bytes(random, 1 + random.nextInt(100_000), 1 + random.nextInt(50));
        stillInterrupted.add(
            threads.submit(() -> {
              Thread.currentThread().interrupt();
              assertThat(rig.read(file, rig.append(file, bytes))).isEqualTo(bytes);
              file.finish();
              return Thread.interrupted();
            }));
      }
      for (Future<Boolean> result : stillInterrupted) {
        assertThat(result.get()).isTrue();
      }
    }
  }

  @Test
  void theLimitIsKeptAndFreedSpaceCanBeUsedAgain() throws IOException {
    Settings limited = Rig.settings(root).with("spill.limit", "1m");
    try (Rig rig = new Rig(limited, DiskBlocks.forThisSystem(), Faults.NONE)) {
      byte[] bytes = Rig.bytes(random, 600_000, 1);
      ShuffleFile first = rig.create();
      ShuffleFile second = rig.create();
      rig.append(first, bytes);
      assertFails(
          ErrorCode.SPILL_LIMIT, "`spill.limit` is 1.0 MiB", () -> rig.append(second, bytes));
      long onDisk = 0;
      for (Path file : Rig.under(root, ".shuffle")) {
        onDisk += Files.size(file);
      }
      assertThat(onDisk).isEqualTo(rig.directory.bytesOnDisk()).isLessThanOrEqualTo(1 << 20);
      first.close();
      assertThat(rig.read(second, rig.append(second, bytes))).isEqualTo(bytes);
    }
  }

  @ParameterizedTest
  @EnumSource(DiskBlocks.class)
  @EnabledOnOs(OS.LINUX)
  void aFullDiskIsAnErrorThatSparesEarlierFrames(DiskBlocks diskBlocks) throws Exception {
    assumeTrue(succeeds("mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", root.toString()));
    Settings settings = Rig.settings(root).with("spill.limit", "16m");
    try (Rig rig = new Rig(settings, diskBlocks, Faults.NONE)) {
      ShuffleFile file = rig.create();
      byte[] bytes = Rig.bytes(random, 600_000, 1);
      long position = rig.append(file, bytes);
      assertFails(ErrorCode.SPILL_FAILED, "`spill.dir`", () -> rig.append(file, bytes));
      assertThat(rig.read(file, position)).isEqualTo(bytes);
    } finally {
      assertThat(succeeds("umount", root.toString())).isTrue();
    }
  }

  @Test
  void eachFrameReachesOneFaultPointAndAllocatesNothing() {
    List<Faults.Point> reached = new ArrayList<>();
    Settings manyThreads = Rig.settings(root).with("threads", "64");
    try (Rig rig = new Rig(manyThreads, DiskBlocks.PORTABLE, reached::add)) {
      assertThat(rig.pool.usedBytes()).isLessThanOrEqualTo(512 << 10);
      Page page = rig.memory.allocate(300_000);
      long held = rig.pool.usedBytes();
      ShuffleFile file = rig.create();
      file.read(file.append(page.address(), 300_000), page.address(), 300_000);
      assertThat(reached).containsExactly(Faults.Point.WRITE, Faults.Point.READ);
      assertThat(rig.memory.budget().peakBytes()).isEqualTo(held);
    }
  }

  private static boolean succeeds(String... command) throws InterruptedException {
    try {
      return new ProcessBuilder(command).start().waitFor() == 0;
    } catch (IOException _) {
      return false;
    }
  }

  private Path dataFile() throws IOException {
    return Rig.under(root, ".shuffle").getFirst();
  }
}
