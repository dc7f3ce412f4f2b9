package dev.weir.bench;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Peers that keep their tables from one case of a suite to the next, until the JVM ends. */
final class LoadedPeers {
  private static final Map<String, Peer> BY_KEY = new HashMap<>();

  private LoadedPeers() {}

  /** Returns the peer that holds some named data, which is opened and loaded the first time. */
  static synchronized Peer get(String subject, long mebibytes, String data, Consumer<Peer> load) {
    return BY_KEY.computeIfAbsent(
        subject + " " + mebibytes + " " + data,
        _ -> {
          Peer peer = Peer.open(subject, mebibytes);
          load.accept(peer);
          return peer;
        });
  }
}
