package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Malformed records, plain text, and the file that a row is from. */
class DirtyInputTest extends EngineFixture {
  private static final String SCHEMA = "a INT, b STRING, _corrupt_record STRING";
  private static final Map<String, String> TEXTS =
      Map.of(
          "json",
              "{\"a\": 1, \"b\": \"x\"}\n{\"a\": \"one\", \"b\": \"y\"}\n{\"a\": 3,\n{\"a\": 4}\n",
          "csv", "a,b\n1,x\none,y\n3\n4,\n");

  @TempDir Path folder;

  private String write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private DataFrame read(String format, String mode) throws IOException {
    return weir.read()
        .format(format)
        .schema(SCHEMA)
        .option("mode", mode)
        .load(write(mode + "." + format, TEXTS.get(format)));
  }

  @Test
  void permissiveKeepsWhatFitsAndTheText() throws IOException {
    assertThat(rows(read("json", "permissive")))
        .containsExactly(
            "[1,x,null]",
            "[null,y,{\"a\": \"one\", \"b\": \"y\"}]",
            "[null,null,{\"a\": 3,]",
            "[4,null,null]");
    assertThat(rows(read("csv", "permissive")))
        .containsExactly("[1,x,null]", "[null,y,one,y]", "[3,null,3]", "[4,null,null]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "csv"})
  void droppedRecordsAreCountedWhateverColumnsAreRead(String format) throws IOException {
    assertThat(rows(read(format, "DROPMALFORMED").select("b"))).containsExactly("[x]", "[null]");
    assertThat(
            weir.lastQuery().orElseThrow().profile().operators().stream()
                .mapToLong(step -> step.measured().malformedRows())
                .sum())
        .isEqualTo(2);
    assertThat(read(format, "DROPMALFORMED").count()).isEqualTo(2);
  }

  @Test
  void inferredJsonHasAColumnForWhatDoesNotParse() throws IOException {
    DataFrame read =
        weir.read()
            .option("mode", "PERMISSIVE")
            .option("columnNameOfCorruptRecord", "bad")
            .json(write("t.json", TEXTS.get("json")));
    assertThat(rows(read.select("a", "bad")))
        .containsExactly("[1,null]", "[one,null]", "[null,{\"a\": 3,]", "[4,null]");
  }

  @Test
  void textIsReadByLineOrByFileAndWritten() throws IOException {
    String path = write("t.txt", "one\r\n\ntwo\rthree");
    assertThat(rows(weir.read().text(path))).containsExactly("[one]", "[]", "[two]", "[three]");
    assertThat(rows(weir.read().option("wholetext", "true").text(path)))
        .containsExactly("[one\r\n\ntwo\rthree]");
    String copy = folder.resolve("copy").toString();
    weir.read().text(path).write().format("text").save(copy);
    assertThat(rows("SELECT * FROM text.`" + copy + "`"))
        .containsExactly("[one]", "[]", "[two]", "[three]");
  }

  @Test
  void aRowKnowsItsFile() throws IOException {
    write("a.csv", "n\n1\n");
    write("b.csv", "n\n2\n33\n");
    assertThat(
            sorted(
                weir.sql(
                    "SELECT *, _metadata.file_name, _metadata.file_size, input_file_name() LIKE 'file:%/b.csv' FROM csv.`"
                        + folder
                        + "` WHERE n < 9")))
        .containsExactly("[1,a.csv,4,false]", "[2,b.csv,7,true]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\n'a': 1\n}\n{\n'a': %s, 'b': '}'\n}\n{\n'a': 3\n}\n",
        "[{'a': 1},\n {'a': %s, 'c': {}},\n {'a': 3}]",
        "[\n  {\n    'a': 1\n  }, {\n    'a': %s\n  }, {\n    'a': 3\n  }\n]\n"
      })
  void objectsThatSpanLinesAreFoundInEveryMode(String layout) throws IOException {
    String sound = write("sound.json", layout.formatted("2").replace('\'', '"'));
    String dirty = write("dirty.json", layout.formatted("oops").replace('\'', '"'));
    for (String mode : List.of("FAILFAST", "PERMISSIVE", "DROPMALFORMED")) {
      assertThat(rows(weir.read().option("mode", mode).json(sound).select("a")))
          .containsExactly("[1]", "[2]", "[3]");
    }
    assertThat(rows(weir.read().option("mode", "PERMISSIVE").json(dirty).select("a")))
        .containsExactly("[1]", "[null]", "[3]");
    assertThat(rows(weir.read().option("mode", "DROPMALFORMED").json(dirty).select("a")))
        .containsExactly("[1]", "[3]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"a\":", "[1, 2", "[", "{"})
  void aBrokenFirstLineIsOneRecord(String first) throws IOException {
    String path = write("first.json", first + "\n{\"a\": 2}\n{\"a\": 3}\n");
    assertThat(rows(weir.read().option("mode", "PERMISSIVE").json(path)))
        .containsExactly("[null," + first + "]", "[2,null]", "[3,null]");
  }

  @Test
  void aQuoteOutOfPlaceCostsOneField() throws IOException {
    String path = write("quotes.csv", "a,b\n\"1\"x,y\n2,\"open\n3,z\n");
    assertThat(
            rows(
                weir.read()
                    .schema("a STRING, b STRING")
                    .option("header", true)
                    .option("mode", "PERMISSIVE")
                    .csv(path)))
        .containsExactly("[\"1\"x,y]", "[2,open]", "[3,z]");
  }
}
