package dev.weir.spark;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;

/** What Spark says happened while it is open. */
final class Events extends SparkListener implements AutoCloseable {
  final List<SparkListenerTaskStart> starts = new CopyOnWriteArrayList<>();
  final List<SparkListenerTaskEnd> tasks = new CopyOnWriteArrayList<>();
  final List<SparkListenerJobEnd> jobs = new CopyOnWriteArrayList<>();
  final List<SparkListenerExecutorRemoved> lost = new CopyOnWriteArrayList<>();

  Events() {
    Application.awaitBothExecutors();
    soFar();
    Application.SPARK.sparkContext().addSparkListener(this);
  }

  /** Waits for the events that are on their way. */
  Events soFar() {
    try {
      Application.SPARK.sparkContext().listenerBus().waitUntilEmpty();
    } catch (TimeoutException e) {
      throw new IllegalStateException(e);
    }
    return this;
  }

  /** Returns how many tasks wrote a shuffle without reading one. */
  long scansDone() {
    return soFar().tasks.stream()
        .filter(end -> end.taskInfo().successful())
        .map(SparkListenerTaskEnd::taskMetrics)
        .filter(metrics -> metrics.shuffleWriteMetrics().bytesWritten() > 0)
        .filter(metrics -> metrics.shuffleReadMetrics().totalBytesRead() == 0)
        .count();
  }

  @Override
  public void onTaskStart(SparkListenerTaskStart start) {
    starts.add(start);
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd end) {
    tasks.add(end);
  }

  @Override
  public void onJobEnd(SparkListenerJobEnd end) {
    jobs.add(end);
  }

  @Override
  public void onExecutorRemoved(SparkListenerExecutorRemoved removal) {
    lost.add(removal);
  }

  @Override
  public void close() {
    Application.SPARK.sparkContext().removeSparkListener(this);
  }
}
