package dev.weir.formats.json;

import static dev.weir.errors.ErrorCode.MALFORMED_FILE;
import static dev.weir.formats.Scans.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.formats.Duck;
import dev.weir.formats.Mutations;
import dev.weir.formats.Scans;
import dev.weir.formats.files.InputFile;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTableTest {
  @TempDir Path folder;
  private final Scans scans = new Scans();

  @AfterEach
  void close() {
    scans.close();
  }

  private JsonTable open(Path file, StructType schema, String sampleSize) {
    return new JsonTable(
        "t",
        InputFile.list(List.of(file)),
        Map.of("sampleSize", sampleSize),
        schema,
        scans.context);
  }

  private Path write(String text) throws IOException {
    return Files.writeString(folder.resolve("t.json"), text.replace('\'', '"'));
  }

  private String read(String text) throws IOException {
    JsonTable table = open(write(text), null, "all");
    return table.schema() + " " + scans.rows(table);
  }

  @Test
  void typesLoseNothing() throws IOException {
    assertThat(read("\uFEFF{'a':1,'b':true}\r\n\r\n{'c':'é\\n','a':null}"))
        .isEqualTo("struct<a:bigint,b:boolean,c:string> [[1, true, null], [null, null, é\n]]");
    assertThat(read("{'a':1}\n{'a':2.5}\n{'a':'NaN'}"))
        .isEqualTo("struct<a:double> [[1.0], [2.5], [NaN]]");
    assertThat(read("{'a':9007199254740993}\n{'a':0.5}"))
        .isEqualTo("struct<a:decimal(38,1)> [[9007199254740993.0], [0.5]]");
    assertThat(read("{'a':1.50}\n{'a':'007'}\n{'a':[1, {'b':2.50}]}"))
        .isEqualTo("struct<a:string> [[1.50], [007], [[1,{\"b\":2.50}]]]");
  }

  @Test
  void whatTheSampleMissedIsAnErrorAndNeverALoss() throws IOException {
    for (String late :
        List.of(
            "{'a':1.5}",
            "{'a':'1'}",
            "{'b':1}",
            "{'a':1,'a':2}",
            "{'a':1,'a':null}",
            "[1]",
            "{'a':")) {
      JsonTable table = open(write("{'a':1}\n{'a':2}\n" + late), null, "1");
      assertFails(
          MALFORMED_FILE, () -> scans.rows(table.scan(List.of(0), _ -> true, 9)), "t.json, line 3");
    }
  }

  @Test
  void arraysAndObjectsAreArraysAndStructs() throws IOException {
    String lines =
        "{'a':[1,null],'s':{'x':1}}\n{'a':[],'s':{'y':[{'z':'t'}],'x':0.5}}\n{'s':null}\n";
    assertThat(read(lines))
        .isEqualTo(
            "struct<a:array<bigint>,s:struct<x:double,y:array<struct<z:string>>>> [[[1, null], [1.0, null]], [[], [0.5, [[t]]]], [null, null]]");
    Path file = write(lines.repeat(3));
    Mutations.assertRowsOrCodedErrors(
        Files.readAllBytes(file), file, 400, damaged -> scans.rows(open(damaged, null, "90")));
    for (String late : List.of("{'s':{'w':1}}", "{'a':[0.5]}", "{'a':1}", "{'s':{'x':1,'x':2}}")) {
      JsonTable table = open(write(lines + late), null, "" + (lines.length() - 2));
      assertFails(MALFORMED_FILE, () -> scans.rows(table), "t.json, line 4");
    }
  }

  @Test
  void aSchemaPicksByName() throws IOException {
    StructType schema =
        new StructType().add("d", DataTypes.DateType).add("b", DataTypes.BinaryType);
    assertThat(scans.rows(open(write("{'x':[1],'b':'AP8=','d':'2020-01-02'}"), schema, "all")))
        .hasToString("[[2020-01-02, 00ff]]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"t.json", "t.json.gz"})
  void duckDbsFilesCutAnywhereGiveEachRowOnce(String name) throws Exception {
    String query =
        "(SELECT range AS n, if(range % 3 = 0, NULL, repeat('é\"' || chr(10), range % 9)) AS s, range / 4 AS d FROM range(40))";
    try (Duck duck = new Duck()) {
      Path file = duck.copy("FROM " + query, folder.resolve(name), "FORMAT json");
      JsonTable table = open(file, null, "all");
      List<List<Object>> expected = duck.rows(query, table.schema());
      for (int bytes = 1; bytes < 120; bytes++) {
        Duck.assertSame(scans.rows(table.scan(List.of(0, 1, 2), _ -> true, bytes)), expected);
      }
      Mutations.assertRowsOrCodedErrors(
          Files.readAllBytes(file), file, 200, damaged -> scans.rows(open(damaged, null, "200")));
    }
  }

  @Test
  void anEmptyStringIsNullBesideAnotherType() throws IOException {
    assertThat(read("{'n':9,'s':{'x':1}}\n{'n':'','s':''}\n{'n':10,'s':{'x':2}}"))
        .isEqualTo("struct<n:bigint,s:struct<x:bigint>> [[9, [1]], [null, null], [10, [2]]]");
    assertThat(read("{'a':[true,''],'s':{'x':''},'t':''}\n{'a':'','s':{'x':0.5},'t':'x'}"))
        .isEqualTo(
            "struct<a:array<boolean>,s:struct<x:double>,t:string> [[[true, null], [null], ], [null, [0.5], x]]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "null | 10 | bigint",
        "'' | 10 | bigint",
        "'NaN' | 10 | double",
        "[] | [10] | array<bigint>",
        "[null] | [[10]] | array<array<bigint>>",
        "{} | {'x':10} | struct<x:bigint>",
        "{'x':1,'y':null} | {'y':10} | struct<x:bigint,y:bigint>"
      })
  void aTypeDoesNotDependOnWhereTheSampleEnded(String early, String late, String type)
      throws IOException {
    Path file = write(("{'a':" + early + "}\n").repeat(100) + "{'a':" + late + "}");
    JsonTable table = open(file, null, "50");
    assertThat(table.schema()).hasToString("struct<a:" + type + ">");
    assertThat(scans.rows(table)).hasSize(101).isEqualTo(scans.rows(open(file, null, "all")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"9007199254740993", "0.12345678901234567891", "1e400", "1e-400"})
  void aLateNumberThatADoubleWouldChangeIsAnError(String late) throws IOException {
    JsonTable table =
        open(write("{'a':0.30000000000000004}\n{'a':1e-300}\n{'a':" + late + "}"), null, "1");
    assertFails(MALFORMED_FILE, () -> scans.rows(table), "line 3", "`sampleSize`");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[\n  {'id':1,'s':'tea'},\n  {'id':2,'s':'rice'}\n]\n",
        "\uFEFF[{'id':1,'s':'tea'},{'id':2,'s':'rice'}]",
        "[{'id':1,'s':'tea'}]\n[]\n{'id':2,'s':'rice'}\n",
        "{\n'id':1,\n's':'tea'\n}\n{\n'id':2,\n's':'rice'\n}\n"
      })
  void arraysOfObjectsAndIndentedObjectsAreRowsAtAnySize(String text) throws IOException {
    JsonTable table = open(write(text), null, "all");
    assertThat(scans.rows(table.scan(List.of(0, 1), _ -> true, 5)))
        .hasToString("[[1, tea], [2, rice]]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "/* exported */ {'a':1}; `allowComments`",
        "{'a':1 /* one */}; `allowComments`",
        "[{'a':1},]; ']' where an object",
        "[{'a':1},; text ends where an object"
      })
  void aCommentOrALastCommaIsNamedAsTheFault(String text, String cause) throws IOException {
    Path file = write(text);
    assertFails(MALFORMED_FILE, () -> open(file, null, "all"), "line 1", cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void aStringThatIsCutShortEndsWithItsLine(String end) throws IOException {
    Path file = write("{'a':'x" + end + "{'a':'y'}");
    assertFails(MALFORMED_FILE, () -> open(file, null, "all"), "line 1", "the line ends");
  }

  @Test
  void anArrayThatIsCutShortIsAnError() throws IOException {
    Path file = write("[{'a':1},\n{'a':2}");
    assertFails(MALFORMED_FILE, () -> open(file, null, "all"), "t.json, line 2");
  }

  @Test
  void halfASurrogatePairIsTheReplacementCharacter() throws IOException {
    assertThat(read("{'a':'0123456789\\ud83d','b':'\\ud83d\\ude00'}"))
        .endsWith("[[0123456789\uFFFD, \uD83D\uDE00]]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " ", "  "})
  void valuesAreThoseOfJavaHoweverUsualTheirSpelling(String space) throws IOException {
    Random random = new Random(space.length());
    StructType schema =
        new StructType()
            .add("i", DataTypes.IntegerType)
            .add("long", DataTypes.LongType)
            .add("a name of twenty-nine letters", DataTypes.DoubleType)
            .add("s", DataTypes.StringType)
            .add("a name that has thirty letters", DataTypes.StringType);
    StringBuilder text = new StringBuilder();
    List<List<Object>> expected = new ArrayList<>();
    for (int row = 0; row < 3000; row++) {
      BigDecimal fraction =
          BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(12));
      List<Object> values =
          Arrays.asList(
              random.nextInt() >> random.nextInt(32),
              random.nextLong() >> random.nextInt(64),
              fraction.doubleValue(),
              "a, {b}: cdefghijklmé".substring(0, random.nextInt(21)),
              row % 5 == 0 ? null : "t" + row);
      List<String> fields = new ArrayList<>();
      for (int at = 0; at < values.size(); at++) {
        Object value = at == 2 ? fraction : values.get(at);
        fields.add(
            "'"
                + schema.field(at).name()
                + "':"
                + space
                + (value instanceof String ? "'" + value + "'" : value));
      }
      if (row % 50 == 0) {
        Collections.shuffle(fields, random);
      }
      text.append('{').append(String.join("," + space, fields)).append("}\n");
      expected.add(values);
    }
    Duck.assertSame(scans.rows(open(write(text.toString().strip()), schema, "all")), expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"01", "-", "", "1.", ".5", "1x", "--1", "1 2", "3000000000", "1,'i':2", "1,"})
  void aWrongValueAfterUsualRowsIsAnError(String value) throws IOException {
    StructType schema =
        new StructType().add("d", DataTypes.DoubleType).add("i", DataTypes.IntegerType);
    List<String> wrong = new ArrayList<>(List.of("{'d':1,'i':" + value + "}"));
    if (!value.equals("3000000000")) {
      wrong.add("{'d':" + value + ",'i':1}");
    }
    for (String line : wrong) {
      Path file = write("{'d':1.5,'i':2}\n".repeat(3) + line);
      assertFails(MALFORMED_FILE, () -> scans.rows(open(file, schema, "all")), "line 4");
    }
  }
}
