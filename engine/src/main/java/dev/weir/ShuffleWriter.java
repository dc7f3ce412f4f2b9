package dev.weir;

import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.runtime.results.ShuffleFiles;
import dev.weir.session.Session;
import dev.weir.shuffle.exchange.PartitionFileSink;
import dev.weir.shuffle.exchange.PartitionIndex;
import dev.weir.tables.live.GivenRows;
import dev.weir.tables.live.LiveTable;
import dev.weir.tables.live.TableShape;
import dev.weir.tables.live.TableWriter;
import dev.weir.types.StructType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Writes rows into a file of partitions, each row where Spark's hash of its keys puts it, for a
 * {@link ShuffleReader} in any engine of the same version. The file is for exchange, not storage.
 * The writer is for one thread, and its rows count against the engine's memory and can spill.
 */
public final class ShuffleWriter extends BufferedRows implements AutoCloseable {
  private final Session session;
  private final Path file;
  private final LiveTable table;
  private final DataFrame partitioned;
  private final int partitions;
  private final List<Integer> keys;

  ShuffleWriter(Session session, Path file, StructType schema, int partitions, List<String> keys) {
    LiveTable held =
        new LiveTable(session.engine().resources(), TableShape.plain(file.toString(), schema));
    super(
        file.toString(),
        schema,
        rows -> {
          try (TableWriter writer = held.write()) {
            writer.insert(new GivenRows.OnHeap(rows));
            writer.commit();
          }
        });
    table = held;
    try {
      this.session = session;
      this.file = file;
      this.partitions = partitions;
      partitioned =
          new DataFrame(session, session.analyze(new QueryTree.Stored(table.view())))
              .repartition(partitions, ColumnNames.exactly(keys.toArray(String[]::new)));
      this.keys = keys.stream().map(schema::fieldIndex).toList();
      if (session.settings().get(Settings.READ_ONLY)) {
        throw new WeirException(ErrorCode.ACCESS_DENIED, "A read-only session cannot write files.");
      }
      if (Files.exists(file) || Files.exists(PartitionIndex.beside(file))) {
        throw new WeirException(
            ErrorCode.IO_FAILED, "The shuffle file " + file + " already exists.");
      }
    } catch (RuntimeException | Error e) {
      table.close();
      throw e;
    }
  }

  /**
   * Writes the file and then its index, whose name ends in {@code .index}, and closes the writer.
   */
  public void commit() {
    requireWholeRows();
    beforeRows();
    handOver();
    ShuffleFiles.write(
        session.engine().resources(),
        file,
        schema,
        partitions,
        keys,
        sinks ->
            session
                .queries()
                .runInto(partitioned.relation(), _ -> sinks.get(), PartitionFileSink.WRITER_BYTES));
    close();
  }

  /** Frees the rows. Without a commit, it leaves no file. */
  @Override
  public void close() {
    shut();
    table.close();
  }
}
