package dev.weir.runtime.results;

import dev.weir.core.Resource;
import dev.weir.memory.Reservation;
import dev.weir.runtime.resources.Resources;
import dev.weir.shuffle.PageStores;
import dev.weir.tables.memory.RowStore;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.heap.HeapBatch;
import dev.weir.vectors.stream.BatchWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/**
 * Keeps the batches that an idle consumer has yet to take in pages, which can spill. Thread-safe.
 */
final class ParkedRows implements Resource {
  private static final String NAME = "The cursor";

  private final StructType schema;
  private final Resources resources;
  private final Set<RowStore> stores = ConcurrentHashMap.newKeySet();

  ParkedRows(StructType schema, Resources resources) {
    this.schema = schema;
    this.resources = resources;
  }

  /** Copies some batches, and returns what gives their rows back. */
  RowStore park(List<HeapBatch> batches) {
    return park((writer, workspace) -> {
      HeapBatch.Reader reader = new HeapBatch.Reader(schema, workspace);
      for (HeapBatch batch : batches) {
        for (reader.start(batch); reader.next(); ) {
          writer.write(reader, 0);
        }
      }
    });
  }

  RowStore park(Batch batch) {
    return park((writer, _) -> writer.write(batch, 0));
  }

  private RowStore park(BiConsumer<BatchWriter, Workspace> write) {
    // The query may have ended, so this itself must keep the engine from closing.
    return resources.withBudget(
        NAME,
        _ -> {
          RowStore rows = resources.newRows(NAME, schema, PageStores.Mode.WHEN_NEEDED);
          stores.add(rows);
          Workspace workspace = rows.newWorkspace();
          try (Reservation _ = workspace.reservation()) {
            BatchWriter writer = rows.store().open(workspace);
            write.accept(writer, workspace);
            writer.finish();
          }
          return rows;
        });
  }

  /** Returns parked rows as batches on the heap, and frees their pages. */
  List<HeapBatch> takeBack(RowStore rows) {
    try (rows) {
      stores.remove(rows);
      List<HeapBatch> batches = new ArrayList<>();
      RowsReader reader = new RowsReader(rows, schema.size());
      while (reader.next(batch -> batches.add(new HeapBatch(schema).add(batch)))) {}
      return batches;
    }
  }

  @Override
  public void close() {
    stores.forEach(RowStore::close);
    stores.clear();
  }
}
