package dev.weir;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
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
