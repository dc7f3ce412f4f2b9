package dev.weir.delta;

import dev.weir.formats.encoding.OutputFormat;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Writes as another format does, but fails on a value that the table cannot hold. */
record CheckedFormat<C extends OutputFormat.Chunk>(OutputFormat<C> format, List<Check> checks)
    implements OutputFormat<CheckedFormat.Checking<C>> {
  /**
   * The check of one column.
   *
   * @param stored its place in a batch
   * @param given the place of its values as they were before their cast, or -1 if none can differ
   */
  record Check(String name, ColumnRule rule, int stored, int given) {
    void run(Batch batch, int from, int to) {
      Vector values = batch.column(stored);
      boolean inside = rule.looksInside();
      for (int row = from;
          (inside || (!rule.nullable() && values.nulls() != 0)) && row < to;
          row++) {
        if (inside || values.isNull(row)) {
          rule.check(name, Values.get(values, row));
        }
      }
      for (int row = from; given >= 0 && row < to; row++) {
        ColumnCasts.requireKept(
            name, Values.get(batch.column(given), row), Values.get(values, row));
      }
    }
  }

  /** One driver's chunk. */
  record Checking<C extends Chunk>(C chunk, List<Check> checks) implements Chunk {
    @Override
    public void add(Batch batch, int from, int to) {
      checks.forEach(check -> check.run(batch, from, to));
      chunk.add(batch, from, to);
    }

    @Override
    public long bytes() {
      return chunk.bytes();
    }

    @Override
    public void seal() {
      chunk.seal();
    }

    @Override
    public void clear() {
      chunk.clear();
    }
  }

  @Override
  public String extension() {
    return format.extension();
  }

  @Override
  public long idealChunkBytes() {
    return format.idealChunkBytes();
  }

  @Override
  public long overheadBytes() {
    return format.overheadBytes();
  }

  @Override
  public Checking<C> newChunk(Workspace workspace) {
    return new Checking<>(format.newChunk(workspace), checks);
  }

  @Override
  public Container<Checking<C>> begin(OutputStream out) throws IOException {
    Container<C> file = format.begin(out);
    return new Container<>() {
      @Override
      public void append(Checking<C> checked) throws IOException {
        file.append(checked.chunk);
      }

      @Override
      public void finish() throws IOException {
        file.finish();
      }
    };
  }
}
