package dev.weir.testing;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;

/**
 * The tables of TPC-DS, and its queries as a folder of files has them. Writing the tables needs
 * DuckDB's driver on the class path.
 */
public final class Tpcds {
  private static final List<Table> GENERATED =
      Table.getBaseTables().stream().filter(table -> table != Table.DBGEN_VERSION).toList();
  public static final List<String> TABLES = GENERATED.stream().map(Table::getName).toList();

  /** The generator's names for columns that the queries know by others. */
  private static final Map<String, String> RENAMED =
      Map.of("c_last_review_date_sk", "c_last_review_date");

  private Tpcds() {}

  /**
   * Returns the text of each query in a folder by its name, such as {@code 14a}, in their order.
   */
  public static Map<String, String> queries(Path folder) throws IOException {
    Map<String, String> queries = new LinkedHashMap<>();
    for (int number = 1; number <= 99; number++) {
      for (String name : List.of("" + number, number + "a", number + "b")) {
        Path file = folder.resolve("q" + name + ".sql");
        if (Files.exists(file)) {
          queries.put(name, Files.readString(file));
        }
      }
    }
    return queries;
  }

  /**
   * Returns a query as DuckDB takes it. It quotes names in another way, reserves {@code at}, and
   * rounds the double 0.575 down, where Spark rounds its digits.
   */
  public static String forDuckDb(String query) {
    return query
        .replace('`', '"')
        .replace(") at,", ") \"at\",")
        .replaceFirst("round\\((ss_qty/.*),2\\)", "round(($1)::decimal(18,9),2)::double");
  }

  /**
   * Returns a query with all its rows, so that its answer does not depend on how ties are sorted.
   */
  public static String withoutLimit(String query) {
    return query.replaceFirst("(?i)LIMIT 100\\s*;\\s*$", "");
  }

  /** Writes each table that is not yet in a folder as Parquet. */
  public static void write(Path folder, double scale) throws IOException, SQLException {
    Files.createDirectories(folder);
    for (Table table : GENERATED) {
      if (!table.isChild() && !Files.exists(Tpch.file(folder, table.getName()))) {
        write(table, Session.getDefaultSession().withScale(scale), folder);
      }
    }
  }

  /** The returns of a table of sales are made together with it. */
  private static void write(Table table, Session session, Path folder)
      throws IOException, SQLException {
    Path text = folder.resolve(table.getName() + ".dat");
    Path returned = folder.resolve(table.getName() + ".returns.dat");
    try (Writer out = Files.newBufferedWriter(text);
        Writer returns = Files.newBufferedWriter(returned)) {
      for (List<List<String>> rows : Results.constructResults(table, session)) {
        for (int at = 0; at < rows.size(); at++) {
          (at == 0 ? out : returns).append(line(rows.get(at)));
        }
      }
    }
    if (table.hasChild()) {
      toParquet(table.getChild(), returned, folder);
    }
    Files.deleteIfExists(returned);
    toParquet(table, text, folder);
  }

  private static String line(List<String> values) {
    StringJoiner line = new StringJoiner("|", "", "\n");
    values.forEach(value -> line.add(Objects.requireNonNullElse(value, "")));
    return line.toString();
  }

  private static void toParquet(Table table, Path text, Path folder)
      throws IOException, SQLException {
    GeneratedText.toParquet(
        text,
        Arrays.stream(table.getColumns()).map(Tpcds::declared).toList(),
        Tpch.file(folder, table.getName()));
  }

  private static String declared(Column column) {
    ColumnType type = column.getType();
    return "%s: '%s'"
        .formatted(
            RENAMED.getOrDefault(column.getName(), column.getName()),
            switch (type.getBase()) {
              case IDENTIFIER -> "bigint";
              case INTEGER -> "integer";
              case DATE -> "date";
              case DECIMAL ->
                  "decimal(%d,%d)"
                      .formatted(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
              case VARCHAR, CHAR, TIME -> "varchar";
            });
  }
}
