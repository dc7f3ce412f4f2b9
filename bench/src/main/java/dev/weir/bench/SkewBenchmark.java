package dev.weir.bench;

import dev.weir.bench.peers.Peer;
import dev.weir.bench.peers.Tables;
import dev.weir.bench.reports.Answers;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;

/** The same work on even keys and on skewed ones, with inputs and results of one size. */
@State(Scope.Benchmark)
public class SkewBenchmark {
  private static final int ROWS = 10_000_000;
  private static final int KEYS = 1_000_000;

  /** A query over {@code fact}, and {@code dim} that has each key once. */
  public enum Job {
    JOIN("SELECT count(*), sum(fact.v), sum(dim.v) FROM fact JOIN dim USING (k)"),
    FULL_JOIN("SELECT count(*), sum(fact.v), sum(dim.v) FROM fact FULL JOIN dim USING (k)"),
    DISTINCT(
        "SELECT count(*), sum(n), max(n) FROM (SELECT count(DISTINCT v) AS n FROM fact GROUP BY k) g"),
    WINDOW(
        "SELECT sum(r), max(s) FROM (SELECT rank() OVER w AS r, sum(v) OVER w AS s FROM fact WINDOW w AS (PARTITION BY k ORDER BY v)) g"),
    RANK(
        "SELECT sum(r) FROM (SELECT rank() OVER (PARTITION BY k ORDER BY v) AS r FROM fact) g",
        2 * ROWS),
    DENSE_RANK(
        "SELECT sum(r) FROM (SELECT dense_rank() OVER (PARTITION BY k ORDER BY v) AS r FROM fact) g",
        2 * ROWS);

    final String sql;
    final int rows;

    Job(String sql) {
      this(sql, ROWS);
    }

    Job(String sql, int rows) {
      this.sql = sql;
      this.rows = rows;
    }
  }

  /** How the keys of {@code fact} are drawn, given {@code u} from 0 to 1. */
  public enum Draw {
    EVEN("floor(u * %d)"),
    /** One key has 70% of the rows. */
    HOT("CASE WHEN hash(i, 'hot') %% 10 < 7 THEN 0 ELSE floor(u * %d) END"),
    /** The nth key's share falls as 1/n. */
    ZIPF("floor(pow(%d, u)) - 1");

    final String rank;

    Draw(String rank) {
      this.rank = rank.formatted(KEYS);
    }
  }

  @Param public Job job;

  @Param public Draw keys;

  /** The limit in MiB, under which the tables are read from Parquet; or 0, with both in memory. */
  @Param({"0", "256"})
  public int memory;

  @Param({"weir", "weir-skew-off", "duckdb"})
  public String subject;

  private Peer peer;

  static Path fact(Draw keys) {
    return fact(keys, ROWS);
  }

  private static Path fact(Draw keys, int count) {
    return rows("skew-" + keys + "-" + count, keys.rank, count);
  }

  static Path dim() {
    return rows("skew-dim", "i", KEYS);
  }

  private static Path rows(String name, String rank, int count) {
    return Tables.written(
        name,
        ("SELECT (hash((%s)::BIGINT) >> 1)::BIGINT AS k, (hash(i, 'value') %% 1000000000)::BIGINT AS v"
                + " FROM (SELECT i, hash(i, 'key') %% 1000000007 / 1000000007 AS u FROM range(%d) t(i))")
            .formatted(rank, count));
  }

  @Setup
  public void load() {
    peer = Peer.open(subject, memory);
    peer.table("fact", fact(keys, job.rows), memory == 0);
    peer.table("dim", dim(), memory == 0);
  }

  @Benchmark
  public String query(BenchmarkParams params) {
    return Answers.unlessOutOfMemory(job + " " + keys, params, () -> peer.answer(job.sql));
  }

  @TearDown
  public void close() {
    peer.close();
  }
}
