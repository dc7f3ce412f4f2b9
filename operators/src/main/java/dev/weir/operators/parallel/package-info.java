/** Shares among workers the loops that an operator runs between its stages. */
package dev.weir.operators.parallel;
