package dev.weir.formats.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Random;
import java.util.regex.PatternSyntaxException;
import org.junit.jupiter.api.Test;

class NamePatternTest {
  private static final FileSystem SYSTEM = FileSystems.getDefault();

  @Test
  void matchesAsTheJdkDoes() {
    List<String> pieces =
        List.of("a", "b", ".", "*", "*", "?", "{", ",", "}", "[", "]", "[a-b]", "[!a]", "\\", "-");
    Random random = new Random(1);
    int matched = 0;
    for (int round = 0; round < 20_000; round++) {
      String glob =
          String.join(
              "",
              random.ints(random.nextInt(1, 8), 0, pieces.size()).mapToObj(pieces::get).toList());
      PathMatcher expected;
      try {
        expected = SYSTEM.getPathMatcher("glob:" + glob);
      } catch (PatternSyntaxException _) {
        continue;
      }
      NamePattern pattern = new NamePattern(SYSTEM, glob);
      for (String name : List.of("a", "ab", "a.b", "b,a}", "[a]-", "abba.a")) {
        boolean matches = pattern.matches(name);
        assertThat(matches).as("%s on %s", glob, name).isEqualTo(expected.matches(Path.of(name)));
        matched += matches ? 1 : 0;
      }
    }
    assertThat(matched).isGreaterThan(1000);
  }

  @Test
  void manyStarsAndBracesDoNotBacktrack() {
    assertThat(
            new NamePattern(SYSTEM, "*?".repeat(40) + "{,}".repeat(60) + "x")
                .matches("a".repeat(200)))
        .isFalse();
  }
}
