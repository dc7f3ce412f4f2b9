package dev.weir.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.FaultyEngines;
import dev.weir.Weir;
import dev.weir.core.Faults;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.output.Trees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Troubles the Nth step of a write that also makes a checkpoint, for every N. */
@Tag("sweep")
class FaultsTest extends DeltaFixture {
  private static void insert(Weir engine, Object table, String verb) {
    engine.sql("INSERT " + verb + " delta.`" + table + "` VALUES (2, 'a'), (3, 'b')");
  }

  private void create(int step) {
    table = folder.resolve("t" + step);
    writer("SELECT 1 AS i, 'a' AS p")
        .partitionBy("p")
        .option("delta.checkpointInterval", 1)
        .save(table.toString());
  }

  /** Returns whether the write is in, having checked that it is whole and that others agree. */
  private boolean landed(String verb) throws IOException {
    List<List<Object>> found = rows(read());
    assertSame(found, Kernel.rows(table));
    boolean landed = Files.exists(commit(1));
    assertThat(found.stream().map(List::getFirst).sorted().toList().toString())
        .isEqualTo(!landed ? "[1]" : verb.equals("INTO") ? "[1, 2, 3]" : "[2, 3]");
    return landed;
  }

  @ParameterizedTest
  @CsvSource({
    "WRITE, false, INTO",
    "WRITE, true, INTO",
    "READ, false, OVERWRITE",
    "READ, true, INTO",
    "ALLOCATE, false, INTO",
    "CANCELLATION_CHECK, false, OVERWRITE"
  })
  void theOutcomeThatIsReportedIsTheTrueOne(Faults.Point failing, boolean interrupts, String verb)
      throws IOException {
    Thread caller = Thread.currentThread();
    AtomicInteger left = new AtomicInteger();
    Faults faults =
        point -> {
          if (point == failing && left.decrementAndGet() == 0) {
            if (!interrupts) {
              throw new WeirException(ErrorCode.IO_FAILED, "Injected.");
            }
            caller.interrupt();
          }
        };
    try (Weir troubled = FaultyEngines.open(faults)) {
      create(0);
      for (int step = 1; left.get() <= 0; step++) {
        left.set(step);
        boolean done = true;
        try {
          insert(troubled, table, verb);
        } catch (WeirException e) {
          assertThat(e.code())
              .as(e.getMessage())
              .isEqualTo(interrupts ? ErrorCode.CANCELLED : ErrorCode.IO_FAILED);
          done = false;
        }
        Thread.interrupted();
        assertThat(landed(verb)).as("step %d", step).isEqualTo(done);
        assertThat(dataFiles()).hasSize(done ? 3 : 1);
        if (done) {
          create(step);
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"WRITE", "READ", "ALLOCATE"})
  void soIsThatOfAMerge(Faults.Point failing) throws IOException {
    AtomicInteger left = new AtomicInteger();
    writer("SELECT id AS i FROM range(3)").save(table.toString());
    try (Weir troubled =
        FaultyEngines.open(point -> {
          if (point == failing && left.decrementAndGet() == 0) {
            throw new WeirException(ErrorCode.IO_FAILED, "Injected.");
          }
        })) {
      long merges = 0;
      for (int step = 1; left.get() <= 0 && merges < 5; step++) {
        left.set(step);
        try {
          troubled.sql(
              "MERGE INTO delta.`"
                  + table
                  + "` t USING range(1) n ON t.i >= 2 WHEN MATCHED THEN UPDATE SET i = i + 1");
          merges++;
        } catch (WeirException e) {
          assertThat(e.code()).as(e.getMessage()).isEqualTo(ErrorCode.IO_FAILED);
        }
        assertSame(Kernel.rows(table), List.of(List.of(0L), List.of(1L), List.of(2 + merges)));
        assertThat(dataFiles()).as("step %d", step).hasSize(1 + (int) merges);
      }
      assertThat(merges).isPositive();
    }
  }

  /** A copy of the table made at a step is what a kill at that step would leave. */
  @Test
  void aKillAtAnyStepLeavesOneVersionOrTheNext() throws IOException {
    create(0);
    Path live = table;
    List<Path> images = new ArrayList<>();
    Faults copy =
        point -> {
          if (point == Faults.Point.WRITE) {
            images.add(copy(live, folder.resolve("image" + images.size())));
          }
        };
    try (Weir watched = FaultyEngines.open(copy)) {
      insert(watched, live, "OVERWRITE");
    }
    Set<Boolean> outcomes = new HashSet<>();
    for (Path image : images) {
      table = image;
      outcomes.add(landed("OVERWRITE"));
      long before = read().count();
      insert(weir, image, "INTO");
      assertThat(Kernel.rows(image)).hasSize((int) before + 2);
    }
    assertThat(outcomes).hasSize(2);
  }

  private static Path copy(Path from, Path to) {
    try {
      for (Path path : Trees.list(from)) {
        Files.copy(path, to.resolve(from.relativize(path)));
      }
      return to;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aCheckpointThatTheFirstReleaseLeftUnfinishedIsPassedOver() throws IOException {
    append("SELECT 1 AS i");
    append("SELECT 2 AS i");
    Files.writeString(table.resolve("_delta_log/%020d.checkpoint.parquet".formatted(1)), "PAR1");
    append("SELECT 3 AS i");
    assertThat(read().count()).isEqualTo(3);
  }
}
