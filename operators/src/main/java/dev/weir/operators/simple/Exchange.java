package dev.weir.operators.simple;

import dev.weir.core.Counter;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.operators.Allowance;
import dev.weir.operators.Fanout;
import dev.weir.operators.HoldingOperator;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.Sources;
import dev.weir.operators.TaskReader;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionReader;
import dev.weir.shuffle.PartitionWriter;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.shuffle.RowDealer;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.BatchSource;
import dev.weir.vectors.BatchWriter;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.hash.SparkHash;
import dev.weir.vectors.rows.RowBatch;
import dev.weir.vectors.rows.RowEncoder;
import dev.weir.vectors.rows.RowLayout;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Deals rows into the partitions that a user asked for, and gives each partition as the piece of
 * that number. With more partitions than pages can be open for, rows carry their number and are
 * dealt into runs of partitions first, which readers then deal further.
 */
public final class Exchange implements HoldingOperator {
  private final OperatorContext context;
  private final int partitions;
  private final int[] columns;
  private final List<Integer> keys;
  private final Allowance inputAllowance;
  private final Level first;

  /** Partitions from {@code start} up to {@code end}, dealt into runs of {@code span}. */
  private record Level(PartitionedRows rows, int pageBytes, int start, int end, int span) {}

  /** Makes an exchange by Spark's hash of the keys or, with none, round-robin. */
  public Exchange(StructType schema, List<Integer> keys, int partitions, OperatorContext context) {
    this.context = context;
    this.partitions = partitions;
    this.keys = keys;
    columns = IntStream.range(0, schema.size()).toArray();
    inputAllowance = new Allowance(context, Allowance.FOR_DEALING);
    boolean direct = Fanout.of(partitions, inputAllowance.laneBytes()).partitions() == partitions;
    StructType stored = direct ? schema : schema.add("partition", DataTypes.IntegerType, false);
    first = level(new RowLayout(stored, 0), 0, partitions, inputAllowance);
    context.counters().add(Counter.PARTITIONS, partitions);
  }

  private Level level(RowLayout layout, int start, int end, Allowance allowance) {
    Fanout fanout = Fanout.of(end - start, allowance.laneBytes());
    int span = Math.ceilDiv(end - start, fanout.partitions());
    PartitionedRows rows = context.partitions(layout, Math.ceilDiv(end - start, span));
    return new Level(rows, fanout.pageBytes(), start, end, span);
  }

  @Override
  public BatchWriter open(Workspace workspace) {
    RowLayout layout = first.rows().layout();
    RowEncoder encoder = new RowEncoder(layout, columns, workspace);
    Dealer dealer = new Dealer(first, workspace);
    Buffer numbers = workspace.buffer();
    return new BatchWriter() {
      private long currentPiece = -1;
      private int turn;

      @Override
      public void write(Batch batch, long piece) {
        int count = batch.size();
        long chosen = numbers.ensure(4L * count);
        if (keys.isEmpty()) {
          takeTurns(piece, count, chosen);
        } else {
          SparkHash.partition(batch, keys, partitions, chosen);
        }
        long rows = encoder.encode(batch);
        if (first.span() == 1) {
          dealer.writer.deal(rows, count, chosen);
        } else {
          ValueMover.of(4)
              .copy(chosen, 4, rows + layout.offset(columns.length), layout.width(), count);
          dealer.add(rows, count);
        }
      }

      // Each piece starts at a partition of its own, so that the lanes' timing changes nothing.
      private void takeTurns(long piece, int count, long chosen) {
        if (piece != currentPiece) {
          currentPiece = piece;
          turn = Math.floorMod((piece * 0x9E3779B97F4A7C15L) >>> 32, partitions);
        }
        for (int row = 0; row < count; row++) {
          Raw.putInt(chosen + 4L * row, turn);
          turn = turn + 1 == partitions ? 0 : turn + 1;
        }
      }

      @Override
      public void finish() {
        dealer.finish();
      }
    };
  }

  @Override
  public void finishInput() {
    inputAllowance.close();
  }

  @Override
  public BatchSource output() {
    Allowance allowance = new Allowance(context, first.span() == 1 ? 0 : Allowance.FOR_DEALING);
    AtomicInteger next = new AtomicInteger();
    return Sources.of(
        context.lanesFor(first.rows().totalRows(), first.rows().count()),
        workspace -> new Reader(next, allowance, workspace),
        () -> {
          allowance.close();
          first.rows().close();
        });
  }

  /** Deals rows by the partition number that they carry. */
  private final class Dealer implements RowDealer {
    private final Level level;
    private final PartitionWriter writer;
    private final Buffer runs;

    Dealer(Level level, Workspace workspace) {
      this.level = level;
      writer = level.rows().writer(level.pageBytes(), workspace);
      runs = workspace.buffer();
    }

    @Override
    public void add(long rows, int count) {
      RowLayout layout = level.rows().layout();
      long chosen = runs.ensure(4L * count);
      long number = rows + layout.offset(columns.length);
      for (int row = 0; row < count; row++, number += layout.width()) {
        Raw.putInt(chosen + 4L * row, (Raw.getInt(number) - level.start()) / level.span());
      }
      writer.deal(rows, count, chosen);
    }

    @Override
    public void finish() {
      runs.close();
      writer.finish();
    }
  }

  private final class Reader extends TaskReader {
    private final Allowance allowance;
    private final Workspace workspace;
    private final PartitionReader reader;
    private final RowBatch batch;

    Reader(AtomicInteger next, Allowance allowance, Workspace workspace) {
      super(next, first.rows().count());
      this.allowance = allowance;
      this.workspace = workspace;
      reader = new PartitionReader(workspace);
      batch = new RowBatch(first.rows().layout(), columns, workspace);
    }

    @Override
    protected void begin(int number) {
      read(first, number);
    }

    private void read(Level level, int run) {
      Partition partition = level.rows().partition(run);
      int start = level.start() + run * level.span();
      int end = Math.min(level.end(), start + level.span());
      renumber(start);
      reader.drain(partition);
      if (end - start == 1 || partition.rows() == 0) {
        forEach(reader, () -> emit(batch.show(reader.rows(), reader.count())));
        return;
      }
      Level finer = level(partition.layout(), start, end, allowance);
      Dealer dealer = new Dealer(finer, workspace);
      forEach(reader, () -> dealer.add(reader.rows(), reader.count()));
      then(dealer::finish);
      IntStream.range(0, finer.rows().count()).forEach(part -> then(() -> read(finer, part)));
      then(finer.rows()::close);
    }
  }
}
