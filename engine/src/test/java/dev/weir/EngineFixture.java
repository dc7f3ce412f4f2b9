package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** An engine for each test. */
abstract class EngineFixture {
  Weir weir;

  @BeforeEach
  void open() {
    weir = Weir.builder().memory("256m").threads(2).open();
  }

  @AfterEach
  void close() {
    weir.close();
  }

  /** Makes every join shuffle, and every shuffle go through files. */
  void shuffleThroughFiles() {
    weir.conf().set("shuffle.mode", "files");
    weir.conf().set("broadcast.threshold", -1);
  }

  /** Also makes batches and tables tiny, and every hash the same. */
  void beHarsh() {
    shuffleThroughFiles();
    weir.conf().set("testing.batch.rows", 2);
    weir.conf().set("testing.table.rows", 4);
    weir.conf().set("testing.expression.bytes", 1);
    weir.conf().set("testing.hash.constant", true);
  }

  static Path outsideData(String folder) {
    String root = System.getProperty("weir.data");
    assumeTrue(root != null, "Needs -Dweir.data");
    return Path.of(root, folder);
  }

  static List<String> rows(DataFrame frame) {
    return frame.collectAsList().stream().map(Row::toString).toList();
  }

  List<String> rows(String sql) {
    return rows(weir.sql(sql));
  }

  /** Returns the rows as text, in no particular order. */
  static List<String> sorted(DataFrame frame) {
    return rows(frame).stream().sorted().toList();
  }

  /** Runs a query, and returns its plan as it ran. */
  String ran(DataFrame frame) {

    try (RowIterator rows = frame.toLocalIterator()) {
      return rows.report().plan();
    }
  }

  static void assertFails(ErrorCode code, String text, ThrowingCallable action) {
    assertThatThrownBy(action)
        .isInstanceOfSatisfying(
            WeirException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code))
        .hasMessageContaining(text);
  }

  record Employee(int id, String name, Integer dept) {}

  record Department(int dept, String title) {}

  DataFrame employees() {
    return weir.createDataFrame(
        List.of(
            new Employee(1, "Alice", 101),
            new Employee(2, "Bob", 102),
            new Employee(3, "Charlie", null),
            new Employee(4, "David", 104),
            new Employee(5, "Eve", 101)),
        Employee.class);
  }

  DataFrame departments() {
    return weir.createDataFrame(
        List.of(
            new Department(101, "HR"), new Department(102, "IT"), new Department(103, "Marketing")),
        Department.class);
  }
}
