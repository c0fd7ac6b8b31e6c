// Reads the packed numbers and values that tools/stepper/html/packed.c writes.
"use strict";

const PACKED_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const DIGIT_VALUES = Uint8Array.from({ length: 128 }, (_, code) =>
  PACKED_DIGITS.indexOf(String.fromCharCode(code)),
);
const MORE_FOLLOWS = 32;

class PackedNumbers {
  /** @param {string} packed */
  constructor(packed) {
    this.packed = packed;
    this.offset = 0;
  }

  hasMore() {
    return this.offset < this.packed.length;
  }

  next() {
    let number = 0;
    for (let weight = 1; ; weight *= MORE_FOLLOWS) {
      const digit = DIGIT_VALUES[this.packed.charCodeAt(this.offset++)];
      number += (digit % MORE_FOLLOWS) * weight;
      if (!(digit >= MORE_FOLLOWS)) return number;
    }
  }

  nextDifference() {
    const number = this.next();
    return number % 2 ? -(number + 1) / 2 : number / 2;
  }
}

// The lowest two bits of a value say what the rest, its payload, is.
const PACKED = { nothing: 0, int: 1, text: 2, record: 3 };

/** @param {number} value */
function packedKind(value) {
  return value & 3;
}

/** @param {number} value */
function packedPayload(value) {
  return value >>> 2;
}

/** @param {number} record */
function packedRecord(record) {
  return record * 4 + PACKED.record;
}

/** @param {number} value @param {string[]} texts */
function packedText(value, texts) {
  if (packedKind(value) === PACKED.int) return String(packedPayload(value));
  return packedKind(value) === PACKED.text ? texts[packedPayload(value)] : "";
}

/**
 * How many of the ascending numbers are at most `limit`.
 * @param {ArrayLike<number>} numbers @param {number} limit
 */
function countUpTo(numbers, limit) {
  let low = 0;
  for (let high = numbers.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (numbers[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A number below 2 ** 24 that looks random, but is the same whenever the page is opened. @param {number} seed */
function scrambled(seed) {
  const mixed = Math.imul(seed ^ (seed >>> 15), 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 8;
}

/** @param {number} value @param {number} low @param {number} high */
function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}
