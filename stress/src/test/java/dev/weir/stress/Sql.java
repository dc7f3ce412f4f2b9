package dev.weir.stress;

import dev.weir.QueryReport;
import dev.weir.Row;
import dev.weir.Weir;
import java.util.stream.Collectors;

/** Shorthand for tests that speak SQL. */
final class Sql {
  /** A query that would run for days. */
  static final String ENDLESS = "SELECT max(xxhash64(id)) FROM range(1000000000000000)";

  private Sql() {}

  /** Opens an engine with two threads, from pairs of keys and values. */
  static Weir open(String... settings) {
    Weir.Builder builder = Weir.builder().threads(2);
    for (int at = 0; at < settings.length; at += 2) {
      builder.config(settings[at], settings[at + 1]);
    }
    return builder.open();
  }

  static String rows(Weir weir, String sql) {
    return weir.sql(sql).collectAsList().stream().map(Row::toString).collect(Collectors.joining());
  }

  static QueryReport report(Weir weir) {
    return weir.lastQuery().orElseThrow();
  }
}
