package dev.weir.formats.spi;

import dev.weir.formats.OpenContext;
import dev.weir.formats.output.Destination;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Where and how a caller wants rows written.
 *
 * @param guard fails on a path that the caller may not touch
 */
public record WriteRequest(
    Path path,
    Destination.Mode mode,
    Map<String, String> options,
    OpenContext context,
    Consumer<Path> guard) {}
