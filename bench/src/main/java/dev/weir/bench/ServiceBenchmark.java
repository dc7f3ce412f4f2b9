package dev.weir.bench;

import dev.weir.Weir;
import dev.weir.bench.peers.DuckService;
import dev.weir.bench.peers.Service;
import dev.weir.bench.peers.WeirService;
import dev.weir.bench.reports.Answers;
import java.sql.SQLException;
import org.openjdk.jmh.annotations.*;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Small queries, and rows going in and out. The parameter changes on every call. */
@State(Scope.Benchmark)
public class ServiceBenchmark {
  /** A method of {@link Service}. */
  public enum Job {
    PREPARED,
    JDBC,
    UNPREPARED,
    ENRICH,
    APPEND,
    READ
  }

  @Param public Job job;

  @Param({"weir", "duckdb"})
  public String subject;

  private Service service;
  private int calls;

  @Setup
  public void open() throws SQLException {
    service =
        subject.equals("duckdb")
            ? new DuckService()
            : new WeirService(
                Weir.builder()
                    .config(
                        "testing.kept.buffers",
                        Boolean.toString(!subject.equals("weir-new-buffers")))
                    .config("adaptive.prepare", Boolean.toString(!subject.equals("weir-replanned")))
                    .open());
    Answers.check(job.name(), call() + " " + call() + " ");
  }

  @Benchmark
  public long call() throws SQLException {
    long least = calls++ * 37L % 1000;
    return switch (job) {
      case PREPARED -> service.revenue(least);
      case JDBC -> service.revenueThroughJdbc(least);
      case UNPREPARED -> service.revenueUnprepared(least);
      case ENRICH -> service.enrich();
      case APPEND -> service.append();
      case READ -> service.read();
    };
  }

  @TearDown
  public void close() throws SQLException {
    service.close();
  }
}
