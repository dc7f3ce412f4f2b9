package dev.weir.testing;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Queries over skewed keys. {@code fact} has a key {@code k} that is drawn in one of several ways,
 * and {@code dim} has each key once, and some that {@code fact} lacks.
 */
public final class SkewCases {
  /** By name, how a row's key follows from {@code u}, which is from 0 to 1, and {@code keys}. */
  public static final Map<String, String> DRAWS =
      new TreeMap<>(
          Map.of(
              "hot", "CASE WHEN pmod(hash(id, 1), 10) < 7 THEN 0 ELSE floor(u * keys) END",
              "null", "CASE WHEN pmod(hash(id, 1), 10) < 7 THEN NULL ELSE floor(u * keys) END",
              "zipf", "floor(pow(keys, u)) - 1"));

  public static final List<String> QUERIES =
      List.of(
          "SELECT count(*), sum(fact.v), sum(dim.v) FROM fact JOIN dim USING (k)",
          "SELECT count(*), sum(fact.v), sum(dim.v) FROM fact LEFT JOIN dim USING (k)",
          "SELECT count(*), sum(fact.v), sum(dim.v) FROM dim LEFT JOIN fact USING (k)",
          "SELECT count(*), sum(fact.v), sum(dim.v) FROM fact FULL JOIN dim USING (k)",
          "SELECT count(*), sum(v) FROM dim WHERE k IN (SELECT k FROM fact)",
          "SELECT count(*), sum(v) FROM dim WHERE NOT EXISTS (SELECT 1 FROM fact WHERE fact.k = dim.k)",
          "SELECT count(*), sum(v) FROM dim WHERE k NOT IN (SELECT k FROM fact)",
          "SELECT count(*), sum(v) FROM fact WHERE NOT EXISTS (SELECT 1 FROM dim WHERE dim.k = fact.k AND dim.v > fact.v)",
          "SELECT count(*), sum(n), max(n), sum(s) FROM (SELECT count(*) AS n, sum(fact.v) AS s FROM fact JOIN dim USING (k) GROUP BY k) g",
          "SELECT count(*), sum(n), max(n) FROM (SELECT count(DISTINCT v) AS n FROM fact GROUP BY k) g",
          "SELECT sum(r), max(s) FROM (SELECT rank() OVER w AS r, sum(v) OVER w AS s FROM fact WINDOW w AS (PARTITION BY k ORDER BY v)) g",
          "SELECT k, v FROM (SELECT * FROM fact ORDER BY k, v) s LIMIT 5 OFFSET 1000");

  private SkewCases() {}

  public static String fact(String draw, long rows) {
    return ("SELECT CAST(%s AS BIGINT) AS k, CAST(pmod(hash(id, 2), 1000000) AS BIGINT) AS v FROM"
            + " (SELECT id, %d AS keys, pmod(hash(id), 1000003) / 1000003 AS u FROM range(%d)) t")
        .formatted(DRAWS.get(draw), rows / 10, rows);
  }

  /** Returns the other table for a {@code fact} of some rows. */
  public static String dim(long rows) {
    return "SELECT id AS k, CAST(pmod(hash(id, 3), 1000000) AS BIGINT) AS v FROM range(%d)"
        .formatted(rows / 9);
  }
}
