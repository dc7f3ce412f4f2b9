/** Window functions, as plans name them. */
package dev.weir.expressions.window;
