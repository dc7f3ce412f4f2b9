package dev.weir.session.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.SettingParsers;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.time.Zone;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.TableName;
import dev.weir.types.StructField;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One version of a catalog, as UTF-8 properties after a line with their CRC-32C.
 *
 * <pre>
 * #weir-catalog 1 5f3a09c2      the format's version, and the checksum of all that follows this line
 * id=...                        random, so that a writer can tell its own file
 * removed=1                     a list has its length, and its items are numbered from 0
 * removed.0.value=sales.old     the key of an entry that goes
 * entry.0.kind=table            or schema, view or function; an entry that comes or changes
 * entry.0.schema=sales
 * entry.0.name=orders
 * entry.0.column.0.name=id
 * entry.0.option.0.key=sep      a map is a list of keys and values
 * </pre>
 *
 * @param entries all of them in a whole version, and else those that changed
 */
record CatalogFile(String id, List<CatalogEntry> entries, List<String> removed) {
  private static final String VERSION = "1";
  private static final Pattern HEAD = Pattern.compile("#weir-catalog (\\d+) (\\p{XDigit}{8})\n");

  byte[] bytes() throws IOException {
    Section text = new Section(new Properties(), "");
    text.put("id", id);
    text.putTexts("removed", removed);
    text.putAll("entry", entries, CatalogFile::write);
    StringWriter out = new StringWriter();
    text.all.store(out, null);
    // Half of a surrogate pair has no UTF-8, so the checksum is of what will be read back.
    String body = new String(out.toString().getBytes(UTF_8), UTF_8);
    return ("#weir-catalog " + VERSION + " " + checksum(body) + "\n" + body).getBytes(UTF_8);
  }

  private static String checksum(String body) {
    CRC32C sum = new CRC32C();
    sum.update(body.getBytes(UTF_8));
    return HexFormat.of().toHexDigits((int) sum.getValue());
  }

  static CatalogFile read(Path file) throws IOException {
    String whole = new String(Files.readAllBytes(file), UTF_8);
    Matcher head = HEAD.matcher(whole);
    boolean starts = head.lookingAt();
    if (starts && !head.group(1).equals(VERSION)) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          "%s is of version %s, which only a later Weir can read.".formatted(file, head.group(1)));
    }
    try {
      if (!starts || !checksum(whole.substring(head.end())).equals(head.group(2))) {
        throw new IllegalArgumentException("its checksum is wrong");
      }
      Section text = new Section(new Properties(), "");
      text.all.load(new StringReader(whole));
      return new CatalogFile(
          text.get("id"), text.list("entry", CatalogFile::entry), text.texts("removed"));
    } catch (IllegalArgumentException e) {
      throw new WeirException(
          ErrorCode.MALFORMED_FILE,
          "The catalog's file %s is damaged: %s.".formatted(file, e.getMessage()),
          e);
    }
  }

  private static void write(Section text, CatalogEntry entry) {
    text.putMap("property", entry.properties());
    if (entry instanceof CatalogEntry.Member member) {
      text.put("schema", member.name().schema());
      text.put("name", member.name().name());
    }
    switch (entry) {
      case CatalogEntry.Schema schema -> {
        text.put("kind", "schema");
        text.put("schema", schema.key());
        text.put("location", schema.location());
      }
      case CatalogEntry.Routine function -> {
        text.put("kind", "function");
        text.put("schema", TableName.DEFAULT_SCHEMA);
        text.put("name", function.name());
        text.put("text", function.text());
        text.put("context", function.context());
        text.putZone(function.zone());
      }
      case CatalogEntry.View view -> {
        text.put("kind", "view");
        text.put("text", view.text());
        text.put("context", view.context());
        text.putZone(view.zone());
        text.putTexts("source", view.sources());
        text.putAll(
            "column",
            view.columns(),
            (own, column) -> {
              own.put("name", column.name());
              own.put("comment", column.comment());
            });
      }
      case CatalogEntry.Table table -> {
        Statement.Storage storage = table.storage();
        text.put("kind", "table");
        text.put("format", storage.format());
        text.put("location", storage.location());
        text.put("folder", table.folder());
        text.putMap("option", storage.options());
        text.putTexts("partition", storage.partitions());
        text.putTexts("dropped", List.copyOf(table.dropped()));
        Optional.ofNullable(storage.buckets())
            .ifPresent(buckets -> {
              text.put("buckets", Long.toString(buckets.count()));
              text.putTexts("bucketKey", buckets.keys());
              text.putTexts("bucketOrder", buckets.order());
            });
        text.putAll(
            "column",
            table.columns(),
            (own, column) -> {
              own.put("name", column.field().name());
              own.put("type", Definitions.type(column));
              own.put("nullable", Boolean.toString(column.field().nullable()));
              own.put("comment", column.comment());
            });
      }
    }
  }

  private static CatalogEntry entry(Section text) {
    Map<String, String> properties = text.map("property");
    String schema = storable(text.get("schema"));
    String kind = text.get("kind");
    if (kind.equals("schema")) {
      return new CatalogEntry.Schema(schema, text.find("location"), properties);
    }
    if (kind.equals("function")) {
      return new CatalogEntry.Routine(
          text.get("name"), text.get("text"), text.zone(), text.find("context"));
    }
    QualifiedName name = new QualifiedName(schema, storable(text.get("name")));
    if (kind.equals("view")) {
      return new CatalogEntry.View(
          name,
          text.get("text"),
          text.get("context"),
          text.zone(),
          text.texts("source"),
          text.list(
              "column", own -> new Statement.ViewColumn(own.get("name"), own.find("comment"))),
          properties);
    }
    String folder = text.find("folder");
    String location = text.find("location");
    // A managed table's folder is deleted with it, so it must be one that Weir made.
    if (!kind.equals("table")
        || (folder == null
            ? location == null
            : location != null || !CatalogEntry.Table.isFolder(folder))) {
      throw new IllegalArgumentException("`" + name + "` is no table that Weir wrote");
    }
    Statement.Bucketing buckets =
        text.find("buckets") == null
            ? null
            : new Statement.Bucketing(
                text.texts("bucketKey"),
                text.texts("bucketOrder"),
                Long.parseLong(text.get("buckets")));
    return new CatalogEntry.Table(
        name,
        new Statement.Storage(
            text.get("format"), location, text.map("option"), text.texts("partition"), buckets),
        folder,
        text.list("column", CatalogFile::column),
        Set.copyOf(text.texts("dropped")),
        properties);
  }

  private static Statement.Column column(Section text) {
    Statement.Column typed = Sql.column(text.get("type"));
    return new Statement.Column(
        new StructField(
            text.get("name"), typed.field().dataType(), Boolean.parseBoolean(text.get("nullable"))),
        typed.length(),
        typed.padded(),
        text.find("comment"));
  }

  private static String storable(String name) {
    if (!QualifiedName.isStorable(name)) {
      throw new IllegalArgumentException("`" + name + "` is no name");
    }
    return name;
  }

  /** The properties whose keys start alike. */
  private record Section(Properties all, String prefix) {
    void put(String key, @Nullable String value) {
      if (value != null) {
        all.setProperty(prefix + key, value);
      }
    }

    @Nullable String find(String key) {
      return all.getProperty(prefix + key);
    }

    String get(String key) {
      return Optional.ofNullable(find(key))
          .orElseThrow(() -> new IllegalArgumentException("it has no " + prefix + key));
    }

    <T> void putAll(String key, List<T> items, BiConsumer<Section, T> writer) {
      put(key, items.isEmpty() ? null : Integer.toString(items.size()));
      for (int at = 0; at < items.size(); at++) {
        writer.accept(item(key, at), items.get(at));
      }
    }

    <T> List<T> list(String key, Function<Section, T> reader) {
      int size = Integer.parseInt(Objects.requireNonNullElse(find(key), "0"));
      return IntStream.range(0, size).mapToObj(at -> reader.apply(item(key, at))).toList();
    }

    private Section item(String key, int at) {
      return new Section(all, prefix + key + "." + at + ".");
    }

    void putZone(Zone zone) {
      put("zone", zone.isDefault() ? null : zone.id().getId());
    }

    Zone zone() {
      String id = find("zone");
      return id == null ? Zone.UTC : Zone.of(SettingParsers.zone(id));
    }

    void putTexts(String key, List<String> texts) {
      putAll(key, texts, (own, text) -> own.put("value", text));
    }

    List<String> texts(String key) {
      return list(key, own -> own.get("value"));
    }

    void putMap(String key, Map<String, String> map) {
      putAll(
          key,
          List.copyOf(map.entrySet()),
          (own, pair) -> {
            own.put("key", pair.getKey());
            own.put("value", pair.getValue());
          });
    }

    Map<String, String> map(String key) {
      Map<String, String> map = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      list(key, own -> own).forEach(own -> map.put(own.get("key"), own.get("value")));
      return map;
    }
  }
}
