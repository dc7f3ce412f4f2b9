package dev.weir.formats.csv;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Settings;
import dev.weir.core.Workers;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.csv.records.CsvOptions;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.OpenFile;
import dev.weir.formats.files.TextFiles;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Joins CSV files as text, which keeps every cell as it was written. */
public final class CsvJoining {
  private final CsvOptions options;
  private final Settings settings;

  private final Map<InputFile, CsvFile> opened = new HashMap<>();

  public CsvJoining(Map<String, String> given, Settings settings) {
    options = new CsvOptions(given);
    this.settings = settings;
  }

  /** Returns the sets of files that have one dialect and header. A file may be in none. */
  public Collection<List<InputFile>> alike(List<InputFile> inputs) {
    // Nothing in the text proves that a first line is no row, and the files are about to go.
    if (!options.headerIsStated) {
      throw new WeirException(
          ErrorCode.MALFORMED_FILE,
          inputs.getFirst().path()
              + " may have no header. Set the option `header`: 'true' keeps one copy of the files' first line, and 'false' keeps them all.");
    }
    Map<List<Object>, List<InputFile>> sets = new LinkedHashMap<>();
    for (InputFile input : inputs) {
      for (CsvFile file :
          CsvFiles.open(List.of(input), options, List.of(), settings, Workers.NONE).files()) {
        if (RecordStarts.canFollow(file)) {
          opened.put(input, file);
          sets.computeIfAbsent(List.of(file.layout(), file.encoded()), _ -> new ArrayList<>())
              .add(input);
        }
      }
    }
    return sets.values();
  }

  /** Copies the rows of a file of a set, and what is above them too if it is the first. */
  public void copy(InputFile input, boolean first, OutputStream out) throws IOException {
    CsvMorsel morsel = CsvMorsel.whole(requireNonNull(opened.get(input)));
    RecordStarts records = new RecordStarts(morsel);
    try (OpenFile file = new OpenFile(input);
        InputStream text =
            new BufferedInputStream(morsel.file().encoded().bytes(file, 0, input.size()))) {
      byte[] mark = TextFiles.takeMark(text);
      out.write(first ? mark : new byte[0]);
      int last = '\n';
      boolean copying = first || records.isBetweenRows();
      byte[] block = new byte[16 * 1024];
      for (int size = text.read(block); size > 0; size = text.read(block)) {
        int from = copying ? 0 : size;
        for (int at = 0; at < size; last = block[at++]) {
          // The header's line end may be two characters.
          if (!copying && records.isBetweenRows() && !(last == '\r' && block[at] == '\n')) {
            copying = true;
            from = at;
          }
          records.step(block[at]);
        }
        out.write(block, from, size - from);
      }
      // A bare return would make one line end with a line feed that starts the next file.
      if (last != '\n') {
        records.step('\n');
        out.write(copying ? new byte[] {'\n'} : new byte[0]);
      }
      if (!records.isBetweenRows()) {
        throw new WeirException(
            ErrorCode.MALFORMED_FILE, input.path() + " has a quote that is never closed.");
      }
    } catch (java.util.zip.ZipException | EOFException e) {
      throw TextFiles.damaged(input, e);
    }
  }
}
