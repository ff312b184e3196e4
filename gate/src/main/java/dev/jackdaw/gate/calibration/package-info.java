/** Thresholds that are chosen from labelled changes. */
@NullMarked
package dev.jackdaw.gate.calibration;

import org.jspecify.annotations.NullMarked;
