package dev.weir.delta;

import dev.weir.core.Faults;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.OpenContext;
import dev.weir.formats.Options;
import dev.weir.formats.files.TimeText;
import dev.weir.formats.spi.FormatProvider;
import dev.weir.formats.spi.PendingRows;
import dev.weir.formats.spi.WriteRequest;
import dev.weir.tables.Table;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The format {@code delta}. Weir finds it by itself, and callers need not name this class. */
public final class DeltaFormat implements FormatProvider {
  @Override
  public String name() {
    return "delta";
  }

  @Override
  public boolean recognizes(Path path) {
    return Files.isDirectory(path.resolve(DeltaLog.FOLDER));
  }

  @Override
  public Table open(List<Path> paths, Map<String, String> given, OpenContext context) {
    if (paths.size() != 1) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "A Delta table is read from one path, not several.");
    }
    Options options = new Options("Delta", given, List.of("versionAsOf", "timestampAsOf"));
    Optional<Long> version =
        options.find("versionAsOf", "a whole number", text -> Long.valueOf(text.strip()));
    Optional<Instant> time =
        options.find("timestampAsOf", "a time such as 2025-01-31 12:00:00", TimeText::instant);
    if (version.isPresent() && time.isPresent()) {
      throw options.invalid("timestampAsOf", "left out where there is a `versionAsOf`");
    }
    DeltaLog log = new DeltaLog(paths.getFirst(), context.roots(), Faults.NONE);
    return log.translating(() ->
        DeltaTable.open(
            log,
            version.map(log::at).or(() -> time.map(log::at)).orElseGet(log::requireLatest),
            version.isEmpty() && time.isEmpty(),
            context));
  }

  @Override
  public boolean takesInserts() {
    return true;
  }

  @Override
  public void write(WriteRequest request, PendingRows rows) {
    new DeltaWrite(request, rows).run();
  }
}
