package dev.weir.formats.spi;

import dev.weir.formats.OpenContext;
import dev.weir.tables.Table;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A format that {@link java.util.ServiceLoader} finds beside Weir's classes. Thread-safe. */
public interface FormatProvider {
  /** Returns what callers and SQL name it by, in lower case. */
  String name();

  /** Returns whether a path, which may not exist, is of this format if no other is asked for. */
  boolean recognizes(Path path);

  /**
   * Opens a table. Every file must be checked against the context's roots before it is read, now or
   * by a scan.
   */
  Table open(List<Path> paths, Map<String, String> options, OpenContext context);

  /** Writes rows, all or nothing. The engine stays open meanwhile, and is not read-only. */
  void write(WriteRequest request, PendingRows rows);
}
