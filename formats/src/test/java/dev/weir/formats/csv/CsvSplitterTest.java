package dev.weir.formats.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Cancellation;
import dev.weir.core.Faults;
import dev.weir.core.Settings;
import dev.weir.core.Workers;
import dev.weir.formats.FileScan;
import dev.weir.formats.csv.records.CsvOptions;
import dev.weir.formats.files.InputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CsvSplitterTest {
  private static final List<String> FIELDS =
      List.of(
          "1",
          "plain",
          "5\" nail",
          "a\"\"",
          "\"\"",
          "\"\"\"\"",
          "\"x,\ny\"",
          "\"\n\n\"\"\r\n,\"",
          "\"" + "long,\n".repeat(20) + "\"");

  @TempDir Path folder;

  @Test
  void blocksTakenInAnyOrderByManyThreadsAreCutAtTheTrueRecords() throws IOException {
    Random random = new Random(1);
    StringBuilder text = new StringBuilder("\"first\nname\",second\n");
    List<Long> records = new ArrayList<>(List.of(0L));
    for (int row = 0; row < 300; row++) {
      records.add((long) text.length());
      text.append(FIELDS.get(random.nextInt(FIELDS.size())))
          .append(',')
          .append(FIELDS.get(random.nextInt(FIELDS.size())));
      text.append(List.of("\n", "\r\n", "\n\n").get(random.nextInt(3)));
    }
    Path path = Files.writeString(folder.resolve("a.csv"), text);
    List<CsvFile> files =
        CsvFiles.open(
                InputFile.list(List.of(path)),
                new CsvOptions(Map.of("header", "true", "sep", ",")),
                List.of(),
                Settings.DEFAULTS,
                Workers.NONE)
            .files();
    Cancellation cancellation = new Cancellation(Faults.NONE);
    for (int blockBytes : new int[] {3, 7, 16, 61, 500}) {
      List<CsvMorsel> inOrder =
          CsvSplitter.parts(files, blockBytes).stream()
              .flatMap(part -> part.morsels(cancellation).stream())
              .toList();
      List<FileScan.Part<CsvMorsel>> parts = new ArrayList<>(CsvSplitter.parts(files, blockBytes));
      Collections.shuffle(parts, random);
      List<CsvMorsel> shuffled =
          parts.parallelStream()
              .flatMap(part -> part.morsels(cancellation).stream())
              .sorted(Comparator.comparingLong(CsvMorsel::start))
              .toList();

      assertThat(shuffled).isEqualTo(inOrder).hasSizeGreaterThan(10);
      long end = 0;
      for (CsvMorsel morsel : shuffled) {
        assertThat(morsel.start()).isEqualTo(end).isIn(records);
        end = morsel.end();
      }
      assertThat(end).isEqualTo(text.length());
    }
  }
}
