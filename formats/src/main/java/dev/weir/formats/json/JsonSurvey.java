package dev.weir.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import dev.weir.core.Planning;
import dev.weir.errors.ErrorCode;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.TextFiles;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pass over the start of a table's text, which learns its types and the size of its rows. A
 * column that has shown no telling value by the end of the sample is followed until it does, and
 * for as much text again, so that its type does not depend on where the sample ended.
 */
final class JsonSurvey implements JsonRecords.Fields {
  private static final int MOST_COLUMNS = 10_000;

  final Map<String, JsonGuess> guesses = new LinkedHashMap<>();

  private final boolean infers;
  private final long sampleSize;

  /** Once the sample has ended, the columns that are still followed. */
  private @Nullable Map<String, JsonGuess> followed;

  private boolean isLastStretch;
  private long rows;

  JsonSurvey(boolean infers, long sampleSize) {
    this.infers = infers;
    this.sampleSize = sampleSize;
  }

  /** Returns a guess at the number of rows in all the files. */
  long run(List<InputFile> files) {
    long bytes = 0;
    long end = sampleSize;
    for (InputFile file : files) {
      try (JsonRecords records = new JsonRecords(JsonMorsel.whole(file), Planning.cancellation())) {
        while (records.next(this)) {
          rows++;
          long position = bytes + records.bytes();
          if (guesses.size() > MOST_COLUMNS) {
            throw records.error(
                ErrorCode.LIMIT_EXCEEDED, "there are more than the limit of 10,000 columns.");
          } else if (position > end) {
            if (!goesOn()) {
              return Math.max(rows, (long) (textBytes(files) / (double) position * (double) rows));
            }
            end = position + sampleSize;
          }
        }
        bytes += records.bytes();
      }
    }
    return rows;
  }

  /** Returns whether to read another stretch of the sample's size. */
  private boolean goesOn() {
    if (followed == null) {
      followed = new HashMap<>(guesses);
      followed.values().removeIf(guess -> !guess.isUndecided());
    }
    boolean goesOn = !followed.isEmpty() && !isLastStretch;
    isLastStretch = followed.values().stream().noneMatch(JsonGuess::isUndecided);
    return goesOn;
  }

  @Override
  public void accept(String name, JsonParser value) throws IOException {
    JsonGuess guess =
        followed != null
            ? followed.get(name)
            : infers ? guesses.computeIfAbsent(name, _ -> new JsonGuess()) : null;
    if (guess != null) {
      guess.see(value);
    }
  }

  private static double textBytes(List<InputFile> files) {
    double ratio =
        files.stream().filter(JsonMorsel::isGzip).findFirst().map(TextFiles::gzipRatio).orElse(1.0);
    return files.stream()
        .mapToDouble(file -> (double) file.size() * (JsonMorsel.isGzip(file) ? ratio : 1))
        .sum();
  }
}
