package dev.weir.shuffle.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Faults;
import dev.weir.errors.ErrorCode;
import dev.weir.memory.Page;
import dev.weir.memory.Raw;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedFilesTest {
  @SuppressWarnings("ArrayRecordComponent") // Nobody compares these.
  private record Written(SharedFiles.Slot slot, byte[] bytes) {}

  @TempDir Path root;

  private static Written write(Rig rig, byte[] bytes) {
    try (Page page = rig.memory.allocate(bytes.length)) {
      Raw.copyFromArray(bytes, 0, page.address(), bytes.length);
      return new Written(
          rig.directory.shared().write(page.address(), bytes.length, rig.counters), bytes);
    }
  }

  private static void checkAndFree(Rig rig, Written frame) {
    byte[] read = new byte[frame.bytes().length];
    try (Page page = rig.memory.allocate(read.length)) {
      frame.slot().read(page.address(), read.length);
      Raw.copyToArray(page.address(), read, 0, read.length);
    }
    assertThat(Arrays.mismatch(read, frame.bytes())).isEqualTo(-1);
    frame.slot().free();
  }

  @Test
  void framesKeepTheirBytesWhileOthersComeAndGoAroundThem() {
    Random random = new Random(1);
    try (Rig rig =
        new Rig(
            Rig.settings(root).with("spill.limit", "8m"),
            DiskBlocks.forThisSystem(),
            Faults.NONE)) {
      List<Written> live = new ArrayList<>();
      // In all, several times the limit passes through the file.
      for (int step = 0; step < 1500; step++) {
        live.add(
            write(
                rig,
                Rig.bytes(
                    random,
                    1 + random.nextInt(1 << random.nextInt(10, 19)),
                    step % 3 == 0 ? 50 : 1)));
        while (live.size() > random.nextInt(20, 60)) {
          checkAndFree(rig, live.remove(random.nextInt(live.size())));
        }
      }
      live.forEach(frame -> checkAndFree(rig, frame));
      assertThat(rig.directory.bytesOnDisk()).isZero();
    }
  }

  @Test
  void aFrameThatIsRefusedLeavesTheOthersAndTheirFileUsable() {
    Random random = new Random(2);
    try (Rig rig =
        new Rig(
            Rig.settings(root).with("spill.limit", "1m"),
            DiskBlocks.forThisSystem(),
            Faults.NONE)) {
      Written first = write(rig, Rig.bytes(random, 1000, 1));
      Rig.assertFails(
          ErrorCode.SPILL_LIMIT, "spill.limit", () -> write(rig, Rig.bytes(random, 2 << 20, 1)));
      assertThat(rig.directory.bytesOnDisk()).isLessThan(2000);
      checkAndFree(rig, write(rig, Rig.bytes(random, 500_000, 1)));
      checkAndFree(rig, first);
    }
  }
}
