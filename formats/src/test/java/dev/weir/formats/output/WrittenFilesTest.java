package dev.weir.formats.output;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.formats.Duck;
import dev.weir.formats.Mutations;
import dev.weir.formats.Options;
import dev.weir.formats.Scans;
import dev.weir.formats.csv.CsvTable;
import dev.weir.formats.encoding.OutputFormat;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.json.JsonTable;
import dev.weir.formats.parquet.ParquetFixture;
import dev.weir.formats.parquet.ParquetTable;
import dev.weir.formats.parquet.writing.ParquetOutput;
import dev.weir.formats.text.CsvOutput;
import dev.weir.formats.text.JsonOutput;
import dev.weir.tables.Table;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that Weir wrote, damaged in seeded ways. */
class WrittenFilesTest {
  @TempDir Path folder;
  private final Scans scans = new Scans("memory", "64m");

  @AfterEach
  void close() {
    scans.close();
  }

  private byte[] rewritten(String query, Function<StructType, OutputFormat<?>> format)
      throws SQLException {
    try (Duck duck = new Duck()) {
      duck.copy(query, folder.resolve("source.parquet"), "FORMAT parquet");
    }
    ParquetTable table =
        ParquetTable.open(
            "t",
            InputFile.list(List.of(folder.resolve("source.parquet"))),
            Map.of(),
            scans.context);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    return scans.context.withWorkspace(
        "test",
        workspace -> {
          StreamOutput<?> output = new StreamOutput<>(format.apply(table.schema()), workspace);
          scans.drain(
              table.scan(Scans.allColumns(table), List.of()), reader -> output.add(reader.batch()));
          output.finish().drainTo(bytes);
          return bytes.toByteArray();
        });
  }

  private static Options compressed(String codec) {
    return new Options("test", Map.of("compression", codec), List.of("compression"));
  }

  private void read(Table table) {
    StructField first = table.schema().field(0);
    Expression column = new ColumnRef(0, first.name(), first.dataType(), true);
    scans.drain(
        table.scan(Scans.allColumns(table), List.of(Functions.call("<=", column, column))),
        _ -> {});
  }

  @ParameterizedTest
  @CsvSource({
    "parquet, snappy",
    "parquet, none",
    "parquet, zstd",
    "parquet, lz4_raw",
    "csv, none",
    "csv, gzip",
    "json, none",
    "json, gzip"
  })
  void giveRowsOrAnErrorThatNamesThem(String format, String codec) throws Exception {
    byte[] whole =
        rewritten(
            ParquetFixture.everyType(30),
            schema ->
                switch (format) {
                  case "parquet" -> new ParquetOutput(schema, compressed(codec));
                  case "csv" -> new CsvOutput(schema, compressed(codec));
                  default -> new JsonOutput(schema, compressed(codec));
                });
    Mutations.assertRowsOrCodedErrors(
        whole,
        folder.resolve("mutated." + format + (codec.equals("gzip") ? ".gz" : "")),
        100,
        path -> {
          List<InputFile> files = InputFile.list(List.of(path));
          read(
              switch (format) {
                case "parquet" -> ParquetTable.open("t", files, Map.of(), scans.context);
                case "csv" -> CsvTable.open("t", files, Map.of(), null, scans.context);
                default -> new JsonTable("t", files, Map.of(), null, scans.context);
              });
        });
  }

  @Test
  void soDoesOneThatIsMostlyItsPageIndex() throws Exception {
    Mutations.assertRowsOrCodedErrors(
        rewritten(
            "SELECT range // 40000 AS n FROM range(100000)",
            schema -> new ParquetOutput(schema, compressed("none"))),
        folder.resolve("mutated.parquet"),
        300,
        path ->
            read(ParquetTable.open("t", InputFile.list(List.of(path)), Map.of(), scans.context)));
  }
}
