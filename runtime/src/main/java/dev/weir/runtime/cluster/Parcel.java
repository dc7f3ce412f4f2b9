package dev.weir.runtime.cluster;

import java.io.Serializable;
import java.util.List;

/** Bytes that every task of a stage needs. */
public interface Parcel extends Serializable {
  List<byte[]> open();

  /** So few that they travel within the stage. */
  record Enclosed(List<byte[]> open) implements Parcel {}
}
