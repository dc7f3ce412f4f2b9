package dev.weir.operators.sort;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.operators.BatchSources;
import dev.weir.operators.Fanout;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.parallel.MorselLoop;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionReader;
import dev.weir.shuffle.PartitionWriter;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.shuffle.RowPartitioner;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBlock;
import dev.weir.vectors.rows.RowEncoder;
import dev.weir.vectors.stream.BatchWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Stands before a sort's collector, and holds the rows as they come for as long as they come in
 * order. If they all do, nothing is distributed or sorted; else the collector gets them in the end.
 */
final class OrderedInput implements AutoCloseable {
  /** The pages that one morsel of the input became. */
  private record Run(long morsel, PartitionedRows rows, int firstPage, int endPage) {}

  private final SortWords words;
  private final RangeCollector collector;
  private final OperatorContext context;
  private final Queue<PartitionedRows> held = new ConcurrentLinkedQueue<>();
  private final Queue<Run> runs = new ConcurrentLinkedQueue<>();
  private volatile boolean broken;

  OrderedInput(SortWords words, RangeCollector collector, OperatorContext context) {
    this.words = words;
    this.collector = collector;
    this.context = context;
    broken = words.first() == SortWords.END;
  }

  BatchWriter open(Workspace workspace) {
    return new Writer(workspace);
  }

  private final class Writer implements BatchWriter {
    private final Workspace workspace;
    private final RowEncoder encoder;
    private final RowPartitioner partitioner;
    private final RowBlock last;
    private final Selection all;
    private final Buffer firstWords;
    private @Nullable Holder holder;

    Writer(Workspace workspace) {
      this.workspace = workspace;
      encoder = new RowEncoder(words.layout, workspace);
      partitioner = collector.partitioner(workspace);
      last = new RowBlock(words.layout, workspace.reservation());
      all = new Selection(workspace);
      firstWords = workspace.buffer();
    }

    @Override
    public void write(Batch batch, long morsel) {
      int count = batch.size();
      long rows = encoder.encode(batch);
      if (!broken && ascends(rows, count)) {
        holder = holder == null ? new Holder(morsel, workspace) : holder;
        holder.add(rows, count, morsel);
        last.clear();
        last.append(rows + (count - 1L) * words.layout.width(), 1);
      } else {
        broken = true;
        stopHolding();
        partitioner.add(rows, count);
      }
    }

    private boolean ascends(long rows, int count) {
      long width = words.layout.width();
      long read = firstWords.ensure(8L * count);
      if (all.size() < count) {
        all.range(0, count);
      }
      words.read(words.first(), rows, all.address(), count, read);
      boolean oneWord = words.isOneWord();
      for (int row = 1; row < count; row++) {
        long before = Raw.getLong(read + 8L * row - 8);
        long word = Raw.getLong(read + 8L * row);
        if (before > word
            || (!oneWord
                && before == word
                && words.compare(rows + (row - 1) * width, words, rows + row * width) > 0)) {
          return false;
        }
      }
      return last.size() == 0 || words.compare(last.row(0), words, rows) <= 0;
    }

    private void stopHolding() {
      if (holder != null) {
        holder.finish();
        holder = null;
        last.close();
      }
    }

    @Override
    public void finish() {
      stopHolding();
      partitioner.finish();
    }
  }

  /** One driver's rows, in which each morsel starts a page. */
  private final class Holder {
    private final PartitionedRows rows = context.partitions(words.layout, 1);
    private final PartitionWriter writer;
    private long morsel;
    private int firstPage;

    Holder(long morsel, Workspace workspace) {
      this.morsel = morsel;
      held.add(rows);
      writer = rows.writer(Fanout.pageBytes(1, collector.driverBytes()), workspace);
    }

    void add(long first, int count, long ofMorsel) {
      if (ofMorsel != morsel) {
        endRun();
        morsel = ofMorsel;
      }
      writer.append(first, count, 0);
    }

    private void endRun() {
      int endPage = writer.endPage(0);
      runs.add(new Run(morsel, rows, firstPage, endPage));
      firstPage = endPage;
    }

    void finish() {
      endRun();
      writer.finish();
    }
  }

  /**
   * Returns all the rows as parts that are in order already, or null if they are with the
   * collector. For the query's thread, once every writer has finished.
   */
  @Nullable List<Partition> finishInput() {
    List<Partition> parts = new ArrayList<>();
    runs.stream()
        .sorted(Comparator.comparingLong(Run::morsel))
        .forEach(run -> parts.add(run.rows().partition(0).pages(run.firstPage(), run.endPage())));
    if (!broken && followOneAnother(parts)) {
      return parts;
    }
    if (!parts.isEmpty()) {
      BatchSources.repartition(parts, collector::partitioner, context);
    }
    close();
    return null;
  }

  /**
   * Compares each part's first row with the last row of the part before. Their pages may have to be
   * read back from files.
   */
  private boolean followOneAnother(List<Partition> parts) {
    if (parts.size() > 1) {
      MorselLoop.forTasks(
          parts.size() - 1,
          workspace -> {
            PartitionReader before = new PartitionReader(workspace);
            PartitionReader after = new PartitionReader(workspace);
            return number -> {
              if (!broken && !follows(parts.get(number), before, parts.get(number + 1), after)) {
                broken = true;
              }
            };
          },
          context);
    }
    return !broken;
  }

  private boolean follows(
      Partition earlier, PartitionReader before, Partition later, PartitionReader after) {
    try (before;
        after) {
      before.peek(earlier, earlier.pageCount() - 1);
      after.peek(later, 0);
      long end = before.rows() + (before.count() - 1L) * words.layout.width();
      return words.compare(end, words, after.rows()) <= 0;
    }
  }

  @Override
  public void close() {
    held.forEach(PartitionedRows::close);
  }
}
