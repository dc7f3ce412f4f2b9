package dev.weir.runtime.cluster;

import java.util.List;
import java.util.function.Consumer;

/**
 * The jobs of one query, for its own thread. Each returns once every task has reported. A task may
 * run more than once, then or for a later job, and each run that succeeds reports, on any thread.
 */
public interface Jobs extends AutoCloseable {
  /** Sends bytes to each executor once, when one of its tasks first opens them. */
  Parcel broadcast(List<byte[]> parts);

  /** Makes some columns of a table into rows that tasks can be fed, a partition each. */
  List<Feed.Foreign> adopt(ForeignTable table, List<Integer> columns);

  /** Runs tasks whose frames the cluster keeps by partition, and returns that shuffle's number. */
  int shuffle(Work work, int partitions, Consumer<byte[]> reports);

  /** Runs tasks whose reports are all that they give. */
  void run(Work work, Consumer<byte[]> reports);

  /** Frees the shuffles and broadcasts. Until then, other queries' tasks may read the shuffles. */
  @Override
  void close();
}
