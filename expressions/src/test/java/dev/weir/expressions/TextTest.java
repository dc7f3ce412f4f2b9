package dev.weir.expressions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.text.TextFormatter;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.SimpleType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest extends EvaluationFixture {
  private final Random random = new Random(11);

  @Test
  void floatingPointParsesAsJavaDoes() {
    for (int round = 0; round < 20_000; round++) {
      BigDecimal number =
          new BigDecimal(new BigInteger(1 + random.nextInt(70), random), random.nextInt(-5, 32));
      String text =
          (random.nextBoolean() ? "-" : "")
              + (random.nextBoolean() ? number.toString() : number.toPlainString());
      assertThat(cast(text, DataTypes.DoubleType)).as(text).isEqualTo(Double.parseDouble(text));
      assertThat(cast(text, DataTypes.FloatType)).as(text).isEqualTo(Float.parseFloat(text));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INT | ' +12 ' | 12
          INT | 1.0 |
          INT | - |
          INT | '' |
          INT | 2147483648 |
          BIGINT | -9223372036854775808 | -9223372036854775808
          BIGINT | 9223372036854775808 |
          BIGINT | 92233720368547758080 |
          BOOLEAN | ' Yes' | true
          BOOLEAN | on |
          DOUBLE | -Infinity | -Infinity
          DOUBLE | nan | NaN
          DOUBLE | 1e10d | 1.0E10
          DOUBLE | 0x1p3 | 8.0
          DOUBLE | . |
          DOUBLE | 1e |
          DOUBLE | 1e99999999999999999999 | Infinity
          FLOAT | 1.00000017881393432617187499 | 1.0000001
          DATE | 2020 | 2020-01-01
          DATE | 2020-2-29Tanything | 2020-02-29
          DATE | 2021-02-29 |
          DATE | 2021-02 x |
          DATE | 21-02-01 |
          DATE | -0044-03-15 | -0044-03-15
          DATE | 12345-01-01 | +12345-01-01
          DATE | 9999999-01-01 |
          TIMESTAMP | 2020-01-02 3:4 | 2020-01-02 03:04:00
          TIMESTAMP | 1969-12-31T23:59:59.1234567Z | 1969-12-31 23:59:59.123456
          TIMESTAMP | 2020-01-02 03:04:05.50+01:30 | 2020-01-02 01:34:05.5
          TIMESTAMP | 2020-01-02 03:04:05-0800 | 2020-01-02 11:04:05
          TIMESTAMP | 2020-07-01 12:00:00 Europe/Paris | 2020-07-01 10:00:00
          TIMESTAMP | 2020-07-01 12:00:00 Nowhere |
          TIMESTAMP | 2020-07-01 24:00:00 |
          TIMESTAMP | 999999-01-01 |
          TIMESTAMP_NTZ | 2020-01-02 03:04:05+01:00 | 2020-01-02 03:04:05
          """)
  void textIsReadAndWrittenAsSparkDoes(DataType.Kind kind, String text, String expected) {
    Expression parsed = Casts.cast(Literal.of(text), new SimpleType(kind), true);
    assertThat(value(Casts.cast(parsed, DataTypes.StringType))).isEqualTo(expected);
    assertThat(Optional.ofNullable(value(parsed)).map(TextFormatter::format).orElse(null))
        .isEqualTo(expected);
  }

  private String word(String alphabet, int longest) {
    int[] letters = alphabet.codePoints().toArray();
    StringBuilder word = new StringBuilder();
    random
        .ints(random.nextInt(longest + 1), 0, letters.length)
        .forEach(at -> word.appendCodePoint(letters[at]));
    return word.toString();
  }

  @Test
  void likeAgreesWithRegularExpressions() {
    for (int round = 0; round < 5000; round++) {
      String text = word("aé%\n", 6);
      String pattern = word("aé%%_!", 5).replace("!", "\\%");
      String regex =
          pattern.replace("\\%", "!").replace("%", ".*").replace("_", ".").replace("!", "%");
      assertThat(value("like", text, pattern))
          .as("%s like %s", text, pattern)
          .isEqualTo(Pattern.compile(regex, Pattern.DOTALL).matcher(text).matches());
    }
    assertThat(outcome(() -> call("like", "a", "\\a"))).isEqualTo(ErrorCode.INVALID_ARGUMENT);
  }

  @Test
  void stringFunctionsCountCharacters() {
    for (int round = 0; round < 1000; round++) {
      String text = word(random.nextBoolean() ? "aZzA@[`{" : "aZßé\uD83D\uDE00", 20);
      int[] points = text.codePoints().toArray();
      int position = random.nextInt(-25, 25);
      int length = random.nextInt(-2, 25);
      int start = position > 0 ? position - 1 : position < 0 ? points.length + position : 0;
      int from = Math.clamp(start, 0, points.length);
      int to = Math.clamp((long) start + length, from, points.length);
      assertThat(value("substring", text, position, length))
          .isEqualTo(new String(points, from, to - from));
      String part = word("aZ", 3);
      assertThat(value("contains", text, part))
          .as("%s in %s", part, text)
          .isEqualTo(text.contains(part));
      long number = random.nextLong() >> random.nextInt(64);
      assertThat(cast(number, DataTypes.StringType)).isEqualTo(Long.toString(number));
      assertThat(value("length", text)).isEqualTo(points.length);
      assertThat(value("upper", text)).isEqualTo(text.toUpperCase(Locale.ROOT));
      assertThat(value("lower", text)).isEqualTo(text.toLowerCase(Locale.ROOT));
      assertThat(value("repeat", text, length)).isEqualTo(text.repeat(Math.max(length, 0)));
      assertThat(value("concat", text, length, text)).isEqualTo(text + length + text);
      assertThat(value("lpad", text, length, "xé"))
          .isEqualTo(
              length <= points.length
                  ? new String(points, 0, Math.max(length, 0))
                  : "xé".repeat(length).substring(0, length - points.length) + text);
    }
    assertThat(outcome(() -> call("repeat", "abc", Integer.MAX_VALUE)))
        .isEqualTo(ErrorCode.LIMIT_EXCEEDED);
  }

  @Test
  void hashesAreSparks() {
    assertThat(
            List.of(
                value("hash", 1),
                value("hash", 1L),
                value("hash", "C_HOT"),
                value("hash", Literal.NULL)))
        .containsExactly(-559580957, -1712319331, 583014442, 42);
    assertThat(value("xxhash64", 1L)).isEqualTo(-7001672635703045582L);
    // The example in Spark's manual, whose array(123) hashes as its one element.
    assertThat(value("xxhash64", "Spark", 123, 2)).isEqualTo(5602566077635097486L);
  }
}
