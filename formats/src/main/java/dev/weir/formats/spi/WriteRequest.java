package dev.weir.formats.spi;

import dev.weir.core.Faults;
import dev.weir.formats.OpenContext;
import dev.weir.formats.output.Destination;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/**
 * Where and how a caller wants rows written.
 *
 * @param casts whether values may be cast to any type that a table has, as by INSERT
 */
public record WriteRequest(
    Path path,
    Destination.Mode mode,
    Map<String, String> options,
    boolean casts,
    OpenContext context,
    Faults faults) {
  /** Returns the same with no option of a name, in any case. */
  public WriteRequest without(String option) {
    Map<String, String> others = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    others.putAll(options);
    others.remove(option);
    return new WriteRequest(path, mode, others, casts, context, faults);
  }
}
