package dev.weir.formats.csv.records;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Iterator;

/** Parses strings that are each one record, for one thread. */
public final class CsvRecord {
  private final Cell cell = new Cell();
  private final Workspace workspace;
  private final int longest;
  private final RecordRepair texts;
  private final Iterator<Cell> records;
  private RecordReader.Fields fields = (_, _) -> {};
  private int count;

  public CsvRecord(CsvOptions options, Workspace workspace) {
    this.workspace = workspace;
    longest = Dialect.longestField(workspace.maxValueBytes()) / 4;
    // Repairing a field may double it.
    Dialect dialect = new Dialect(options, options.separator.orElse(","), false, 3 * longest);
    texts = new RecordRepair(Reader.nullReader(), dialect);
    records =
        RecordParser.records(
            texts,
            dialect,
            false,
            new AbstractBaseCsvCallbackHandler<>() {
              @Override
              protected void handleField(
                  int index, char[] chars, int offset, int length, boolean quoted) {
                cell.show(chars, offset, length);
                cell.quoted = quoted;
                count = index + 1;
                fields.accept(index, cell);
              }

              @Override
              protected Cell buildRecord() {
                return cell;
              }
            });
  }

  /**
   * Gives out the fields of the string that a view holds, and returns how many there are, or -1 if
   * its quotes are wrong.
   */
  public int parse(long view, RecordReader.Fields taker) {
    if (Views.length(view) > longest) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED,
          "A record of CSV is longer than the limit of " + Sizes.format(longest) + ".");
    }
    count = 0;
    fields = taker;
    // The parser cannot go on from the middle of a record, so nothing may stop it there.
    long ration = workspace.reservation().ration();
    workspace.reservation().ration(Long.MAX_VALUE);
    try {
      texts.give(Views.toText(view));
      records.next();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (CsvParseException e) {
      throw e.getCause() instanceof WeirException known ? known : e;
    } finally {
      workspace.reservation().ration(ration);
    }
    boolean broken = texts.originals.remove().broken();
    workspace.reservation().spend(Views.length(view));
    return broken ? -1 : count;
  }
}
