package dev.weir.session.snapshots;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.SqlText;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.Statement;
import dev.weir.session.warehouse.Definitions;
import dev.weir.tables.TableIndex;
import dev.weir.tables.live.Retention;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * All of a snapshot but its rows. It is stored as ASCII text:
 *
 * <pre>
 * weir-snapshot VERSION
 * Java properties: the file of rows with its size and checksum, the columns, the key, the indexes,
 *   the retention and the position
 * the CRC32C of all the above, as eight hexadecimal digits and a line feed
 * </pre>
 *
 * @param indexes any primary key first
 */
record SnapshotManifest(
    String file,
    long bytes,
    long checksum,
    long rows,
    List<Statement.Column> columns,
    List<TableIndex> indexes,
    boolean isBroadcast,
    boolean hasAskedOrder,
    Retention retention,
    @Nullable String position) {
  private static final String MAGIC = "weir-snapshot ";
  private static final int VERSION = 1;
  private static final int TRAILER_BYTES = 9;

  byte[] toBytes() throws IOException {
    Properties all = new Properties();
    BiConsumer<String, @Nullable Object> put =
        (name, value) -> {
          if (value != null) {
            all.setProperty(name, value.toString());
          }
        };
    put.accept("file", file);
    put.accept("file.bytes", bytes);
    put.accept("file.crc32c", checksum);
    put.accept("rows", rows);
    put.accept("broadcast", isBroadcast);
    put.accept("sorted", hasAskedOrder ? true : null);
    put.accept("position", position);
    put.accept("retention.rows", retention.rows());
    put.accept("retention.column", retention.column());
    put.accept("retention.age", retention.age());
    for (int at = 0; at < columns.size(); at++) {
      Statement.Column column = columns.get(at);
      String prefix = "column." + at;
      put.accept(prefix + ".name", column.field().name());
      put.accept(prefix + ".type", Definitions.type(column.field().dataType()));
      put.accept(prefix + ".nullable", column.field().nullable());
      put.accept(prefix + ".length", column.length());
      put.accept(prefix + ".padded", column.padded());
      put.accept(prefix + ".comment", column.comment());
    }
    for (int at = 0; at < indexes.size(); at++) {
      TableIndex index = indexes.get(at);
      put.accept("index." + at + ".name", index.name());
      put.accept("index." + at + ".key", index.isKey());
      put.accept(
          "index." + at + ".columns",
          index.columns().stream().map(String::valueOf).collect(Collectors.joining(",")));
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes((MAGIC + VERSION + "\n").getBytes(StandardCharsets.US_ASCII));
    all.store(out, null);
    out.writeBytes(trailer(out.toByteArray(), out.size()).getBytes(StandardCharsets.US_ASCII));
    return out.toByteArray();
  }

  private static String trailer(byte[] text, int length) {
    CRC32C checksum = new CRC32C();
    checksum.update(text, 0, length);
    return HexFormat.of().toHexDigits((int) checksum.getValue()) + "\n";
  }

  static SnapshotManifest parse(byte[] bytes, Path path) throws IOException {
    String text = new String(bytes, StandardCharsets.ISO_8859_1);
    int end = bytes.length - TRAILER_BYTES;
    if (!text.startsWith(MAGIC) || !text.endsWith(trailer(bytes, end))) {
      throw damaged(path, "it does not match its checksum");
    }
    int start = text.indexOf('\n') + 1;
    String version = text.substring(MAGIC.length(), start - 1);
    if (!version.equals(Integer.toString(VERSION))) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          "The snapshot %s has the format %s, and this Weir reads %d. Restore it with a later one."
              .formatted(path, SqlText.shorten(version), VERSION));
    }
    try {
      Properties all = new Properties();
      all.load(new ByteArrayInputStream(bytes, start, end - start));
      return of(all);
    } catch (IllegalArgumentException
        | IndexOutOfBoundsException
        | DateTimeException
        | WeirException e) {
      throw damaged(path, String.valueOf(e.getMessage()));
    }
  }

  private static SnapshotManifest of(Properties all) {
    UnaryOperator<String> get =
        name ->
            Optional.ofNullable(all.getProperty(name))
                .orElseThrow(() -> new IllegalArgumentException("it lacks `" + name + "`"));
    List<Statement.Column> columns = new ArrayList<>();
    for (String prefix; all.containsKey((prefix = "column." + columns.size()) + ".name"); ) {
      StructField field =
          new StructField(
              get.apply(prefix + ".name"),
              Sql.type(get.apply(prefix + ".type")),
              Boolean.parseBoolean(get.apply(prefix + ".nullable")));
      columns.add(
          new Statement.Column(
              field,
              Integer.parseInt(get.apply(prefix + ".length")),
              Boolean.parseBoolean(get.apply(prefix + ".padded")),
              all.getProperty(prefix + ".comment")));
    }
    List<TableIndex> indexes = new ArrayList<>();
    for (String prefix; all.containsKey((prefix = "index." + indexes.size()) + ".name"); ) {
      List<Integer> own =
          Stream.of(get.apply(prefix + ".columns").split(",", -1))
              .map(at -> Objects.checkIndex(Integer.parseInt(at), columns.size()))
              .toList();
      indexes.add(
          new TableIndex(
              get.apply(prefix + ".name"), own, Boolean.parseBoolean(get.apply(prefix + ".key"))));
    }
    Retention retention = Retention.ALL.withRows(Long.parseLong(get.apply("retention.rows")));
    int timed = Integer.parseInt(get.apply("retention.column"));
    if (timed >= 0) {
      retention =
          retention.withAge(
              new StructType(columns.stream().map(Statement.Column::field).toList()),
              columns.get(timed).field().name(),
              Duration.parse(get.apply("retention.age")));
    }
    if (!SnapshotFolder.ROWS.matcher(get.apply("file")).matches()) {
      throw new IllegalArgumentException("it names a file that is no snapshot's");
    }
    return new SnapshotManifest(
        get.apply("file"),
        Long.parseLong(get.apply("file.bytes")),
        Long.parseLong(get.apply("file.crc32c")),
        Long.parseLong(get.apply("rows")),
        columns,
        indexes,
        Boolean.parseBoolean(get.apply("broadcast")),
        Boolean.parseBoolean(all.getProperty("sorted")),
        retention,
        all.getProperty("position"));
  }

  static WeirException damaged(Path file, String why) {
    return new WeirException(
        ErrorCode.MALFORMED_FILE, "The snapshot's file %s is damaged: %s.".formatted(file, why));
  }
}
