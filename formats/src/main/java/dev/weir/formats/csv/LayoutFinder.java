package dev.weir.formats.csv;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.OpenFile;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a file's separator and header, by parsing its first records with each likely separator. */
final class LayoutFinder {
  private static final List<String> SEPARATORS = List.of(",", ";", "\t", "|");
  private static final Pattern SEPARATOR_LINE = Pattern.compile("sep=(.)");
  private static final Pattern NUMBER = Pattern.compile("[-+]?\\d[\\d.,]*");
  private static final int SAMPLED_RECORDS = 40;
  private static final int SAMPLED_CHARACTERS = 256 * 1024;
  private static final int MOST_TITLES = 10;
  private static final int MOST_COLUMNS = 10_000;

  private final OpenFile file;
  private final Encoded encoded;
  private final CsvOptions options;
  private int skipped;

  private record Row(List<String> fields, BitSet quoted, boolean afterGap) {
    long filled() {
      return fields.stream().filter(field -> !field.isBlank()).count();
    }

    boolean hasNumber() {
      return fields.stream().anyMatch(field -> NUMBER.matcher(field.strip()).matches());
    }

    /** Returns whether a space follows each separator, or else a quote and not all are quotes. */
    boolean isPadded() {
      int[] bare = IntStream.range(1, fields.size()).filter(at -> !quoted.get(at)).toArray();
      return bare.length > 0 && IntStream.of(bare).allMatch(at -> fields.get(at).startsWith(" "));
    }
  }

  /** The first records, as one dialect parses them, and what stopped it if something did. */
  private record Sample(Dialect dialect, List<Row> rows, @Nullable WeirException failure) {}

  /** A sample, and which of its rows starts the table. */
  private record Reading(Sample sample, int top) {
    int width() {
      return top < sample.rows.size() ? sample.rows.get(top).fields.size() : 0;
    }

    long misfits() {
      return (sample.failure == null ? 0 : 1)
          + body().filter(row -> row.fields.size() != width()).count();
    }

    boolean hasNumbers() {
      return body().anyMatch(Row::hasNumber);
    }

    Stream<Row> body() {
      return sample.rows.stream().skip(top + 1L).filter(row -> row.filled() > 0);
    }
  }

  LayoutFinder(OpenFile file, Encoded encoded, CsvOptions options) {
    this.file = file;
    this.encoded = encoded;
    this.options = options;
    skipped = options.skipRows.orElse(0);
  }

  /**
   * Returns the layout, which has no names if the file has no records.
   *
   * @param schema the names of the columns, if a schema gives them
   */
  Layout find(Dialect initial, List<String> schema) {
    Reading reading = unpadded(choose(candidates(initial), schema.size()));
    Layout layout = layout(reading);
    if (options.header && !layout.names().isEmpty()) {
      new FirstRow(file.file().path(), layout.names(), reading.body().map(Row::fields).toList())
          .check(options, schema);
    }
    return layout;
  }

  private Reading unpadded(Reading reading) {
    Sample sample = reading.sample;
    if (reading.width() > 1
        && options.trimStart.orElseGet(() ->
            sample.rows.get(reading.top).isPadded()
                && reading.body().limit(1).allMatch(Row::isPadded))) {
      return read(sample(sample.dialect.asPadded()));
    }
    return reading;
  }

  private Layout layout(Reading reading) {
    Sample sample = reading.sample;
    if (reading.width() == 0) {
      if (sample.failure != null) {
        throw sample.failure;
      }
      return new Layout(sample.dialect, skipped + reading.top, List.of());
    }
    List<String> names =
        sample.rows.get(reading.top).fields.stream()
            .map(field -> options.header ? field.replace('\u00A0', ' ').strip() : "")
            .toList();
    if (names.stream().anyMatch(name -> name.indexOf(0) >= 0)) {
      throw new WeirException(
          ErrorCode.MALFORMED_FILE,
          file.file().path()
              + " has zero bytes in its header: it is not CSV, or needs the `encoding`"
              + " option, as UTF-16LE.");
    }
    return new Layout(sample.dialect, skipped + reading.top + (options.header ? 1 : 0), names);
  }

  private List<Reading> candidates(Dialect initial) {
    Sample first = sample(initial);
    // Excel reads, and some programs write, a first line that names the separator.
    Matcher named =
        SEPARATOR_LINE.matcher(
            first.rows.isEmpty()
                ? ""
                : String.join(initial.separator(), first.rows.getFirst().fields));
    if (named.matches() && options.canSeparate(named.group(1))) {
      skipped++;
      return List.of(read(sample(initial.withSeparator(options.separator.orElse(named.group(1))))));
    }
    Stream<Sample> others =
        SEPARATORS.stream()
            .filter(other -> options.separator.isEmpty() && options.canSeparate(other))
            .filter(other -> !other.equals(initial.separator()) && mayHave(first, other))
            .map(other -> sample(initial.withSeparator(other)));
    return Stream.concat(Stream.of(first), others).map(this::read).toList();
  }

  private static boolean mayHave(Sample sample, String separator) {
    return sample.failure != null
        || sample.rows.stream()
            .flatMap(row -> row.fields.stream())
            .anyMatch(field -> field.contains(separator));
  }

  /** Returns the separator that a file is first parsed with. */
  static String firstSeparator(CsvOptions options) {
    return options.separator.orElse(
        SEPARATORS.stream().filter(options::canSeparate).findFirst().orElseThrow());
  }

  private Reading choose(List<Reading> readings, int expectedWidth) {
    Comparator<Reading> better =
        Comparator.comparing((Reading reading) -> reading.width() != expectedWidth)
            .thenComparingLong(Reading::misfits)
            .thenComparingInt(Reading::top);
    List<Reading> tables =
        readings.stream()
            .filter(reading -> expectedWidth != 1 && reading.width() > 1)
            // With no header to show it, a separator must be in every record to be believed.
            .filter(reading ->
                options.header || reading.misfits() == 0 || reading.equals(readings.getFirst()))
            .sorted(better)
            .toList();
    if (tables.size() > 1
        && tables.getFirst().misfits() == 0
        && better.compare(tables.get(0), tables.get(1)) == 0) {
      throw new WeirException(
          ErrorCode.MALFORMED_FILE,
          "%s could be separated by '%s' or by '%s'. Say which with the `sep` option."
              .formatted(file.file().path(), shown(tables.get(0)), shown(tables.get(1))));
    }
    return tables.isEmpty() ? readings.getFirst() : tables.getFirst();
  }

  private static String shown(Reading reading) {
    return reading.sample.dialect.separator().replace("\t", "\\t");
  }

  /**
   * Finds the header: the first row that is not blank, unless the rows above a later one are
   * titles.
   */
  private Reading read(Sample sample) {
    List<Row> rows = sample.rows;
    if (!options.header || options.skipRows.isPresent()) {
      return new Reading(sample, 0);
    }
    int first = (int) rows.stream().takeWhile(row -> row.filled() == 0).count();
    // A header of nothing but separators is still a header, if there is nothing else.
    Reading plain = new Reading(sample, first == rows.size() ? 0 : first);
    if (first == rows.size()
        || (plain.misfits() == 0 && rows.get(first).filled() * 2 > plain.width())) {
      return plain;
    }
    boolean onlyTitles = true;
    for (int top = first + 1; top < Math.min(rows.size(), MOST_TITLES); top++) {
      Row above = rows.get(top - 1);
      onlyTitles &=
          above.filled() == 0 || (above.filled() == 1 && !above.fields.getFirst().isBlank());
      Reading titled = new Reading(sample, top);
      // Two columns need more to show for it: a header may lack one name, and the values of a
      // single
      // column may hold a separator.
      boolean titles =
          onlyTitles && (titled.width() > 2 || (plain.width() == 1 && titled.hasNumbers()));
      // Names of groups of columns, each above the first of its group.
      boolean groups =
          top == first + 1
              && titled.width() > 2
              && rows.get(top).filled() == plain.width()
              && above.filled() * 2 <= plain.width()
              && !above.fields.getFirst().isBlank()
              && titled.hasNumbers();
      if ((titles || groups || rows.get(top).afterGap)
          && isHeader(rows.get(top))
          && titled.body().findAny().isPresent()
          && titled.misfits() <= plain.misfits() / 4) {
        return titled;
      }
    }
    return plain;
  }

  private static boolean isHeader(Row row) {
    return row.filled() > 1 && row.filled() * 2 > row.fields.size() && !row.hasNumber();
  }

  private Sample sample(Dialect dialect) {
    List<Row> rows = new ArrayList<>();
    try (RecordReader records =
        new RecordReader(file, encoded, encoded.start(), file.file().size(), dialect)) {
      records.skip(skipped);
      long characters = records.characters();
      boolean afterBlank = false;
      long nextLine = Long.MAX_VALUE;
      while (rows.size() < SAMPLED_RECORDS
          && records.characters() - characters < SAMPLED_CHARACTERS) {
        List<String> fields = new ArrayList<>();
        BitSet quoted = new BitSet();
        if (!records.next(
            (index, cell) -> {
              add(fields, index, cell, records);
              quoted.set(index, cell.quoted);
            })) {
          break;
        }
        rows.add(new Row(fields, quoted, afterBlank || records.line() > nextLine));
        afterBlank = records.isBlank();
        nextLine = records.line() + Math.max(1, String.join(",", fields).lines().count());
      }
      return new Sample(dialect, rows, null);
    } catch (WeirException e) {
      if (e.code() != ErrorCode.MALFORMED_FILE && e.code() != ErrorCode.LIMIT_EXCEEDED) {
        throw e;
      }
      return new Sample(dialect, rows, e);
    }
  }

  private static void add(List<String> fields, int index, Cell cell, RecordReader records) {
    if (index == MOST_COLUMNS) {
      throw records.error(
          ErrorCode.LIMIT_EXCEEDED, "there are more than the limit of 10,000 columns.");
    }
    fields.add(cell.toString());
  }
}
