package dev.weir.formats.csv;

import dev.weir.core.Cancellation;
import dev.weir.core.Planning;
import dev.weir.core.Settings;
import dev.weir.core.Workers;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.csv.records.CsvOptions;
import dev.weir.formats.csv.records.Dialect;
import dev.weir.formats.csv.records.Encoded;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.OpenFile;
import dev.weir.formats.objects.Requests;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The files of a table, each matched to its columns.
 *
 * @param header the first file's names, which may be empty or repeat
 */
record CsvFiles(List<CsvFile> files, List<String> header) {

  /** Each file has its own copy of the header until it has been matched with the others. */
  private static final int FILES_AT_ONCE = 256;

  /**
   * With a schema, fields are its columns in order; without, later files match the first by name.
   */
  static CsvFiles open(
      List<InputFile> inputs,
      CsvOptions options,
      List<String> schema,
      Settings settings,
      Workers workers) {
    Dialect dialect =
        new Dialect(
            options,
            LayoutFinder.firstSeparator(options),
            false,
            Dialect.longestField(settings.maxValueBytes()));
    List<CsvFile> files = new ArrayList<>();
    Map<CsvLayout, CsvFile> layouts = new HashMap<>();
    List<String> header = null;
    Cancellation cancellation = Planning.cancellation();
    for (int first = 0; first < inputs.size(); first += FILES_AT_ONCE) {
      List<InputFile> some = inputs.subList(first, Math.min(inputs.size(), first + FILES_AT_ONCE));
      for (CsvFile own :
          Requests.workersFor(some.getFirst().path(), workers)
              .map(
                  some.size(),
                  cancellation,
                  at -> examine(some.get(at), dialect, schema, cancellation))) {
        InputFile input = own.input();
        CsvLayout layout = own.layout();
        if (layout.names().isEmpty()) {
          continue;
        }
        header = header == null ? layout.names() : header;
        List<Integer> columns =
            schema.isEmpty()
                ? byName(layout.names(), header)
                : inOrder(input, layout, schema.size());
        if (columns.isEmpty()) {
          throw new WeirException(
              ErrorCode.MALFORMED_FILE,
              "%s has the columns %s, but %s has %s. Read them apart."
                  .formatted(
                      input.path(),
                      names(layout.names()),
                      files.getFirst().input().path(),
                      names(header)));
        }
        CsvFile next = own.withColumns(layout, columns);
        // Many files usually have one layout, which is then kept once.
        CsvFile model = layouts.computeIfAbsent(layout, _ -> next);
        files.add(next.withColumns(model.layout(), model.columns()));
      }
    }
    return new CsvFiles(files, header == null ? List.of() : header);
  }

  /** Finds a file's encoding, layout and end. Its fields are not yet matched to columns. */
  private static CsvFile examine(
      InputFile input, Dialect dialect, List<String> schema, Cancellation cancellation) {
    CsvOptions options = dialect.options();
    try (OpenFile file = new OpenFile(input, cancellation)) {
      Encoded encoded = Encoded.of(file, options.encoding);
      CsvLayout layout = new LayoutFinder(file, encoded, options).find(dialect, schema);
      CsvFile found = new CsvFile(input, encoded, layout, List.of(), input.size());
      return options.skipLastRow.orElse(false) && !layout.names().isEmpty()
          ? withoutLastRow(found, file)
          : found;
    }
  }

  /**
   * Only following the quotes from the start can tell where the last row that has a value begins.
   */
  private static CsvFile withoutLastRow(CsvFile found, OpenFile file) {
    if (!CsvSplitter.canSplit(found)) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          "`skipLastRow` cannot be used on "
              + found.input().path()
              + ", which is gzip or UTF-16, or has escapes, comments or padded fields.");
    }
    RecordStarts records = new RecordStarts(CsvMorsel.whole(found));
    int separator = found.layout().dialect().separator().charAt(0);
    ByteBuffer block = ByteBuffer.allocate(32 * 1024);
    long start = found.end();
    long last = found.end();
    for (long at = found.encoded().start(); at < found.end(); ) {
      file.read(at, block.clear().limit((int) Math.min(block.capacity(), found.end() - at)));
      for (block.flip(); block.hasRemaining(); at++) {
        int next = block.get();
        start = records.step(next) ? at : start;
        last = next != separator && (next < 0 || next > ' ') ? start : last;
      }
    }
    return new CsvFile(found.input(), found.encoded(), found.layout(), found.columns(), last);
  }

  private static List<Integer> inOrder(InputFile input, CsvLayout layout, int width) {
    List<String> names = layout.names();
    if (layout.dialect().options().header
        && (names.size() < width || !names.stream().skip(width).allMatch(String::isEmpty))) {
      throw new WeirException(
          ErrorCode.MALFORMED_FILE,
          "%s has the %d columns %s, but the schema has %d."
              .formatted(input.path(), names.size(), names(names), width));
    }
    return IntStream.range(0, width).boxed().toList();
  }

  /** Returns the column of each field, or nothing if the two headers do not have the same names. */
  private static List<Integer> byName(List<String> own, List<String> header) {
    Map<String, Integer> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    names(header).forEach(name -> columns.putIfAbsent(name, columns.size()));
    List<Integer> matched =
        names(own).stream().filter(columns::containsKey).map(columns::get).toList();
    return matched.size() == header.size() && own.size() == header.size() ? matched : List.of();
  }

  /** Names a header's columns as Spark does: a missing or repeated name gets its position. */
  static List<String> names(List<String> header) {
    Map<String, Integer> uses = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    header.forEach(name -> uses.merge(name, 1, Integer::sum));
    List<String> names = new ArrayList<>();
    for (String given : header) {
      String name = given;
      if (given.isEmpty() || uses.getOrDefault(given, 0) > 1) {
        name = (given.isEmpty() ? "_c" : given) + names.size();
        while (uses.putIfAbsent(name, 1) != null) {
          name += "_";
        }
      }
      names.add(name);
    }
    return names;
  }

  /** Returns the same files without the columns from {@code width} on, which must stay empty. */
  List<CsvFile> narrowedTo(int width) {
    return files.stream()
        .map(file ->
            file.withColumns(
                file.layout(),
                file.columns().stream().map(column -> column < width ? column : -1).toList()))
        .toList();
  }
}
