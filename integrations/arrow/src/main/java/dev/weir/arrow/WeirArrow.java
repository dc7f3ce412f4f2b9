package dev.weir.arrow;

import dev.weir.DataFrame;
import dev.weir.Weir;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.integration.Integrations;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * Moves rows between Weir and Arrow's Java vectors. What the caller gives stays the caller's to
 * close, and so does what it gets back.
 */
public final class WeirArrow {
  private WeirArrow() {}

  /**
   * Lets queries read vectors in place. The vectors may be closed or loaded again at once, but
   * their values must not be overwritten while the table is open.
   */
  public static ArrowTable share(Weir weir, VectorSchemaRoot vectors) {
    return share(weir, List.of(vectors), new DictionaryProvider.MapDictionaryProvider());
  }

  /** Shares one batch or more of the same columns, with the dictionaries that they use. */
  public static ArrowTable share(
      Weir weir, List<VectorSchemaRoot> batches, DictionaryProvider dictionaries) {
    List<StructType> schemas =
        batches.stream().map(root -> HeldBatch.schema(root, dictionaries)).distinct().toList();
    if (schemas.size() != 1) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "Give one batch or more, all with the same columns. These have " + schemas + ".");
    }
    List<HeldBatch> held = new ArrayList<>();
    try {
      batches.forEach(root -> held.add(HeldBatch.of(root, dictionaries)));
      SharedVectors table = new SharedVectors(schemas.getFirst(), held);
      return new ArrowTable(table, Integrations.frame(weir, table));
    } catch (RuntimeException e) {
      held.forEach(HeldBatch::close);
      throw e;
    }
  }

  /**
   * Reads a stream to its end now, a batch at a time, and leaves it open. The rows are cached, and
   * can spill; they last until {@link DataFrame#unpersist} or the session closes.
   */
  public static DataFrame read(Weir weir, ArrowReader stream) {
    DataFrame rows = Integrations.frame(weir, new StreamedVectors(stream)).cache();
    rows.count();
    return rows;
  }

  /**
   * Runs a query, and returns its rows in order, in batches of about 65,536 rows or 16 MiB. Those
   * not yet read wait in the engine, where they can spill, until the stream is closed.
   */
  public static ArrowReader stream(DataFrame frame, BufferAllocator allocator) {
    return new ResultReader(frame, allocator);
  }

  /** Runs a query, and returns all its rows as one batch, which outlives the engine. */
  public static VectorSchemaRoot collect(DataFrame frame, BufferAllocator allocator) {
    ResultReader rows = new ResultReader(frame, allocator);
    try {
      return rows.readAll();
    } finally {
      rows.closeReadSource();
    }
  }
}
