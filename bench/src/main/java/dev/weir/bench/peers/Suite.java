package dev.weir.bench.peers;

import dev.weir.testing.Tpcds;
import dev.weir.testing.Tpch;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Some tables in Parquet files, and queries of them by name.
 *
 * @param forDuckDb turns a query into DuckDB's dialect
 */
public record Suite(
    Map<String, Path> tables, Map<String, String> queries, UnaryOperator<String> forDuckDb) {

  public static Suite tpch(double scale) throws IOException, SQLException {
    Path folder = Tables.FOLDER.resolve("tpch-" + scale);
    Tpch.write(folder, scale);
    Map<String, String> queries = new LinkedHashMap<>();
    IntStream.rangeClosed(1, Tpch.QUERIES).forEach(at -> queries.put("" + at, Tpch.query(at)));
    return new Suite(files(folder, Tpch.TABLES), queries, UnaryOperator.identity());
  }

  public static Suite tpcds(double scale, Path queryFolder) throws IOException, SQLException {
    Map<String, String> queries = Tpcds.queries(queryFolder);
    if (queries.isEmpty()) {
      throw new IllegalArgumentException(
          "Name the folder of q1.sql to q99.sql with queries=FOLDER.");
    }
    Path folder = Tables.FOLDER.resolve("tpcds-" + scale);
    Tpcds.write(folder, scale);
    return new Suite(files(folder, Tpcds.TABLES), queries, Tpcds::forDuckDb);
  }

  /** Returns 40 queries of one wide table, which has eight million rows at scale 1. */
  public static Suite hits(double scale) throws IOException {
    return new Suite(
        Map.of("hits", Hits.file((int) (8_000_000 * scale))),
        Hits.queries(),
        UnaryOperator.identity());
  }

  private static Map<String, Path> files(Path folder, List<String> tables) {
    return tables.stream()
        .collect(Collectors.toMap(table -> table, table -> Tpch.file(folder, table)));
  }
}
