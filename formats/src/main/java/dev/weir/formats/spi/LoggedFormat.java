package dev.weir.formats.spi;

import dev.weir.formats.OpenContext;
import dev.weir.tables.Table;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A format whose tables keep a log, which has their columns and says which files count. Its rows
 * can be changed by replacing files. The tables that it opens are {@link TableLayout.Source}s.
 */
public interface LoggedFormat extends FormatProvider {
  /** Returns what the table at a path declares, if there is one. */
  Optional<TableLayout> describe(Path path, OpenContext context);

  /**
   * Makes a table, or with the mode {@code OVERWRITE} gives one other columns and rows.
   *
   * @param rows its first rows, which have the layout's columns
   */
  void define(WriteRequest request, TableLayout layout, PendingRows rows);

  /** Adds columns at the end, and sets properties. */
  void alter(WriteRequest request, List<TableLayout.Column> added, Map<String, String> properties);

  /** Starts a change to the last version of a table, or refuses a table that cannot take it. */
  FileRewrite rewrite(WriteRequest request, FileRewrite.Kind kind);

  /** Returns a row for each of the latest changes, the last first. */
  Table history(Path path, long limit, OpenContext context);

  /**
   * Deletes the files that no version has needed for some time, and returns them.
   *
   * @param retention that time, or null for the table's own, than which it cannot be shorter
   */
  List<Path> vacuum(WriteRequest request, @Nullable Duration retention, boolean dryRun);
}
