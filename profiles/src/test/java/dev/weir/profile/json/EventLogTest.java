package dev.weir.profile.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.profile.Finding;
import dev.weir.profile.Profile;
import dev.weir.profile.compare.Comparison;
import dev.weir.profile.compare.Runs;
import dev.weir.profile.diagnosis.Diagnosis;
import dev.weir.profile.html.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The log {@code version-1.jsonl} is one that the first release wrote. Every later one must read
 * it.
 */
class EventLogTest {
  private static final Path FIXTURE = Path.of("src/test/resources/version-1.jsonl");

  @TempDir Path folder;

  @Test
  void theFirstVersionIsStillReadAndDiagnosed() {
    List<Profile> profiles = EventLog.read(FIXTURE);
    assertThat(profiles).extracting(Profile::failed).containsExactly(false, true);
    Profile skewed = profiles.getFirst();
    assertThat(skewed.title()).isEqualTo("skewed");
    assertThat(skewed.operators())
        .extracting(operator -> operator.measured().rows())
        .contains(1L, 200_000L);
    assertThat(
            skewed.stages().stream().map(stage -> stage.traffic().shuffled()).reduce(0L, Long::sum))
        .isPositive()
        .isEqualTo(skewed.traffic().shuffled());
    assertThat(Diagnosis.of(skewed)).extracting(Finding::kind).containsExactly(Finding.Kind.SKEW);
    assertThat(Report.of(skewed)).contains("The key 42 has about");
  }

  @Test
  void aLogCutAnywhereInItsLastLineOpensAndCanBeAddedTo() throws IOException {
    String whole = Files.readString(FIXTURE);
    Path log = folder.resolve("cut.jsonl");
    for (int end = whole.indexOf('\n') + 2; end < whole.length() - 1; end += 7) {
      Files.writeString(log, whole.substring(0, end));
      List<Profile> read = new ArrayList<>();
      assertThat(EventLog.read(log, read::add)).containsExactly(2L);
      EventLog.open(log).append(read.getFirst());
      assertThat(EventLog.read(log)).containsExactly(read.getFirst(), read.getFirst());
    }
  }

  @Test
  void anEditorsMarksAndNewMembersArePassedOver() throws IOException {
    String saved =
        "\uFEFF"
            + Files.readString(FIXTURE)
                .replace("\n", "\r\n\r\n")
                .replace("\"started\"", "\"later\":{\"a\":[1.5]},\"started\"");
    assertThat(EventLog.read(Files.writeString(folder.resolve("saved"), saved)))
        .isEqualTo(EventLog.read(FIXTURE));
  }

  @Test
  void otherFilesAndLaterVersionsAreNamed() throws IOException {
    Path later =
        Files.writeString(
            folder.resolve("later"),
            Files.readString(FIXTURE).replace("\"weirProfile\":1", "\"weirProfile\":2"));
    assertThatThrownBy(() -> EventLog.read(later))
        .hasMessageContainingAll("[UNSUPPORTED]", "line 1", "version 2");
    Path table = Files.writeString(folder.resolve("table"), "a,b\n1,2\n");
    assertThatThrownBy(() -> EventLog.read(table))
        .hasMessageContainingAll("[MALFORMED_FILE]", "not an event log");
    assertThatThrownBy(() -> EventLog.read(folder.resolve("none")))
        .hasMessageStartingWith("[FILE_NOT_FOUND]");
  }

  @Test
  void aDamagedProfileIsRefusedOrShown() throws IOException {
    String line = Files.readAllLines(FIXTURE).getFirst();
    List<MatchResult> values =
        Pattern.compile("-?\\d+|\"[^\"]*\"|\\[[^\\[\\]]*]").matcher(line).results().toList();
    List<String> others =
        List.of(
            "0",
            "-1",
            "3",
            "9223372036854775807",
            "2147483647",
            "null",
            "\"\"",
            "\"x\"",
            "[]",
            "{}",
            "[{}]");
    Random random = new Random(8);
    int shown = 0;
    for (int round = 0; round < 1500; round++) {
      MatchResult value = values.get(random.nextInt(values.size()));
      try {
        Profile profile =
            ProfileJson.read(
                line.substring(0, value.start())
                    + others.get(random.nextInt(others.size()))
                    + line.substring(value.end()));
        Runs runs = new Runs();
        runs.add(profile);
        assertThat(new Comparison(runs, runs, new Comparison.Thresholds(0, 0, 0, true)).passed())
            .isTrue();
        assertThat(Report.of(profile)).endsWith("</html>\n");
        shown++;
      } catch (WeirException e) {
        assertThat(e.code()).isIn(ErrorCode.MALFORMED_FILE, ErrorCode.UNSUPPORTED);
      }
    }
    assertThat(shown).isBetween(100, 1400);
  }
}
