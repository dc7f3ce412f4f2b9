/** Guesses at sizes. They choose between plans that give the same rows, and never decide more. */
package dev.weir.planner.estimation;
