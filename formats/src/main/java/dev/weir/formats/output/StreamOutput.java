package dev.weir.formats.output;

import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.encoding.OutputFormat;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Writes a finished result to a caller's stream, on the caller's thread. Each chunk passes through
 * the heap, so that no native memory is in use while the stream blocks and the engine may close.
 */
public final class StreamOutput<C extends OutputFormat.Chunk> {
  private static final long LARGEST_CHUNK = 4 * Sizes.MIB;

  private final ByteArrayOutputStream ready = new ByteArrayOutputStream();
  private final OutputFormat<C> format;
  private final C chunk;
  private final long chunkBytes;
  private final OutputFormat.Container<C> container;
  private boolean holdsRows;

  public StreamOutput(OutputFormat<C> format, Workspace workspace) {
    this.format = format;
    chunk = format.newChunk(workspace);
    chunkBytes = Math.min(LARGEST_CHUNK, workspace.reservation().budget().cap() / 32);
    try {
      container = format.begin(ready);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Encodes a batch, in the workspace's memory. */
  public void add(Batch batch) {
    if (batch.size() > 0) {
      chunk.add(batch, 0, batch.size());
      holdsRows = true;
    }
    if (chunk.bytes() >= Math.min(chunkBytes, format.idealChunkBytes())) {
      endChunk();
    }
  }

  /** Encodes what is left, in the workspace's memory. */
  public StreamOutput<C> finish() {
    endChunk();
    try {
      container.finish();
    } catch (IOException e) {
      throw failure(e);
    }
    return this;
  }

  private void endChunk() {
    if (!holdsRows) {
      return;
    }
    chunk.seal();
    try {
      container.append(chunk);
    } catch (IOException e) {
      throw failure(e);
    }
    chunk.clear();
    holdsRows = false;
  }

  /** Passes on the bytes that are ready, touching no native memory. */
  public void drainTo(OutputStream out) {
    try {
      if (ready.size() > 0) {
        ready.writeTo(out);
        out.flush();
        ready.reset();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static WeirException failure(IOException cause) {
    return new WeirException(
        ErrorCode.IO_FAILED, "Cannot write the result: " + cause.getMessage() + ".", cause);
  }
}
