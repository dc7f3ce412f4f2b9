package dev.weir.stress;

import static dev.weir.stress.Sql.open;
import static dev.weir.stress.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.Internals;
import dev.weir.Weir;
import dev.weir.core.Faults;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What whole queries do when their spill files, or the disk under them, let them down. */
class DiskTroubleTest {
  private static final Question SPILLS = Question.of(1, 400_000);

  @TempDir Path spill;

  private void harmEveryFile(String harm) {
    try (Stream<Path> all = Files.walk(spill)) {
      for (Path file :
          all.filter(path -> path.toFile().isFile() && path.toFile().length() > 100).toList()) {
        try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
          switch (harm) {
            case "truncate" -> bytes.setLength(40);
            case "overwrite" -> bytes.write(new byte[(int) bytes.length()]);
            default -> Files.delete(file);
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Weir openHarmed(String harm, AtomicInteger times) {
    return Internals.open(
        Weir.builder()
            .memory("16m")
            .threads(1)
            .config("spill.dir", spill.toString())
            .config("shuffle.mode", "files"),
        point -> {
          if (point == Faults.Point.READ && times.getAndDecrement() > 0) {
            harmEveryFile(harm);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"truncate", "overwrite", "delete"})
  void lostExchangeOutputIsMadeAgainWithEachRowOnce(String harm) {
    try (Weir weir = openHarmed(harm, new AtomicInteger(1))) {
      assertThat(
              weir.range(10_000).repartition(7).collectAsList().stream()
                  .map(row -> row.getLong(0))
                  .sorted())
          .containsExactlyElementsOf(LongStream.range(0, 10_000).boxed().toList());
    }
  }

  @Test
  void filesThatAreLostEveryTimeFailTheQueryAndNotTheEngine() {
    AtomicInteger times = new AtomicInteger(Integer.MAX_VALUE);
    try (Weir weir = openHarmed("truncate", times)) {
      assertThatThrownBy(() -> Question.of(5, 1000).ask(weir))
          .hasMessageContaining("[SHUFFLE_CORRUPT]");
      times.set(0);
      Question.of(5, 1000).ask(weir);
    }
  }

  @Test
  void aDamagedCacheIsAnErrorUntilItIsCachedAgain() {
    try (Weir weir = open("memory", "16m", "spill.dir", spill.toString())) {
      weir.sql("CREATE TEMPORARY VIEW t AS SELECT xxhash64(id) AS h FROM range(3000000)");
      weir.sql("CACHE TABLE t");
      String answer = rows(weir, "SELECT bit_xor(h) FROM t");
      harmEveryFile("overwrite");
      assertThatThrownBy(() -> rows(weir, "SELECT bit_xor(h) FROM t"))
          .hasMessageContaining("[SHUFFLE_CORRUPT]");
      weir.sql("UNCACHE TABLE t");
      weir.sql("CACHE TABLE t");
      assertThat(rows(weir, "SELECT bit_xor(h) FROM t")).isEqualTo(answer);
    }
  }

  private static void failsAndGoesOn(Weir weir, String message) {
    assertThatThrownBy(() -> SPILLS.ask(weir)).hasMessageContaining(message);
    assertThat(Internals.bytesOnDisk(weir)).isZero();
    Question.of(1, 1000).ask(weir);
  }

  @Test
  void theSpillLimitHolds() {
    try (Weir weir = open("memory", "16m", "spill.dir", spill.toString(), "spill.limit", "2m")) {
      failsAndGoesOn(weir, "[SPILL_LIMIT]");
    }
  }

  @Test
  void aFolderThatCannotBeWrittenIsNamed() throws IOException {
    Path folder = Files.createFile(spill.resolve("a-file")).resolve("below");
    try (Weir weir = open("memory", "16m", "spill.dir", folder.toString())) {
      failsAndGoesOn(weir, "a-file");
    }
  }

  @Test
  void aFileSystemThatIsReallyFull() throws InterruptedException {
    assumeTrue(succeeds("mount", "-t", "tmpfs", "-o", "size=3m", "weir-test", spill.toString()));
    try (Weir weir = open("memory", "16m", "spill.dir", spill.toString(), "spill.limit", "1g")) {
      failsAndGoesOn(weir, "[SPILL_FAILED]");
    } finally {
      assertThat(succeeds("umount", "-l", spill.toString())).isTrue();
    }
  }

  private static boolean succeeds(String... command) throws InterruptedException {
    try {
      return new ProcessBuilder(command).start().waitFor() == 0;
    } catch (IOException _) {
      return false;
    }
  }
}
