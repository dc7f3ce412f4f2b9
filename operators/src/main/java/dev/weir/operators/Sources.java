package dev.weir.operators;

import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionReader;
import dev.weir.shuffle.RowDealer;
import dev.weir.vectors.BatchReader;
import dev.weir.vectors.BatchSource;
import dev.weir.vectors.Workspace;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Makes sources out of functions. */
public final class Sources {
  private Sources() {}

  /** Returns a source whose readers a function opens, and that runs an action when closed. */
  public static BatchSource of(int readers, Function<Workspace, BatchReader> open, Runnable close) {
    return new BatchSource() {
      @Override
      public int maxReaders() {
        return readers;
      }

      @Override
      public BatchReader open(Workspace workspace) {
        return open.apply(workspace);
      }

      @Override
      public void close() {
        close.run();
      }
    };
  }

  /** Moves rows into other partitions on all lanes, and frees the pages that held them. */
  public static void redeal(
      List<Partition> partitions, Function<Workspace, RowDealer> dealers, OperatorContext context) {

    List<AtomicInteger> pages = partitions.stream().map(_ -> new AtomicInteger()).toList();
    int readers =
        context.lanesFor(partitions.stream().mapToLong(Partition::rows).sum(), context.lanes());
    Function<Workspace, BatchReader> open =
        workspace ->
            new TaskReader(new AtomicInteger(), 1) {
              @Override
              protected void begin(int number) {
                RowDealer dealer = dealers.apply(workspace);
                PartitionReader reader = new PartitionReader(workspace);
                for (int at = 0; at < partitions.size(); at++) {
                  Partition partition = partitions.get(at);
                  AtomicInteger sharedPages = pages.get(at);
                  then(() -> reader.drain(partition, sharedPages));
                  forEach(reader, () -> dealer.add(reader.rows(), reader.count()));
                }
                then(dealer::finish);
              }
            };
    context.parallel().accept(of(readers, open, () -> {}));
  }
}
