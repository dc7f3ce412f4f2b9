package dev.weir.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.DataFrame;
import dev.weir.errors.ErrorCode;
import dev.weir.types.StructField;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Delta Lake's own reference tables, which Spark wrote. */
@EnabledIfSystemProperty(named = "weir.data", matches = ".+")
class ReferenceTablesTest extends DeltaFixture {
  private static Path data() {
    return Path.of(System.getProperty("weir.data"), "delta");
  }

  static List<Path> tables() throws IOException {
    try (Stream<Path> all = Files.list(data())) {
      return all.filter(Files::isDirectory).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("tables")
  void everyVersionHasKernelsRows(Path reference) throws IOException {
    table = reference;
    assertThat(read().columns())
        .containsExactlyElementsOf(Kernel.latest(table).getSchema().fieldNames());
    assertThat(read().count()).isPositive().isEqualTo(Kernel.rows(table).size());
    for (long version = 0; version <= Kernel.latest(table).getVersion(); version++) {
      assertSame(
          rows(weir.read().option("versionAsOf", version).load(table.toString())),
          Kernel.rows(table, version));
    }
  }

  @ParameterizedTest
  @MethodSource("tables")
  void pruningLosesNoRow(Path reference) {
    table = reference;
    DataFrame files = read();
    files.createOrReplaceTempView("files");
    weir.createDataFrame(files.collectBatch()).createOrReplaceTempView("copied");
    for (StructField column : files.schema().fields()) {
      if (!column.dataType().kind().isNested()) {
        List<Object> values = new ArrayList<>();
        weir.sql("SELECT min(%s), max(%<s) FROM copied".formatted(column.name()))
            .collectAsList()
            .forEach(row -> values.addAll(Arrays.asList(row.get(0), row.get(1))));
        for (String test :
            List.of(
                "= :v",
                "< :v",
                ">= :v",
                "IS NULL OR :v IS NULL",
                "IS NOT NULL AND :v IS NOT NULL")) {
          for (Object value : values) {
            String where = " WHERE " + column.name() + " " + test;
            Map<String, Object> given = Collections.singletonMap("v", value);
            assertSame(
                rows(weir.sql("SELECT * FROM files" + where, given)),
                rows(weir.sql("SELECT * FROM copied" + where, given)));
          }
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("tables")
  void kernelReadsWhatWeirAppends(Path reference) throws IOException {
    try (Stream<Path> all = Files.walk(reference)) {
      for (Path file : all.toList()) {
        Files.copy(file, table.resolve(reference.relativize(file)));
      }
    }
    List<List<Object>> once = Kernel.rows(table);
    read().write().mode("append").save(table.toString());
    assertSame(Kernel.rows(table), Stream.of(1, 2).flatMap(_ -> once.stream()).toList());
    weir.read().load(reference.toString()).write().mode("overwrite").save(table.toString());
    assertSame(Kernel.rows(table), once);
    assertSame(rows(read()), once);
  }

  @Test
  void plainParquetIsRefused() {
    Path deleted = data().resolve("dv-partitioned-with-checkpoint");
    for (String part : List.of("", "/part=1", "/part=1/*.parquet", "/*/*.parquet")) {
      assertFails(
          ErrorCode.UNSUPPORTED, "is a Delta table", () -> weir.read().parquet(deleted + part));
    }
    assertThat(weir.read().json(deleted + "/_delta_log/*.json").count()).isPositive();
  }
}
