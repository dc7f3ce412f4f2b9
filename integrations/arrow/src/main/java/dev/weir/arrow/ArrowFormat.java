package dev.weir.arrow;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.OpenContext;
import dev.weir.formats.Options;
import dev.weir.formats.PartitionedTable;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.output.WriteOptions;
import dev.weir.formats.spi.FormatProvider;
import dev.weir.formats.spi.PendingRows;
import dev.weir.formats.spi.WriteRequest;
import dev.weir.tables.Table;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The format {@code arrow}. Weir finds it by itself, and callers need not name this class. */
public final class ArrowFormat implements FormatProvider {
  private static final Pattern NAMES = Pattern.compile("(?i)\\.(arrows?|feather)$");

  @Override
  public String name() {
    return "arrow";
  }

  @Override
  public boolean recognizes(Path path) {
    return NAMES.matcher(path.toString()).find();
  }

  @Override
  public Table open(List<Path> paths, Map<String, String> options, OpenContext context) {
    var _ = new Options("Arrow", options, List.of());
    return context.withFiles(
        paths,
        inputs ->
            PartitionedTable.open(
                InputFile.requireAny(inputs, paths),
                null,
                context,
                (files, _) ->
                    new IpcTable(InputFile.describe(name(), paths), files, context.workers())));
  }

  @Override
  public void write(WriteRequest request, PendingRows rows) {
    if (request.path().toString().toLowerCase(Locale.ROOT).endsWith(".arrows")) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          "Weir writes Arrow's file format, and .arrows names its stream format. Use .arrow.");
    }

    rows.writeFiles(
        request.path(),
        request.mode(),
        WriteOptions.of(new Options("Arrow", request.options(), WriteOptions.NAMES)),
        IpcOutput::new);
  }
}
