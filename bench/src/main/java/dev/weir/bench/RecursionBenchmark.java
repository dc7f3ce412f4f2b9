package dev.weir.bench;

import dev.weir.bench.peers.LoadedPeers;
import dev.weir.bench.peers.Peer;
import dev.weir.bench.peers.Tables;
import dev.weir.bench.reports.Answers;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A recursive walk of a tree of a million nodes from its root, beside DuckDB. */
@State(Scope.Benchmark)
public class RecursionBenchmark {

  private static final String WALK =
      """
      WITH RECURSIVE walk(id, depth, cost) AS (
        SELECT id, 0, CAST(weight AS BIGINT) FROM nodes WHERE parent IS NULL
        UNION ALL
        SELECT n.id, w.depth + 1, w.cost + n.weight FROM walk w JOIN nodes n ON n.parent = w.id)
      SELECT count(*), max(depth), sum(cost) FROM walk\
      """;

  /** How the node {@code i} chooses its parent. The rows are in no order. */
  public enum Tree {
    /** Ten children each, in 7 levels. */
    WIDE("(i - 1) // 10"),
    /** Two children each, in 20 levels. */
    BINARY("(i - 1) // 2"),
    /** Any earlier node, which gives about 30 levels. */
    RANDOM("hash(i, 'parent') % i::UBIGINT"),
    /** Chains side by side, in 81 levels. */
    DEEP("greatest(0, i - 12500)");

    private final String parent;

    Tree(String parent) {
      this.parent = parent;
    }
  }

  @Param public Tree job;

  @Param({"weir", "duckdb"})
  public String subject;

  private Peer peer;

  @Setup
  public void load() {
    String name = "tree-" + job;
    peer =
        LoadedPeers.get(
            subject,
            0,
            name,
            opened ->
                opened.table(
                    "nodes",
                    Tables.written(
                        name,
                        "SELECT i AS id, CASE WHEN i > 0 THEN (%s)::BIGINT END AS parent, %s AS weight FROM range(1000000) t(i) ORDER BY hash(i, 'place')"
                            .formatted(job.parent, Tables.draw("weight", 100))),
                    true));
  }

  @Benchmark
  public String walk() {
    return Answers.check(job.name(), peer.answer(WALK));
  }
}
