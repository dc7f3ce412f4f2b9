package dev.weir.planner.sql;

import dev.weir.core.Planning;
import dev.weir.planner.sql.grammar.SqlParser;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.antlr.v4.runtime.atn.ATN;
import org.antlr.v4.runtime.atn.ATNConfigSet;
import org.antlr.v4.runtime.atn.ParserATNSimulator;
import org.antlr.v4.runtime.atn.PredictionContextCache;
import org.antlr.v4.runtime.dfa.DFA;
import org.antlr.v4.runtime.dfa.DFAState;
import org.jspecify.annotations.Nullable;

/**
 * Chooses among the grammar's alternatives with a cache of bounded size. ANTLR's own keeps a state
 * for every look-ahead that it has ever seen, which varied SQL grows to hundreds of megabytes.
 */
final class BoundedPredictor extends ParserATNSimulator {
  /** A state takes about 2.5 KiB. */
  private static final int MOST_STATES = 5_000;

  private static final AtomicReference<Learned> SHARED = new AtomicReference<>(new Learned());

  private static final class Learned {
    final DFA[] decisions = new DFA[SqlParser._ATN.getNumberOfDecisions()];
    final PredictionContextCache contexts = new PredictionContextCache();
    final AtomicInteger states = new AtomicInteger();

    Learned() {
      ATN grammar = SqlParser._ATN;
      Arrays.setAll(decisions, at -> new DFA(grammar.getDecisionState(at), at));
    }

    boolean isFull() {
      return states.get() >= MOST_STATES;
    }
  }

  private final Learned learned;

  /** Starts afresh if the cache is full, so that it comes to suit the statements of the day. */
  BoundedPredictor(SqlParser parser) {
    this(parser, SHARED.updateAndGet(known -> known.isFull() ? new Learned() : known));
  }

  private BoundedPredictor(SqlParser parser, Learned learned) {
    super(parser, SqlParser._ATN, learned.decisions, learned.contexts);
    this.learned = learned;
  }

  /** The parser asks this for each token that it looks ahead at. */
  @Override
  protected @Nullable DFAState getExistingTargetState(DFAState from, int token) {
    Planning.step();
    return super.getExistingTargetState(from, token);
  }

  /** Looking ahead in the full mode uses no cache, and asks this instead. */
  @Override
  protected @Nullable ATNConfigSet computeReachSet(
      ATNConfigSet closure, int token, boolean fullContext) {
    Planning.step();
    return super.computeReachSet(closure, token, fullContext);
  }

  @Override
  protected DFAState addDFAEdge(DFA dfa, DFAState from, int token, DFAState to) {
    if (learned.isFull()) {
      return to;
    }
    int before = dfa.states.size();
    DFAState added = super.addDFAEdge(dfa, from, token, to);
    learned.states.addAndGet(dfa.states.size() - before);
    return added;
  }
}
