package dev.weir.formats.parquet.pages;

import dev.weir.memory.Buffer;
import dev.weir.vectors.Workspace;

/** Memory that outlasts a page, for whichever decoder a column has at the time. */
record DecoderBuffers(Workspace workspace, Buffer values, Buffer lengths, Buffer bytes) {
  DecoderBuffers(Workspace workspace) {
    this(workspace, workspace.buffer(), workspace.buffer(), workspace.buffer());
  }
}
