/** The loops that run functions over vectors, and what a function's author writes against. */
package dev.weir.expressions.kernel;
