package dev.weir.delta;

import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.defaults.engine.DefaultJsonHandler;
import io.delta.kernel.defaults.engine.DefaultParquetHandler;
import io.delta.kernel.engine.JsonHandler;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.internal.util.FileNames;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.util.function.UnaryOperator;

/**
 * Kernel's own engine, but for how it writes a checkpoint. That closes the file even after a
 * failure, so closing must not be what gives the file its name.
 */
final class LocalEngine extends DefaultEngine {
  private final LogFiles files;

  private final UnaryOperator<Row> beforeCommit;

  /** Takes what makes of each action the one to commit. */
  LocalEngine(LogFiles files, UnaryOperator<Row> beforeCommit) {
    super(files);
    this.files = files;
    this.beforeCommit = beforeCommit;
  }

  @Override
  public JsonHandler getJsonHandler() {
    return new DefaultJsonHandler(files) {
      @Override
      public void writeJsonFileAtomically(
          String name, CloseableIterator<Row> rows, boolean overwrite) throws IOException {
        super.writeJsonFileAtomically(
            name, FileNames.isCommitFile(name) ? rows.map(beforeCommit) : rows, overwrite);
      }
    };
  }

  @Override
  public ParquetHandler getParquetHandler() {
    return new DefaultParquetHandler(files) {
      @Override
      public void writeParquetFileAtomically(
          String name, CloseableIterator<FilteredColumnarBatch> rows) throws IOException {
        files.publish(name, false, draft -> super.writeParquetFileAtomically(draft, rows));
      }
    };
  }
}
