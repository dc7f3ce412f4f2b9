package dev.weir.arrow;

import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.Field;

/** A record batch's nodes and buffers, taken in Arrow's order: each field and then its children. */
interface Body {
  ArrowFieldNode nextNode();

  Span nextBuffer();

  /** Returns how many buffers of data the next field of views has. */
  long nextBufferCount();

  /** Returns the values of a field's dictionary. */
  ArrowColumn dictionary(Field field);
}
