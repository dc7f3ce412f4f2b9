/** Runs expressions over batches. Everything here belongs to one lane. */
package dev.weir.expressions.eval;
