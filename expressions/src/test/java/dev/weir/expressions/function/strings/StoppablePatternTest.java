package dev.weir.expressions.function.strings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoppablePatternTest {
  private static final List<String> PIECES =
      List.of(
          "a", "b", "1", ".", "(", "(", ")", ")", ")", "|", "|", "?", "*", "+", "{2}", "{0,2}", "^",
          "$", "\\b", "\\1", "[", "]", "[^", "(?:", "(?=", "(?!", "(?<=", "(?>", "(?<n>", "\\k<n>",
          "\\(", "\\Q", "\\E", "(?x)", "(?-x)", "(?i:", " ", "#", "\n", "\\p{L}", "\\pL", "&&");

  @Test
  void probesChangeNoMatch() {
    Random random = new Random(1);
    int compared = 0;
    for (int round = 0; round < 100_000; round++) {
      String pattern =
          String.join(
              "",
              random.ints(random.nextInt(1, 9), 0, PIECES.size()).mapToObj(PIECES::get).toList());
      Pattern plain;
      try {
        plain = Pattern.compile(pattern);
      } catch (PatternSyntaxException _) {
        continue;
      }
      Pattern probed = new StoppablePattern(pattern).withProbes();
      for (String text : List.of("", "ab1 aab", "(a|b)=? #]1\nA")) {
        assertThat(matches(probed.matcher(text).useTransparentBounds(true)))
            .as("%s as %s", pattern, probed)
            .isEqualTo(matches(plain.matcher(text)));
      }
      compared++;
    }
    assertThat(compared).isGreaterThan(10_000);
  }

  private static List<String> matches(Matcher matcher) {
    return matcher.results().flatMap(StoppablePatternTest::groups).toList();
  }

  private static Stream<String> groups(MatchResult match) {
    return IntStream.rangeClosed(0, match.groupCount())
        .mapToObj(at -> match.start(at) + "-" + match.end(at));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "^(\\d{4})-(\\d{2})-(\\d{2}) (\\d{2}):(\\d{2}):(\\d{2})$",
        "^https?://(?:www\\.)?([^/]+)/(.*)$",
        "(a|b|c|d|e|f|g)*(.*)(.*)(x*)?"
      })
  void anOrdinaryPatternGetsNoProbe(String pattern) {
    assertThat(StoppablePattern.matcher(pattern).pattern().pattern()).isEqualTo(pattern);
  }

  static Stream<String> endless() {
    return Stream.of(
        "(|)".repeat(60) + "(?!)",
        "(a*|b?|c)".repeat(60) + "(?!)",
        "^?".repeat(60) + "(?!)",
        "(?!a)?".repeat(60) + "(?!)",
        "()" + "\\1?".repeat(60) + "(?!)",
        "(((){9999}){9999}){9999}",
        "^{2000000000}".repeat(99),
        "a?" + "{2000000000}".repeat(99),
        "(?x) #[\n" + "( | )".repeat(60) + "(?!)");
  }

  @ParameterizedTest
  @MethodSource("endless")
  void aPatternThatReadsNothingStillAsksTheText(String pattern) {
    CharSequence impatient =
        new CharSequence() {
          private int asked;

          @Override
          public int length() {
            if (++asked > 1000) {
              throw new IllegalStateException("stopped");
            }
            return 0;
          }

          @Override
          public char charAt(int index) {
            throw new IndexOutOfBoundsException(index);
          }

          @Override
          public CharSequence subSequence(int start, int end) {
            return "";
          }
        };
    assertThatThrownBy(() -> StoppablePattern.matcher(pattern).reset(impatient).find())
        .hasMessage("stopped");
  }
}
