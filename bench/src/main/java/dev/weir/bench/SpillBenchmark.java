package dev.weir.bench;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The largest workloads from Parquet, with memory for a tenth of the rows that they hold. */
@State(Scope.Benchmark)
public class SpillBenchmark {
  @Param({"GROUP_9M", "JOIN_10M", "SORT"})
  public Workload job;

  @Param({"weir", "weir-in-memory", "duckdb"})
  public String subject;

  private Peer peer;

  @Setup
  public void open() {
    long workingSet = 16L * (Tables.ROWS + (job.isJoin() ? job.keys : 0));
    long tenth = Math.ceilDiv(workingSet / 10, 1 << 20);
    peer = subject.equals("weir-in-memory") ? Peer.open("weir", 0) : Peer.open(subject, tenth);
    Tables.prepare(peer, job, Keys.BIGINT, false);
  }

  @Benchmark
  public String query() {
    return Answers.check(job + " " + Keys.BIGINT, peer.answer(job.sql(Keys.BIGINT)));
  }

  @TearDown
  public void close() {
    peer.close();
  }
}
