package dev.weir.delta;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.formats.FileTable;
import dev.weir.formats.OpenContext;
import dev.weir.formats.spi.TableLayout;
import dev.weir.tables.Table;
import dev.weir.types.DataType;
import dev.weir.vectors.stream.BatchSource;
import io.delta.kernel.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * One version of a table.
 *
 * @param latest whether the reader asked for whichever version was the last
 */
record DeltaTable(FileTable files, Path root, long version, boolean latest, TableLayout declaration)
    implements ForwardingTable, TableLayout.Source {
  static DeltaTable open(DeltaLog log, Snapshot snapshot, boolean latest, OpenContext context)
      throws IOException {
    long version = snapshot.getVersion();
    return new DeltaTable(
        VersionFiles.of(log, snapshot, context).table(version, false),
        log.root,
        version,
        latest,
        DeltaSchema.layout(snapshot));
  }

  /**
   * Returns whether some tables include the one at a root, as of no version in particular. Fails if
   * that has changed since, as a write of what they gave would undo the change.
   */
  static boolean isAmong(List<Table> sources, Path root, long version) {
    boolean found = false;
    for (Table source : sources) {
      if (source instanceof DeltaTable read && read.latest() && read.root().equals(root)) {
        if (read.version() != version) {
          throw new WeirException(
              ErrorCode.WRITE_CONFLICT,
              "The rows come from version %d of %s, which is now at %d, so this write would lose what was written since. Read it again, or name the version."
                  .formatted(read.version(), root, version));
        }
        found = true;
      }
    }
    return found;
  }

  @Override
  public BatchSource scan(List<Integer> columns, List<Expression> filters) {
    return files.scan(columns, filters);
  }

  @Override
  public Table narrowed(int column, DataType type) {
    return new DeltaTable(files.narrowed(column, type), root, version, latest, declaration);
  }
}
