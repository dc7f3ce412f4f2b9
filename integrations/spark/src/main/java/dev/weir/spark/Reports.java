package dev.weir.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.util.AccumulatorV2;
import org.jspecify.annotations.Nullable;

/**
 * Brings the driver the report of every attempt at a map task that succeeds, which is the only way
 * that such a task can tell it anything. The driver's own copy passes them on, and keeps none.
 */
final class Reports extends AccumulatorV2<byte[], List<byte[]>> {
  private static final long serialVersionUID = 1;

  private final transient @Nullable Consumer<byte[]> driver;
  private final List<byte[]> reports = new ArrayList<>();

  Reports(@Nullable Consumer<byte[]> driver) {
    this.driver = driver;
  }

  @Override
  public boolean isZero() {
    return reports.isEmpty();
  }

  @Override
  public Reports copy() {
    Reports copy = new Reports(null);
    copy.reports.addAll(reports);
    return copy;
  }

  @Override
  public void reset() {
    reports.clear();
  }

  @Override
  public void add(byte[] report) {
    if (driver != null) {
      driver.accept(report);
    } else {
      reports.add(report);
    }
  }

  @Override
  public void merge(AccumulatorV2<byte[], List<byte[]>> other) {
    other.value().forEach(this::add);
  }

  @Override
  public List<byte[]> value() {
    return reports;
  }

  @Override
  public boolean excludeFromHeartbeat() {
    return true;
  }
}
