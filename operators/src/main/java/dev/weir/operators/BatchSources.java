package dev.weir.operators;

import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionReader;
import dev.weir.shuffle.RowPartitioner;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchReader;
import dev.weir.vectors.stream.BatchSource;
import dev.weir.vectors.stream.PartReader;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Makes sources out of functions. */
public final class BatchSources {
  private BatchSources() {}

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

  /** Moves rows into other partitions on all drivers, and frees the pages that held them. */
  public static void repartition(
      List<Partition> partitions,
      Function<Workspace, RowPartitioner> partitioners,
      OperatorContext context) {

    List<AtomicInteger> pages = partitions.stream().map(_ -> new AtomicInteger()).toList();
    long rows = partitions.stream().mapToLong(Partition::rows).sum();
    inParallel(
        context.driversFor(rows, context.drivers()),
        workspace ->
            new TaskReader() {
              @Override
              protected void begin(int number) {
                RowPartitioner partitioner = partitioners.apply(workspace);
                PartitionReader reader = new PartitionReader(workspace);
                for (int at = 0; at < partitions.size(); at++) {
                  Partition partition = partitions.get(at);
                  AtomicInteger sharedPages = pages.get(at);
                  then(() -> reader.drain(partition, sharedPages));
                  forEach(reader, () -> partitioner.add(reader.rows(), reader.count()));
                }
                then(partitioner::finish);
              }
            },
        context);
  }

  /** Runs parts that give no rows, each as a task of its own. For the query's thread. */
  public static void inParallel(
      int parts, Function<Workspace, PartReader> open, OperatorContext context) {
    AtomicInteger next = new AtomicInteger();
    Function<Workspace, BatchReader> readers =
        workspace -> {
          PartReader reader = open.apply(workspace);
          return new BatchReader() {
            private int part;
            private boolean last;

            @Override
            public boolean next() {
              if (reader.next()) {
                return true;
              }
              int claimed = last ? parts : next.getAndIncrement();
              if (claimed < parts) {
                part = claimed;
                reader.start(part);
              }
              return claimed < parts;
            }

            @Override
            public Batch batch() {
              return Batch.EMPTY;
            }

            @Override
            public boolean takeNoMore() {
              last = true;
              return true;
            }

            @Override
            public long morsel() {
              return part;
            }
          };
        };
    context.parallel().accept(of(parts, readers, () -> {}));
  }
}
