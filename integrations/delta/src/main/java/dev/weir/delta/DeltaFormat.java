package dev.weir.delta;

import dev.weir.core.Faults;
import dev.weir.core.Planning;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.time.Zone;
import dev.weir.formats.OpenContext;
import dev.weir.formats.Options;
import dev.weir.formats.files.TimeText;
import dev.weir.formats.spi.FileRewrite;
import dev.weir.formats.spi.LoggedFormat;
import dev.weir.formats.spi.PendingRows;
import dev.weir.formats.spi.TableLayout;
import dev.weir.formats.spi.WriteRequest;
import dev.weir.tables.Table;
import io.delta.kernel.Snapshot;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The format {@code delta}. Weir finds it by itself, and callers need not name this class. */
public final class DeltaFormat implements LoggedFormat {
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
        options.find(
            "timestampAsOf",
            "a time such as 2025-01-31 12:00:00",
            text -> TimeText.instant(text, Zone.of(context.settings())));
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
  public void write(WriteRequest request, PendingRows rows) {
    new DeltaWrite(request).run(rows);
  }

  private static DeltaLog log(WriteRequest request) {
    return new DeltaLog(request.path(), request.context().roots(), request.faults());
  }

  @Override
  public Optional<TableLayout> describe(Path path, OpenContext context) {
    DeltaLog log = new DeltaLog(path, context.roots(), Faults.NONE);
    return log.translating(() -> log.latest().map(DeltaSchema::layout));
  }

  @Override
  public void define(WriteRequest request, TableLayout layout, PendingRows rows) {
    new DeltaWrite(request).run(rows, layout);
  }

  @Override
  public void alter(
      WriteRequest request, List<TableLayout.Column> added, Map<String, String> properties) {
    DeltaLog log = log(request);
    log.translating(() -> {
      Snapshot before = log.requireLatest();
      var schema = before.getSchema();
      for (var field : DeltaSchema.declare(added).fields()) {
        schema = schema.add(field);
      }
      new DeltaCommit(
              log,
              added.isEmpty() ? "SET TBLPROPERTIES" : "ADD COLUMNS",
              properties,
              Map.of(),
              List.of())
          .run(
              new Transactions(log)
                  .update(before, schema, properties, Transactions.APPEND_RETRIES));
      return this;
    });
  }

  @Override
  public FileRewrite rewrite(WriteRequest request, FileRewrite.Kind kind) {
    DeltaWrite write = new DeltaWrite(request);
    return write.log().translating(() -> new DeltaRewrite(write, request, kind));
  }

  @Override
  public Table history(Path path, long limit, OpenContext context) {
    DeltaLog log = new DeltaLog(path, context.roots(), Faults.NONE);
    return log.translating(() -> new History(log).latest(limit));
  }

  @Override
  public List<Path> vacuum(WriteRequest request, @Nullable Duration retention, boolean dryRun) {
    DeltaLog log = log(request);
    return log.translating(() -> {
      List<Path> unneeded = new Vacuum(log, retention).unneeded();
      for (Path file : dryRun ? List.<Path>of() : unneeded) {
        Planning.step();
        Files.deleteIfExists(file);
      }
      return unneeded;
    });
  }
}
