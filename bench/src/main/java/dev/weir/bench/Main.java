package dev.weir.bench;

import dev.weir.bench.live.LiveTables;
import dev.weir.bench.peers.Peer;
import dev.weir.bench.reports.Answers;
import dev.weir.bench.reports.Ratios;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** {@code bench/run [SUITE] [PARAMETER=VALUE,VALUE]...} */
public final class Main {
  private Main() {}

  public static void main(String[] arguments)
      throws ReflectiveOperationException,
          RunnerException,
          IOException,
          InterruptedException,
          SQLException {
    List<String> rest = Arrays.stream(arguments).skip(1).toList();
    switch (arguments.length == 0 ? "operators" : arguments[0]) {
      case "operators" -> jmh(OperatorBenchmark.class, rest);
      case "wide" -> jmh(WideBenchmark.class, rest);
      case "group-by" -> jmh(GroupByBenchmark.class, rest);
      case "join" -> jmh(JoinBenchmark.class, rest);
      case "range-joins" -> jmh(RangeJoinBenchmark.class, rest);
      case "shop" -> jmh(ShopBenchmark.class, rest);
      case "analytics" -> jmh(AnalyticsBenchmark.class, rest);
      case "nested" -> jmh(NestedBenchmark.class, rest);
      case "recursion" -> jmh(RecursionBenchmark.class, rest);
      case "shapes" -> jmh(ShapesBenchmark.class, rest);
      case "growth" -> Growth.run(byName(rest));
      case "functions" -> jmh(FunctionsBenchmark.class, rest);
      case "tpch", "tpcds", "hits" -> Rounds.run(arguments[0], byName(rest));
      case "files" -> jmh(FilesBenchmark.class, rest);
      case "vectors" -> VectorBenchmark.run();
      case "append" -> AppendBenchmark.run();
      case "snappy" -> SnappyBenchmark.run();
      case "lake" -> jmh(Class.forName("dev.weir.bench.LakeBenchmark"), rest);
      case "lake-merge" -> jmh(Class.forName("dev.weir.bench.MergeBenchmark"), rest);
      case "lake-s3" ->
          Class.forName("dev.weir.bench.S3Benchmark")
              .getDeclaredMethod("run", Map.class)
              .invoke(null, byName(rest));
      case "collections" -> jmh(CollectionsBenchmark.class, rest);
      case "shuffle" -> jmh(ShuffleBenchmark.class, rest);
      case "spill" -> jmh(SpillBenchmark.class, rest);
      case "skew" -> jmh(SkewBenchmark.class, rest);
      case "scaling" -> Scaling.run(byName(rest));
      case "critical-path" -> CriticalPath.run(byName(rest));
      case "fairness" -> Fairness.run();
      case "tasks" -> TaskBalance.run();
      case "exchange" -> jmh(ExchangeBenchmark.class, rest);
      case "service" -> jmh(ServiceBenchmark.class, rest);
      case "live" -> LiveTables.run(byName(rest));
      case "callers" -> Callers.run();
      case "startup" -> Startup.run();
      case "limits" -> LimitedMemoryJobs.runAll(rest);
      case "profiling" -> ProfilingCost.run();
      case "cancel" -> CancelLatency.run();
      case "cancellation" -> CancellationDelays.run(rest);
      default -> {
        System.err.println(
            "Suites: operators, wide, group-by, join, range-joins, shop, tpch, tpcds, hits, analytics, shapes, recursion, nested, growth, functions, files, vectors, append, snappy, lake, lake-merge, lake-s3, collections, shuffle, spill, skew, scaling, critical-path, fairness, tasks, exchange, service, live, callers, startup, limits, profiling, cancel, cancellation.");
        System.exit(2);
      }
    }
  }

  /**
   * Runs every case in this one JVM, on purpose: a service runs a mix of queries, whose profiles
   * the JIT shares, and a fork for each case would hide that.
   */
  private static void jmh(Class<?> benchmark, List<String> parameters)
      throws RunnerException, IOException {
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(benchmark.getName())
            .forks(0)
            .timeUnit(TimeUnit.MILLISECONDS)
            .warmupIterations(2)
            .measurementIterations(3)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.NORMAL);
    if (benchmark == FunctionsBenchmark.class || benchmark == AnalyticsBenchmark.class) {
      // These queries take milliseconds, which is too short for the JIT to finish in two.
      options
          .mode(Mode.SampleTime)
          .warmupTime(TimeValue.milliseconds(400))
          .measurementTime(TimeValue.milliseconds(60));
    } else if (benchmark == ShapesBenchmark.class
        || benchmark == NestedBenchmark.class
        || benchmark == RecursionBenchmark.class
        || benchmark == RangeJoinBenchmark.class) {
      // These queries take from milliseconds to a second, and share little code for the JIT to have
      // seen.
      options
          .mode(Mode.SampleTime)
          .warmupTime(TimeValue.seconds(1))
          .measurementTime(TimeValue.milliseconds(100));
    } else if (benchmark == ServiceBenchmark.class) {
      options
          .mode(Mode.AverageTime)
          .timeUnit(TimeUnit.MICROSECONDS)
          .warmupTime(TimeValue.seconds(2))
          .measurementTime(TimeValue.seconds(1));
    } else {
      options.mode(Mode.SingleShotTime);
    }

    for (String parameter : parameters) {
      String[] parts = parameter.split("=", 2);
      switch (parts[0]) {
        case "warmups" -> options.warmupIterations(Integer.parseInt(parts[1]));
        case "runs" -> options.measurementIterations(Integer.parseInt(parts[1]));

        default -> options.param(parts[0], parts[1].split(",", -1));
      }
    }
    Collection<RunResult> results = new Runner(options.build()).run();
    Ratios.print(results, System.out);

    System.out.printf("%d threads; %d answers differed.%n", Peer.THREADS, Answers.differences());
    System.exit(Answers.differences() == 0 ? 0 : 1);
  }

  private static Map<String, String> byName(List<String> parameters) {
    return parameters.stream()
        .map(parameter -> parameter.split("=", 2))
        .collect(
            Collectors.toMap(
                parts -> parts[0], parts -> parts[1], (_, last) -> last, HashMap::new));
  }
}
