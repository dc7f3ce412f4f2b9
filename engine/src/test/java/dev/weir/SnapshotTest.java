package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Faults;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.testing.Jvm;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A snapshot gives a table back whole, or is refused. */
class SnapshotTest extends EngineFixture {
  @TempDir Path root;

  /** The table of the fixture, which has every kind of type. */
  private static MemoryTable create(Weir engine) {
    engine.sql(
        """
        CREATE TABLE t (id INT, code CHAR(3) COMMENT 'a code', at TIMESTAMP, local TIMESTAMP_NTZ, day DATE, price DECIMAL(20, 2), tiny TINYINT NOT NULL,
          ratio FLOAT, ok BOOLEAN, bytes BINARY, nothing VOID, `a = b` STRUCT<`x, y`: ARRAY<INT>>, tags MAP<STRING, DOUBLE>, PRIMARY KEY (code, id))
          TBLPROPERTIES ('retention.rows' = 50, 'retention.column' = 'at', 'retention.age' = '900000h');
        CREATE INDEX by_day ON t (day, price);
        INSERT INTO t SELECT 40 - id, string(id % 3), timestamp_seconds(2000000000 + id), TIMESTAMP_NTZ '1500-01-01 01:02:03', date_add(DATE '1000-01-01', int(id)), id / 4, id,
          nullif(id, 3), id > 5, binary(string(id)), NULL, struct(array(id, NULL)), map('k', id) FROM range(40);
        DELETE FROM t WHERE id % 7 = 0;
        UPDATE t SET price = 0 WHERE id = 30\
        """);
    return engine.memoryTable("t");
  }

  private void assertRestores(Path folder) {
    try (MemoryTable copy = weir.restoreTable("copy", folder)) {
      assertThat(copy.position()).contains("p0=7\né");
      assertThat(copy.toDF().collectAsList()).isEqualTo(weir.table("t").collectAsList());
      assertThat(copy.schema()).isEqualTo(weir.memoryTable("t").schema());
      assertThat(rows("DESCRIBE copy")).isEqualTo(rows("DESCRIBE t"));
      assertThat(copy.lookup("tiny").find("1  ", 30).getInt(0, 0)).isEqualTo(10);
      assertThat(ran(weir.sql("SELECT id FROM copy WHERE day = DATE '1000-01-03'")))
          .contains("by index by_day");
      assertFails(
          ErrorCode.DUPLICATE_KEY, "key", () -> weir.sql("INSERT INTO copy SELECT * FROM t"));
      weir.sql("INSERT INTO copy (id, code, tiny) SELECT id, 'new', 0 FROM range(30)");
      assertThat(copy.size()).isEqualTo(50);
    }
  }

  @Test
  void itGivesBackRowsKeysIndexesRetentionAndPosition() throws SQLException {
    Path folder = root.resolve("a [b]/k=v*");
    MemoryTable table = create(weir);
    table.snapshot(folder, "earlier");
    table.snapshot(folder, "p0=7\né");
    assertRestores(folder);
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
      table.snapshot(root.resolve("plain"));
      ResultSet rows =
          duck.createStatement()
              .executeQuery("SELECT count(*), sum(id)::BIGINT FROM '" + root + "/plain/*.parquet'");
      assertThat(PreparedTest.rows(ColumnBatch.from(rows)))
          .isEqualTo(rows("SELECT count(*), sum(id) FROM t"));
    }
    weir.sql("TRUNCATE TABLE t");
    table.snapshot(root.resolve("plain"));
    MemoryTable empty = weir.restoreTable("empty", root.resolve("plain"));
    assertThat(empty.size()).isZero();
    assertThat(empty.position()).isEmpty();
  }

  @Test
  void theFirstFormatStillOpens() {
    var _ = create(weir);
    assertRestores(Path.of("src/test/resources/snapshot-v1"));
  }

  @Test
  void itHasJustTheRowsOfItsPositionWhileWritersGoOn() {
    try (MemoryTable table = weir.createTable("t", "id BIGINT, v BIGINT", "id")) {
      table.append(weir.range(200_000).selectExpr("id", "0L"));
      ChangeBatch changes = table.newChanges();
      table.apply(changes.position("0"));
      CompletableFuture<Void> saving = CompletableFuture.runAsync(() -> table.snapshot(root));
      for (long step = 1; !saving.isDone(); step++) {
        changes.clear().upsert().add(step * 7919 % 200_000).add(step).endRow();
        table.apply(changes.position(Long.toString(step)));
      }
      saving.join();
      MemoryTable copy = weir.restoreTable("copy", root);
      long steps = Long.parseLong(copy.position().orElseThrow());
      assertThat(rows("SELECT count(*), count_if(v > 0), max(v) FROM copy"))
          .containsExactly("[200000,%d,%d]".formatted(Math.min(steps, 200_000), steps));
      table.snapshot(root);
      assertThat(weir.restoreTable("again", root).toDF().collectAsList())
          .isEqualTo(table.toDF().collectAsList());
    }
  }

  @Test
  void damageIsRefusedByName() throws IOException {
    create(weir).snapshot(root, "p0=7\né");
    for (String name : List.of("_manifest", "rows-1.parquet")) {
      Path file = root.resolve(name);
      byte[] whole = Files.readAllBytes(file);
      for (int at = 0; at < whole.length; at += whole.length / 23) {
        byte[] flipped = whole.clone();
        flipped[at] ^= 1;
        for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, at))) {
          Files.write(file, damaged);
          assertFails(
              ErrorCode.MALFORMED_FILE,
              file + " is damaged",
              () -> weir.restoreTable("copy", root));
        }
      }
      Files.delete(file);
      assertFails(
          name.startsWith("_") ? ErrorCode.FILE_NOT_FOUND : ErrorCode.MALFORMED_FILE,
          name,
          () -> weir.restoreTable("copy", root));
      Files.write(file, whole);
    }
    assertRestores(root);

    String text =
        Files.readString(root.resolve("_manifest"))
            .replace("weir-snapshot 1", "weir-snapshot 2")
            .replaceFirst(".{8}\n$", "");
    java.util.zip.CRC32C checksum = new java.util.zip.CRC32C();
    checksum.update(text.getBytes(StandardCharsets.US_ASCII));
    Files.writeString(root.resolve("_manifest"), "%s%08x\n".formatted(text, checksum.getValue()));
    assertFails(ErrorCode.UNSUPPORTED, "format 2", () -> weir.restoreTable("copy", root));
    Files.writeString(root.resolve("notes.txt"), "mine");
    assertFails(ErrorCode.OUTPUT_EXISTS, "notes.txt", () -> weir.memoryTable("t").snapshot(root));
  }

  @Test
  void aFailureAtAnyStepLeavesTheOldOne() {
    AtomicInteger left = new AtomicInteger();
    Faults faults =
        point -> {
          if (point == Faults.Point.WRITE && left.decrementAndGet() == 0) {
            throw new WeirException(ErrorCode.IO_FAILED, "Injected.");
          }
        };
    try (Weir troubled = Weir.builder().memory("64m").faults(faults).open();
        MemoryTable table = troubled.createTable("t", "id BIGINT", "id")) {
      table.append(troubled.range(10));
      table.snapshot(root, "0");
      String saved = "0";
      for (int step = 1; left.get() <= 0; step++) {
        left.set(step);
        try {
          table.snapshot(root, Integer.toString(step));
          saved = Integer.toString(step);
        } catch (WeirException e) {
          assertThat(e.code()).isEqualTo(ErrorCode.IO_FAILED);
        }
        try (MemoryTable copy = weir.restoreTable("copy", root)) {
          assertThat(copy.position()).contains(saved);
          assertThat(weir.read().parquet(root.toString()).count()).isEqualTo(10);
        }
      }
    }
  }

  /** Takes a snapshot to a folder, and stops for good at some write, where it says so. */
  static final class Saver {
    private Saver() {}

    public static void main(String[] arguments) {
      AtomicInteger left = new AtomicInteger(Integer.parseInt(arguments[1]));
      Faults faults =
          point -> {
            if (point == Faults.Point.WRITE && left.decrementAndGet() == 0) {
              System.out.println("stopped");
              new CompletableFuture<>().join();
            }
          };
      try (Weir engine = Weir.builder().memory("64m").faults(faults).open();
          MemoryTable table = engine.createTable("t", "id BIGINT", "id")) {
        table.append(engine.range(300_000));
        table.snapshot(Path.of(arguments[0]), "new");
        System.out.println("saved");
      }
    }
  }

  @Tag("sweep")
  @Test
  void aProcessThatIsKilledAtAnyStepLeavesTheOldOneWhole() throws Exception {
    MemoryTable table = weir.createTable("t", "id BIGINT", "id");
    table.append(weir.range(10));
    table.snapshot(root, "old");
    boolean saved = false;
    for (int step = 1; !saved; step++) {
      Process saver =
          Jvm.of(Saver.class.getName(), root.toString(), Integer.toString(step))
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      String said = saver.inputReader(StandardCharsets.UTF_8).readLine();
      saver.destroyForcibly().waitFor();
      assertThat(said).isIn("stopped", "saved");
      saved = said.equals("saved");
      try (MemoryTable copy = weir.restoreTable("copy", root)) {
        assertThat(copy.position()).contains(saved ? "new" : "old");
        assertThat(copy.size()).isEqualTo(saved ? 300_000 : 10);
      }
      assertThat(step > 2 || !saved).isTrue();
    }
    assertThat(root.toFile().list()).as("what the kills left is gone").hasSize(3);
  }
}
