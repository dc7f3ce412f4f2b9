package dev.weir.formats.csv;

import dev.weir.formats.OpenFile;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts files into pieces that lanes parse at once. Whether a line end is inside quotes depends on
 * all the text before it, so the splitter follows the quotes through each piece as it hands it out.
 * That is many times faster than parsing, and never a guess.
 */
final class CsvSplitter implements Iterator<CsvPiece> {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;

  private final Iterator<CsvFile> files;
  private final long pieceBytes;
  private @Nullable CsvPiece rest;

  CsvSplitter(List<CsvFile> files, long pieceBytes) {
    this.files = files.iterator();
    this.pieceBytes = pieceBytes;
  }

  static boolean canSplit(CsvFile file) {
    return !file.encoded().gzip() && RecordStarts.canFollow(file);
  }

  @Override
  public boolean hasNext() {
    return rest != null || files.hasNext();
  }

  @Override
  public CsvPiece next() {
    CsvPiece piece = rest != null ? rest : CsvPiece.whole(files.next());
    rest = null;
    if (piece.end() - piece.start() <= pieceBytes || !canSplit(piece.file())) {
      return piece;
    }
    long cut;
    try (OpenFile file = new OpenFile(piece.file().input())) {
      cut = new Walk(file, piece).findCut(piece.start() + pieceBytes);
    }
    if (cut < piece.end()) {
      rest = new CsvPiece(piece.file(), cut, piece.end());
    }
    return new CsvPiece(piece.file(), piece.start(), cut);
  }

  /** A pass over the bytes from the start of a record. */
  private static final class Walk {
    private final OpenFile file;
    private final CsvPiece piece;
    private final byte[] block = new byte[32 * 1024];
    private final int quote;
    private final RecordStarts records;

    Walk(OpenFile file, CsvPiece piece) {
      this.file = file;
      this.piece = piece;
      quote = piece.file().layout().dialect().options().quote;
      records = new RecordStarts(piece);
    }

    /** Returns the start of the first record at or after a position, and below the header. */
    long findCut(long least) {

      for (long start = piece.start(); start < piece.end(); start += block.length) {
        int size = (int) Math.min(block.length, piece.end() - start);
        file.read(start, ByteBuffer.wrap(block, 0, size));
        int hurry = Math.clamp(least - start, 0, size);
        for (int at = 0; at < size; at++) {
          at = records.isPastTitles() ? skipToQuote(at, hurry) : at;
          if (records.step(block[at]) && start + at >= least) {
            return start + at;
          }
        }
      }
      return piece.end();
    }

    /**
     * Returns a position just before the next quote: one byte there sets the state that it needs.
     */
    private int skipToQuote(int from, int limit) {
      int at = from;
      for (; at + Long.BYTES <= limit; at += Long.BYTES) {
        long others = (long) WORDS.get(block, at) ^ ((quote & 0xFF) * ONES);
        long found = (others - ONES) & ~others & (ONES << 7);
        if (found != 0) {
          at += Long.numberOfTrailingZeros(found) / Byte.SIZE;
          break;
        }
      }
      return Math.max(from, at - 1);
    }
  }
}
