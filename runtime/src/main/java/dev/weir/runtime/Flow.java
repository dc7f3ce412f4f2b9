package dev.weir.runtime;

import java.util.ArrayList;
import java.util.List;

/** A node's rows before they have run: legs to run in order, and what to close once they have. */
final class Flow {
  /** A source with the steps piled on it so far. */
  record Leg(Stage.Role source, List<Stage.Role> steps) {}

  final List<Leg> legs = new ArrayList<>();
  final List<Runnable> cleanUp = new ArrayList<>();

  Flow from(Stage.Role source) {
    legs.add(new Leg(source, new ArrayList<>()));
    return this;
  }

  Flow through(Stage.Role step) {
    legs.forEach(leg -> leg.steps().add(step));
    return this;
  }

  Flow followedBy(Flow other) {
    legs.addAll(other.legs);
    cleanUp.addAll(other.cleanUp);
    return this;
  }
}
