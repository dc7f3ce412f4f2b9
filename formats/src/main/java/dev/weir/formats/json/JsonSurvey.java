package dev.weir.formats.json;

import dev.weir.errors.ErrorCode;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.text.LineMorsel;
import dev.weir.vectors.Workspace;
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
final class JsonSurvey implements JsonRecords.Taker {
  private static final int MOST_COLUMNS = 10_000;

  final Map<String, JsonGuess> guesses = new LinkedHashMap<>();

  private final boolean infers;
  private final long sampleSize;
  private final JsonCursor in;
  private final JsonRecords records;

  /** Once the sample has ended, the columns that are still followed. */
  private @Nullable Map<String, JsonGuess> followed;

  private boolean isLastStretch;
  private long rows;

  JsonSurvey(
      boolean infers,
      long sampleSize,
      JsonReader.Rules rules,
      @Nullable Boolean multiLine,
      Workspace workspace) {
    in = new JsonCursor(rules.syntax(), workspace);
    records = new JsonRecords(in, rules.leniency(), multiLine, workspace);
    this.infers = infers;
    this.sampleSize = sampleSize;
  }

  /** Returns a guess at the number of rows in all the files. */
  long run(List<InputFile> files) {
    long bytes = 0;
    long end = sampleSize;
    for (InputFile file : files) {
      try (records) {
        records.start(LineMorsel.whole(file));
        while (records.next(this, true) == JsonRecords.Outcome.RECORD) {
          rows++;
          long position = bytes + records.bytes();
          if (guesses.size() > MOST_COLUMNS) {
            throw records.error(
                ErrorCode.LIMIT_EXCEEDED, "there are more than the limit of 10,000 columns.");
          } else if (position > end) {
            if (!goesOn()) {
              return Math.max(
                  rows, (long) (LineMorsel.textBytes(files) / (double) position * (double) rows));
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

  /** A record is checked first, so that a malformed one leaves no trace. */
  @Override
  public boolean take() {
    long start = in.at;
    in.skip();
    if (infers) {
      in.at = start;
      for (boolean more = in.enter('}'); more; more = in.more('}')) {
        in.name();
        JsonGuess guess =
            followed != null
                ? followed.get(in.shown())
                : guesses.computeIfAbsent(in.shown(), _ -> new JsonGuess());
        if (guess == null) {
          in.skip();
        } else {
          guess.see(in);
        }
      }
    }
    return true;
  }

  @Override
  public void undo() {}

  @Override
  public void malformed(long text, long length, boolean taken) {}
}
