package dev.weir.tables.memory;

import static java.util.Objects.requireNonNull;

import dev.weir.expressions.Expression;
import dev.weir.memory.Reservation;
import dev.weir.tables.Table;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchReader;
import dev.weir.vectors.stream.BatchSource;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that the levels of a recursive query have given, in order. It owns them, and is not
 * changed while a scan is open.
 */
public final class Levels implements OwnedTable {
  /** A morsel's number is that of its part, and then this many bits of its number there. */
  private static final int MORSEL_BITS = 24;

  private final String name;
  private final StructType schema;
  private final List<TableSnapshot> parts = new ArrayList<>();

  public Levels(String name, StructType schema) {
    this.name = name;
    this.schema = schema;
  }

  /** Takes over some rows. */
  public void add(CachedTable rows) {
    try (rows) {
      parts.add(rows.retain());
    }
  }

  public Table last() {
    return parts.getLast();
  }

  /** Returns how many of the last parts have fewer than some rows each. */
  public int smallParts(long rows) {
    return (int) parts.reversed().stream().takeWhile(part -> part.estimatedRows() < rows).count();
  }

  /** Takes out the last parts. */
  public Levels split(int count) {
    Levels taken = new Levels(name, schema);
    List<TableSnapshot> end = parts.subList(parts.size() - count, parts.size());
    taken.parts.addAll(end);
    end.clear();
    return taken;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public long estimatedRows() {
    return parts.stream().mapToLong(Table::estimatedRows).sum();
  }

  @Override
  public long readerBytes(List<Integer> columns) {
    return parts.stream().mapToLong(part -> part.readerBytes(columns)).max().orElse(0);
  }

  @Override
  public BatchSource scan(List<Integer> columns, List<Expression> filters) {
    List<BatchSource> sources = parts.stream().map(part -> part.scan(columns, filters)).toList();
    return new BatchSource() {
      @Override
      public int maxReaders() {
        return sources.stream().mapToInt(BatchSource::maxReaders).max().orElse(1);
      }

      @Override
      public BatchReader open(Workspace workspace) {
        return new Reader(sources, workspace);
      }

      @Override
      public void close() {
        sources.forEach(BatchSource::close);
      }
    };
  }

  private static final class Reader implements BatchReader {
    private final List<BatchSource> sources;
    private final Workspace workspace;
    private @Nullable Reservation own;
    private @Nullable BatchReader reader;
    private int part = -1;

    Reader(List<BatchSource> sources, Workspace workspace) {
      this.sources = sources;
      this.workspace = workspace;
    }

    @Override
    public boolean next() {
      while (reader == null || !reader.next()) {
        close();
        if (++part >= sources.size()) {
          return false;
        }
        // Each part's buffers are freed before the next is read.
        own = workspace.reservation().budget().reservation(workspace.reservation().name());
        reader =
            sources
                .get(part)
                .open(
                    new Workspace(
                        own,
                        workspace.batchRows(),
                        workspace.maxValueBytes(),
                        workspace.cancellation()));
      }
      return true;
    }

    @Override
    public Batch batch() {
      return requireNonNull(reader).batch();
    }

    @Override
    public long morsel() {
      return ((long) part << MORSEL_BITS) + requireNonNull(reader).morsel();
    }

    @Override
    public void close() {
      try (Reservation _ = own;
          BatchReader _ = reader) {
        own = null;
        reader = null;
      }
    }
  }

  @Override
  public void close() {
    parts.forEach(TableSnapshot::release);
    parts.clear();
  }
}
