/** The soak and the jcstress tests. {@code stress/run} starts them. */
package dev.weir.stress;
