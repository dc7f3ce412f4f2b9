package dev.weir.formats;

import static java.util.Objects.requireNonNull;

import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.BatchReader;
import dev.weir.vectors.BatchSource;
import dev.weir.vectors.VectorBatch;
import dev.weir.vectors.Workspace;
import java.util.Iterator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A scan whose lanes take pieces of files from one sequence. */
public final class FileScan<P extends FileScan.Piece> implements BatchSource {
  /** A part of one file. */
  public interface Piece {
    InputFile input();
  }

  /** A lane's reader. */
  public interface Reader extends BatchReader {
    /** Returns the file of the last batch. */
    InputFile input();
  }

  private final StructType schema;
  private final Iterator<P> pieces;
  private final int maxReaders;
  private final Function<Workspace, PieceReader<P>> readers;
  private long taken;

  /** The iterator is used by one thread at a time. */
  public FileScan(
      StructType schema,
      Iterator<P> pieces,
      long maxReaders,
      Function<Workspace, PieceReader<P>> readers) {
    this.schema = schema;
    this.pieces = pieces;
    this.maxReaders = Math.clamp(maxReaders, 1, Integer.MAX_VALUE);
    this.readers = readers;
  }

  @Override
  public int maxReaders() {
    return maxReaders;
  }

  @Override
  public Reader open(Workspace workspace) {
    return new Lane(readers.apply(workspace), new VectorBatch(schema, workspace));
  }

  private final class Lane implements Reader {
    private final PieceReader<P> reader;
    private final Batch empty;
    private @Nullable InputFile input;
    private boolean inPiece;
    private long number;

    Lane(PieceReader<P> reader, Batch empty) {
      this.reader = reader;
      this.empty = empty;
    }

    @Override
    public boolean next() {
      if (!inPiece) {
        P piece;
        synchronized (FileScan.this) {
          if (!pieces.hasNext()) {
            return false;
          }
          piece = pieces.next();
          number = taken++;
        }
        input = piece.input();
        reader.start(piece);
      }
      inPiece = reader.next();
      return true;
    }

    @Override
    public Batch batch() {
      return inPiece ? reader.batch() : empty;
    }

    @Override
    public InputFile input() {
      return requireNonNull(input);
    }

    @Override
    public long piece() {
      return number;
    }

    @Override
    public void close() {
      reader.close();
    }
  }
}
