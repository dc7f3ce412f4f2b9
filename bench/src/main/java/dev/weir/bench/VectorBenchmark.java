package dev.weir.bench;

import dev.weir.PreparedQuery;
import dev.weir.Weir;
import dev.weir.bench.reports.Ratios;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/**
 * What vector instructions gain: prepared queries of a table that stays in the cache, in one JVM
 * with the JIT's vectoriser and in one without.
 */
@State(Scope.Benchmark)
public class VectorBenchmark {
  /** A query whose time is mostly in one loop. */
  public enum Job {
    COMPARE_BYTES("SELECT count(*) FROM t WHERE tiny = 100"),
    COMPARE_SHORTS("SELECT count(*) FROM t WHERE small BETWEEN 20000 AND 20100"),

    SUM("SELECT sum(tiny), sum(small), sum(large) FROM t"),
    SEARCH("SELECT count(*) FROM t WHERE id < 10000 AND url LIKE '%lantern%'");

    private final String sql;

    Job(String sql) {
      this.sql = sql;
    }
  }

  @Param public Job job;

  @Param("weir")
  public String subject;

  private Weir weir;
  private PreparedQuery query;

  static void run() throws RunnerException {
    List<RunResult> results = new ArrayList<>();
    for (boolean vectors : new boolean[] {true, false}) {
      results.addAll(
          new Runner(
                  new OptionsBuilder()
                      .include(VectorBenchmark.class.getName())
                      .param("subject", vectors ? "weir" : "weir-scalar")
                      .forks(1)
                      .jvmArgsAppend(vectors ? "-XX:+UseSuperWord" : "-XX:-UseSuperWord")
                      .mode(Mode.AverageTime)
                      .timeUnit(TimeUnit.MICROSECONDS)
                      .warmupIterations(1)
                      .warmupTime(TimeValue.seconds(2))
                      .measurementIterations(3)
                      .measurementTime(TimeValue.milliseconds(200))
                      .shouldFailOnError(true)
                      .build())
              .run());
    }
    Ratios.print(results, System.out);
  }

  @Setup
  public void load() {
    weir = Weir.builder().threads(1).open();
    weir.sql(
        """
        CACHE TABLE t AS SELECT id, pmod(hash(id, 1), 200) AS tiny, pmod(hash(id, 2), 50000) AS small, pmod(hash(id, 3), 1000000000) AS large,
          'https://www.example.com/garden/' || md5(CAST(id AS STRING)) AS url FROM range(60000)
        """);
    query = weir.prepare(job.sql);
  }

  @Benchmark
  public long query() {
    return query.run().size();
  }

  @TearDown
  public void close() {
    weir.close();
  }
}
