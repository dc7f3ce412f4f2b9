package dev.weir.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.formats.Options;
import dev.weir.types.StructType;
import dev.weir.vectors.Workspace;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** CSV as in RFC 4180, but for its line ends. A null is nothing, and an empty string is quoted. */
public final class CsvOutput extends TextOutput {
  public static final List<String> OPTIONS =
      List.of(
          "header",
          "quote",
          "escape",
          "quoteAll",
          "escapeQuotes",
          "emptyValue",
          "ignoreLeadingWhiteSpace",
          "ignoreTrailingWhiteSpace",
          "lineSep",
          "encoding",
          "charset",
          "sep",
          "nullValue",
          "compression",
          "spreadsheet",
          "delimiter",
          "dateFormat",
          "timestampFormat",
          "timestampNTZFormat",
          "timeZone");

  private final boolean header;
  private final CsvWriter.Style style;

  public CsvOutput(StructType schema, Options options) {
    super(schema, ".csv", options);
    header = options.flag("header").orElse(true);
    style = new CsvWriter.Style(options, false);
  }

  @Override
  byte[] preamble() {
    String names =
        Stream.of(schema.fieldNames())
            .map(this::name)
            .collect(Collectors.joining(String.valueOf(style.separator), "", lineEnd));
    // Without the mark, Excel takes the text for the system's old encoding.
    return ((style.spreadsheet ? "\uFEFF" : "") + (header ? names : "")).getBytes(UTF_8);
  }

  private String name(String name) {
    String text = !name.isEmpty() && style.isFormula(name.charAt(0)) ? "'" + name : name;
    return style.cell(text);
  }

  @Override
  LineWriter newWriter(Workspace workspace) {
    return new CsvWriter(style, workspace)::add;
  }
}
