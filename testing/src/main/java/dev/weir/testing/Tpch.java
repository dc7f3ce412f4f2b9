package dev.weir.testing;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;

/** The tables and queries of TPC-H. Writing the tables needs DuckDB's driver on the class path. */
public final class Tpch {
  public static final int QUERIES = 22;
  public static final List<String> TABLES =
      TpchTable.getTables().stream().map(TpchTable::getTableName).toList();

  private Tpch() {}

  /** Returns the text of a query, from 1. That of the 15th first defines a view. */
  public static String query(int number) {
    try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      return new String(Objects.requireNonNull(text).readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Path file(Path folder, String table) {
    return folder.resolve(table + ".parquet");
  }

  /** Writes each table that is not yet in a folder as Parquet, with decimal(15,2) for money. */
  public static void write(Path folder, double scale) throws IOException, SQLException {
    Files.createDirectories(folder);
    for (TpchTable<?> table : TpchTable.getTables()) {
      if (!Files.exists(file(folder, table.getTableName()))) {
        write(table, scale, folder);
      }
    }
  }

  private static void write(TpchTable<?> table, double scale, Path folder)
      throws IOException, SQLException {
    Path text = folder.resolve(table.getTableName() + ".tbl");
    try (Writer out = Files.newBufferedWriter(text)) {
      for (TpchEntity row : table.createGenerator(scale, 1, 1)) {
        String line = row.toLine();
        // Each line ends with a separator.
        out.append(line, 0, line.length() - 1).append('\n');
      }
    }
    GeneratedText.toParquet(
        text,
        table.getColumns().stream()
            .map(column -> column.getColumnName() + ": '" + type(column) + "'")
            .toList(),
        file(folder, table.getTableName()));
  }

  /** Returns a path as a string constant of DuckDB's. */
  public static String quote(Path path) {
    return "'" + path.toString().replace("'", "''") + "'";
  }

  private static String type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "bigint";
      case INTEGER -> "integer";
      case DATE -> "date";
      case DOUBLE -> "decimal(15,2)";
      case VARCHAR -> "varchar";
    };
  }

  /** Returns a script's statements for Spark, which has no typed literal for decimals. */
  public static List<String> forSpark(String script) {
    return List.of(
        script
            .replaceAll("(?m)^--.*", "")
            .replaceAll("(?i)decimal '([0-9.]+)'", "$1")
            .replace("REPLACE VIEW", "REPLACE TEMPORARY VIEW")
            .strip()
            .split(";", 0));
  }
}
