package dev.weir.bench;

import dev.weir.bench.peers.LoadedPeers;
import dev.weir.bench.peers.Peer;
import dev.weir.bench.peers.Tables;
import dev.weir.bench.reports.Answers;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Joins on ranges, on an OR, and ASOF, over tables in memory, beside DuckDB. */
@State(Scope.Benchmark)
public class RangeJoinBenchmark {
  private static final String SALES = "SELECT count(*), sum(s.quantity * p.price) FROM sales s ";
  private static final String LATEST_PRICE =
      SALES + "ASOF JOIN prices p ON s.item = p.item AND s.sold >= p.valid_from";

  /**
   * Each table's rows, which are in no order. Ranges do not overlap, and each item's prices follow
   * one another.
   */
  private static final Map<String, String> TABLES =
      Map.of(
          "addresses",
              "SELECT i AS id, (hash(i, 'ip') % 4000000000)::BIGINT AS ip FROM range(20000) t(i)",
          "ranges",
              """
              SELECT i AS id, i * 40000 AS lo, i * 40000 + (hash(i, 'hi') % 40000)::BIGINT AS hi
              FROM range(100000) t(i) ORDER BY hash(i)
              """,
          "events",
              """
              SELECT i AS id, (hash(i, 'x') % 1000000)::BIGINT AS x, x + (hash(i, 'y') % 40)::BIGINT AS y FROM range(50000) t(i)
              """,
          "sales",
              """
              SELECT (hash(i, 'item') % 100)::INT AS item, (1 + i % 5)::INT AS quantity,
                TIMESTAMP '2020-01-01' + to_seconds((hash(i, 'sold') % 7300000)::BIGINT) AS sold
              FROM range(500000) t(i)
              """,
          "prices",
              """
              SELECT (i % 100)::INT AS item, (hash(i, 'price') % 1000)::INT AS price,
                TIMESTAMP '2020-01-01' + to_seconds(i // 100 * 3600 + (hash(i, 'from') % 3600)::BIGINT) AS valid_from,
                lead(valid_from) OVER (PARTITION BY item ORDER BY valid_from) AS valid_to
              FROM range(200000) t(i) ORDER BY hash(i)
              """,
          "people",
              """
              SELECT i AS id, 'user' || hash(i, 'email') % 40000 || '@example.com' AS email, (hash(i, 'phone') % 40000)::BIGINT AS phone
              FROM range(20000) t(i)
              """);

  /** A join, and DuckDB's quickest way to write it where that is another. */
  public enum Job {
    BETWEEN(
        "SELECT count(*), sum(a.id + r.id) FROM addresses a JOIN ranges r ON a.ip BETWEEN r.lo AND r.hi"),
    BAND(
        "SELECT count(*), sum(a.id + b.id) FROM events a JOIN events b ON a.x BETWEEN b.x - 5 AND b.x + 5"),
    OVERLAP(
        "SELECT count(*), sum(a.id + b.id) FROM events a JOIN events b ON a.x <= b.y AND b.x <= a.y"),
    VALID_FROM_TO(
        SALES
            + "JOIN prices p ON s.item = p.item AND s.sold >= p.valid_from AND (p.valid_to IS NULL OR s.sold < p.valid_to)",
        LATEST_PRICE),
    ASOF(LATEST_PRICE),
    EITHER_KEY(
        "SELECT count(*), sum(a.id + b.id) FROM people a JOIN people b ON a.email = b.email OR a.phone = b.phone",
        """
        SELECT count(*), sum(id) FROM (
          SELECT a.id + b.id AS id FROM people a JOIN people b ON a.email = b.email
          UNION ALL SELECT a.id + b.id FROM people a JOIN people b ON a.phone = b.phone AND a.email <> b.email)
        """);

    private final String sql;
    private final String duckSql;

    Job(String sql) {
      this(sql, sql);
    }

    Job(String sql, String duckSql) {
      this.sql = sql;
      this.duckSql = duckSql;
    }
  }

  @Param public Job job;

  @Param({"weir", "duckdb"})
  public String subject;

  private Peer peer;

  @Setup
  public void load() {
    peer =
        LoadedPeers.get(
            subject,
            0,
            "range joins",
            opened ->
                TABLES.forEach((name, rows) ->
                    opened.table(name, Tables.written("range-joins-" + name, rows), true)));
  }

  @Benchmark
  public String query() {
    return Answers.check(
        job.name(), peer.answer(subject.startsWith("weir") ? job.sql : job.duckSql));
  }
}
