package dev.weir.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Turns a generator's text, with a bar between values, into Parquet. DuckDB does the writing. */
final class GeneratedText {
  private GeneratedText() {}

  /** Takes each column as {@code name: 'type'}, and deletes the text. */
  static void toParquet(Path text, List<String> columns, Path parquet)
      throws IOException, SQLException {
    Path partial = text.resolveSibling(text.getFileName() + ".partial");
    try (Connection duck =
            DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
        Statement statement = duck.createStatement()) {
      statement.execute(
          "copy (from read_csv(%s, delim = '|', header = false, auto_detect = false, columns = {%s})) to %s (format parquet)"
              .formatted(Tpch.quote(text), String.join(", ", columns), Tpch.quote(partial)));
    }
    Files.delete(text);
    Files.move(partial, parquet);
  }
}
