package dev.weir.runtime;

import com.carrotsearch.hppc.LongLongHashMap;
import dev.weir.vectors.Batch;
import dev.weir.vectors.BatchSink;
import dev.weir.vectors.BatchWriter;
import dev.weir.vectors.Workspace;
import java.util.Arrays;
import java.util.stream.LongStream;

/** A sink that only counts the rows of each piece. */
final class PieceCounter implements BatchSink {
  private final LongLongHashMap rows = new LongLongHashMap();

  @Override
  public BatchWriter open(Workspace workspace) {
    return new BatchWriter() {
      @Override
      public void write(Batch batch, long piece) {
        synchronized (rows) {
          rows.addTo(piece, batch.size());
        }
      }

      @Override
      public void finish() {}
    };
  }

  /** Returns the sizes of this many pieces from 0 or, given none, of those that had rows. */
  long[] sizes(int pieces) {
    LongStream numbers =
        pieces > 0 ? LongStream.range(0, pieces) : Arrays.stream(rows.keys().toArray()).sorted();
    return numbers.map(rows::get).toArray();
  }
}
