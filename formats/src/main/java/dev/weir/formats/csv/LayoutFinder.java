package dev.weir.formats.csv;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.csv.records.Cell;
import dev.weir.formats.csv.records.CsvOptions;
import dev.weir.formats.csv.records.Dialect;
import dev.weir.formats.csv.records.Encoded;
import dev.weir.formats.csv.records.RecordReader;
import dev.weir.formats.files.OpenFile;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a file's separator and header, by parsing its first records with each likely separator. */
final class LayoutFinder {
  private static final List<String> SEPARATORS = List.of(",", ";", "\t", "|");
  private static final Pattern SEPARATOR_LINE = Pattern.compile("sep=(.)");

  private static final int SAMPLED_RECORDS = 40;
  private static final int SAMPLED_CHARACTERS = 256 * 1024;
  private static final int MOST_TITLES = 10;
  private static final int MOST_COLUMNS = 10_000;

  private final OpenFile file;
  private final Encoded encoded;
  private final CsvOptions options;
  private int skipped;

  /**
   * The first records, as one dialect parses them, the text of all their fields, and what stopped
   * it if something did.
   */
  private record Sample(
      Dialect dialect, List<TopRow> rows, String text, @Nullable WeirException failure) {}

  /** A sample, and which of its rows starts the table. */
  private record Reading(Sample sample, int top, List<TopRow> body) {
    /**
     * The body is the rows under the first that are not blank, and that the user has not left out.
     */
    Reading(Sample sample, int top) {
      this(
          sample,
          top,
          sample.rows.stream()
              .skip(top + 1L + sample.dialect.options().skipRowsAfterHeader.orElse(0))
              .filter(row -> row.filled() > 0)
              .toList());
    }

    int width() {
      return top < sample.rows.size() ? first().fields().size() : 0;
    }

    long misfits() {
      return (sample.failure == null ? 0 : 1)
          + body().stream().filter(row -> row.fields().size() != width()).count();
    }

    TopRow first() {
      return sample.rows.get(top);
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
  CsvLayout find(Dialect initial, List<String> schema) {
    List<Reading> candidates = candidates(initial);
    Reading reading = unpadded(choose(candidates, schema.size()));
    CsvLayout layout = layout(reading);
    if (!options.header && layout.names().isEmpty() && schema.size() == 1 && isFromEngine()) {
      // Its lines are all empty, and each is a null.
      return new CsvLayout(layout.dialect(), layout.recordsBefore(), List.of(""), false);
    } else if (!options.header || layout.names().isEmpty()) {
      return layout;
    }
    FirstRow header =
        new FirstRow(file.file().path(), reading.first(), layout.names(), reading.body());
    if (options.headerIsStated && options.skipRows.isEmpty() && reading.misfits() > 0) {
      refuseTitles(reading);
    }
    if (schema.isEmpty() && !isFromEngine()) {
      requireClearHeader(reading, candidates);
      if (options.inferSchema && options.skipRowsAfterHeader.isEmpty()) {
        header.checkRowsBelow();
      }
    }
    header.check(options, schema);
    return layout;
  }

  /** The user has said that the first row is the header, and only a later one fits the rows. */
  private void refuseTitles(Reading reading) {
    underTitles(reading)
        .findFirst()
        .ifPresent(titled -> {
          throw new WeirException(
              ErrorCode.MALFORMED_FILE,
              "%s has rows that do not fit its header on line %d. If the header is on line %d, set the option `skipRows` to %d."
                  .formatted(
                      file.file().path(),
                      reading.first().line(),
                      titled.first().line(),
                      titled.top));
        });
  }

  private boolean isFromEngine() {
    return CsvFile.isFromEngine(file.file().path());
  }

  /** Spaces after separators are padding only if they are after every one in the sample. */
  private Reading unpadded(Reading reading) {
    if (reading.width() <= 1
        || !options.trimStart.orElseGet(() ->
            !isFromEngine()
                && reading.first().bareFields().stream()
                    .anyMatch(field -> field.startsWith(" ")))) {
      return reading;
    }
    Reading padded = read(sample(reading.sample.dialect.asPadded()));
    boolean confirmed =
        options.trimStart.isPresent()
            || (padded.width() > 1
                && padded.first().isPadded()
                && padded.body().stream().allMatch(TopRow::isPadded));
    return confirmed ? padded : reading;
  }

  private CsvLayout layout(Reading reading) {
    Sample sample = reading.sample;
    if (reading.width() == 0) {
      if (sample.failure != null) {
        throw sample.failure;
      }
      return new CsvLayout(sample.dialect, skipped + reading.top, List.of(), false);
    }
    List<String> names =
        reading.first().fields().stream()
            .map(field -> options.header ? field.replace('\u00A0', ' ').strip() : "")
            .toList();
    if (names.stream().anyMatch(name -> name.indexOf(0) >= 0)) {
      throw new WeirException(
          ErrorCode.MALFORMED_FILE,
          file.file().path()
              + " has zero bytes in its header: it is not CSV, or needs the `encoding`"
              + " option, as UTF-16LE.");
    }
    int headerRows = (options.header ? 1 : 0) + options.skipRowsAfterHeader.orElse(0);
    boolean titled =
        sample.rows.stream()
            .limit(reading.top)
            .anyMatch(row -> row.filled() > 0 || row.fields().size() > 1);
    return new CsvLayout(sample.dialect, skipped + reading.top + headerRows, names, titled);
  }

  private List<Reading> candidates(Dialect initial) {
    Sample first = sample(initial);
    // Excel reads, and some programs write, a first line that names the separator.
    Matcher named =
        SEPARATOR_LINE.matcher(
            first.rows.isEmpty()
                ? ""
                : String.join(initial.separator(), first.rows.getFirst().fields()));
    if (named.matches() && !isFromEngine() && options.canSeparate(named.group(1))) {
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
    return sample.failure != null || sample.text.contains(separator);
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

  /** Finds the header: the first row, unless the rows above a later one are plainly titles. */
  private Reading read(Sample sample) {
    if (!options.header || options.skipRows.isPresent()) {
      return new Reading(sample, 0);
    }
    // A line of spaces is as good as an empty one.
    int spaces =
        (int)
            sample.rows.stream()
                .takeWhile(
                    row -> row.fields().size() == 1 && row.filled() == 0 && row.quoted().isEmpty())
                .count();
    Reading plain = new Reading(sample, spaces == sample.rows.size() ? 0 : spaces);
    return underTitles(plain)
        .filter(titled -> !options.headerIsStated && isPlainlyBetter(titled, plain))
        .findFirst()
        .orElse(plain);
  }

  /**
   * Returns the readings in which a later row is the header, and those above it could be titles.
   */
  private Stream<Reading> underTitles(Reading plain) {
    List<TopRow> rows = plain.sample.rows;
    boolean isTable =
        plain.width() == 0 || (plain.misfits() == 0 && plain.first().filled() * 2 > plain.width());
    return IntStream.range(
            plain.top + 1, isTable || isFromEngine() ? 0 : Math.min(rows.size(), MOST_TITLES))
        .filter(top ->
            rows.get(top).mayBeHeader() && mayBeTitles(rows.subList(plain.top, top), rows.get(top)))
        .mapToObj(top -> new Reading(plain.sample, top))
        .filter(titled -> !titled.body().isEmpty() && titled.misfits() <= plain.misfits() / 4);
  }

  /**
   * A title is one cell, at the start of its row. One row may have more, if a gap follows or they
   * are the names of groups of columns; several such rows could be a table of their own.
   */
  private static boolean mayBeTitles(List<TopRow> rows, TopRow header) {
    List<TopRow> others =
        rows.stream()
            .filter(row -> row.filled() > (row.fields().getFirst().isBlank() ? 0 : 1))
            .toList();
    if (others.size() != 1) {
      return others.isEmpty();
    }
    TopRow other = others.getFirst();
    return header.afterGap()
        || (other.filled() * 2 <= header.filled()
            && other.fields().size() == header.fields().size()
            && !other.fields().getFirst().isBlank());
  }

  /** Passing over a row that was in truth the header would lose the row beneath it too. */
  private boolean isPlainlyBetter(Reading titled, Reading plain) {
    long signs = titled.first().labels(titled.body()) + (titled.first().afterGap() ? 1 : 0);
    if (plain.misfits() > 0) {
      return signs > 0;
    }
    // The first row could be the header.
    return signs > 1 && Set.copyOf(titled.first().fields()).size() >= titled.first().filled();
  }

  /**
   * Fails if the first row could as well be a title above a table of text: it is mostly blank and
   * set off by a gap, or it is one column's name, and another separator would split the rest.
   */
  private void requireClearHeader(Reading reading, List<Reading> candidates) {
    if (options.headerIsStated || options.skipRows.isPresent() || reading.misfits() > 0) {
      return;
    }
    Stream<Reading> rivals =
        reading.width() == 1
            ? candidates.stream().flatMap(this::underTitles).filter(titled -> titled.width() > 2)
            : underTitles(reading).filter(titled -> titled.first().afterGap());
    rivals
        .findFirst()
        .ifPresent(titled -> {
          throw new WeirException(
              ErrorCode.MALFORMED_FILE,
              "%s could have its header on line %d or on line %d. Set the option `header` to 'true' for the first, or `skipRows` to %d for the second."
                  .formatted(
                      file.file().path(),
                      reading.first().line(),
                      titled.first().line(),
                      titled.top));
        });
  }

  private Sample sample(Dialect dialect) {
    List<TopRow> rows = new ArrayList<>();
    StringBuilder text = new StringBuilder();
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
        List<Shape> shapes = fields.stream().map(field -> Shape.of(field, options)).toList();
        rows.add(
            new TopRow(
                fields, shapes, quoted, records.line(), afterBlank || records.line() > nextLine));
        afterBlank = records.isBlank();
        String joined = String.join("\0", fields);
        text.append(joined);
        boolean oneLine = joined.indexOf('\n') < 0 && joined.indexOf('\r') < 0;
        nextLine = records.line() + (oneLine ? 1 : joined.lines().count());
      }
      return new Sample(dialect, rows, text.toString(), null);
    } catch (WeirException e) {
      if (e.code() != ErrorCode.MALFORMED_FILE && e.code() != ErrorCode.LIMIT_EXCEEDED) {
        throw e;
      }
      return new Sample(dialect, rows, text.toString(), e);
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
