/** The one exception that Weir throws, and its stable codes. */
package dev.weir.errors;
