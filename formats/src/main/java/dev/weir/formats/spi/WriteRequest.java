package dev.weir.formats.spi;

import dev.weir.core.Faults;
import dev.weir.formats.OpenContext;
import dev.weir.formats.output.Destination;
import java.nio.file.Path;
import java.util.Map;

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
    Faults faults) {}
