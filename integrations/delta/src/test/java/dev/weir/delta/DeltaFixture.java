package dev.weir.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.DataFrame;
import dev.weir.Row;
import dev.weir.Weir;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** An engine, and a place for a table. */
abstract class DeltaFixture {
  @TempDir Path folder;
  Path table;
  Weir weir;

  @BeforeEach
  void open() {
    table = folder.resolve("a table 50%");
    weir = Weir.builder().memory("64m").threads(2).open();
  }

  @AfterEach
  void close() {
    weir.close();
  }

  DataFrame read() {
    return weir.read().format("delta").load(table.toString());
  }

  dev.weir.DataFrameWriter writer(String sql) {
    return weir.sql(sql).write().format("delta");
  }

  void append(String sql) {
    writer(sql).mode("append").save(table.toString());
  }

  Path commit(long version) {
    return table.resolve("_delta_log/%020d.json".formatted(version));
  }

  /** Changes the text of a commit, as another writer might have written it. */
  void edit(long version, String pattern, String replacement) throws IOException {
    String text = Files.readString(commit(version));
    assertThat(text).containsPattern(pattern);
    Files.writeString(
        commit(version), text.replaceAll(pattern, Matcher.quoteReplacement(replacement)));
  }

  List<Path> dataFiles() throws IOException {
    try (Stream<Path> all = Files.walk(table)) {
      return all.filter(file -> file.getFileName().toString().startsWith("part-"))
          .sorted()
          .toList();
    }
  }

  static void assertFails(
      ErrorCode code, String words, org.assertj.core.api.ThrowableAssert.ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            WeirException.class,
            error -> assertThat(error.code()).as(error.getMessage()).isEqualTo(code))
        .hasMessageContaining(words);
  }

  static void assertSame(List<List<Object>> actual, List<List<Object>> expected) {
    Comparator<Object> byText = Comparator.comparing(Object::toString);
    assertThat(actual.stream().sorted(byText).toList())
        .isEqualTo(expected.stream().sorted(byText).toList());
  }

  /** Returns rows in the form that {@link Kernel} does. */
  static List<List<Object>> rows(DataFrame frame) {
    return frame.collectAsList().stream().map(DeltaFixture::fields).toList();
  }

  private static List<Object> fields(Row row) {
    return IntStream.range(0, row.size()).mapToObj(at -> plain(row.get(at))).toList();
  }

  private static Object plain(Object value) {
    return switch (value) {
      case Row struct -> fields(struct);
      case Collection<?> elements -> elements.stream().map(DeltaFixture::plain).toList();
      case Map<?, ?> map -> List.of(plain(map.keySet()), plain(map.values()));
      case byte[] bytes -> HexFormat.of().formatHex(bytes);
      case null, default -> value;
    };
  }
}
