// The little linear algebra that the posterior needs. A matrix is a list of rows.

/** @param {number} length @param {(place: number) => number} valueAt */
export function vectorOf(length, valueAt) {
  const vector = new Float64Array(length);
  for (let place = 0; place < length; place++) vector[place] = valueAt(place);
  return vector;
}

/** @param {Vector} first @param {Vector} second */
export function dot(first, second) {
  let sum = 0;
  for (let at = 0; at < first.length; at++) sum += first[at] * second[at];
  return sum;
}

/** Add a multiple of `source` to `target`, in place.
 * @param {Vector} target @param {number} factor @param {Vector} source */
export function addTo(target, factor, source) {
  for (let at = 0; at < target.length; at++) target[at] += factor * source[at];
  return target;
}

/** `weights @ rows`
 * @param {Vector} weights @param {Matrix} rows */
export function blend(weights, rows) {
  const sum = new Float64Array(rows[0].length);
  let row = 0;
  for (; row + 2 <= rows.length; row += 2) {
    // biome-ignore format: one line for the block
    const first = rows[row], second = rows[row + 1], a = weights[row], b = weights[row + 1];
    for (let at = 0; at < sum.length; at++) sum[at] += a * first[at] + b * second[at];
  }
  if (row < rows.length) addTo(sum, weights[row], rows[row]);
  return sum;
}

/** `rows @ vector`. Four sums at once keep the processor busy.
 * @param {Matrix} rows @param {Vector} vector */
export function apply(rows, vector) {
  const result = new Float64Array(rows.length);
  let row = 0;
  for (; row + 4 <= rows.length; row += 4) {
    // biome-ignore format: one line for each side of the block
    let a = 0, b = 0, c = 0, d = 0;
    // biome-ignore format: as above
    const first = rows[row], second = rows[row + 1], third = rows[row + 2], fourth = rows[row + 3];
    for (let at = 0; at < vector.length; at++) {
      const value = vector[at];
      a += first[at] * value;
      b += second[at] * value;
      c += third[at] * value;
      d += fourth[at] * value;
    }
    result[row] = a;
    result[row + 1] = b;
    result[row + 2] = c;
    result[row + 3] = d;
  }
  for (; row < rows.length; row++) result[row] = dot(rows[row], vector);
  return result;
}

/** @param {Vector} logarithms It becomes the result. */
export function softmax(logarithms) {
  let [most, sum] = [-Infinity, 0];
  for (let at = 0; at < logarithms.length; at++) most = Math.max(most, logarithms[at]);
  for (let at = 0; at < logarithms.length; at++) {
    logarithms[at] = Math.exp(logarithms[at] - most);
    sum += logarithms[at];
  }
  for (let at = 0; at < logarithms.length; at++) logarithms[at] /= sum;
  return logarithms;
}

/** The logarithm of the sum of the exponentials.
 * @param {Vector} logarithms */
export function logSum(logarithms) {
  let [most, sum] = [-Infinity, 0];
  for (let at = 0; at < logarithms.length; at++) most = Math.max(most, logarithms[at]);
  for (let at = 0; at < logarithms.length; at++) sum += Math.exp(logarithms[at] - most);
  return most + Math.log(sum);
}

/** Gauss-Jordan elimination, which on a positive definite matrix needs no pivoting.
 * @param {Matrix} rows They become the result. */
export function invert(rows) {
  rows.forEach((pivotRow, pivot) => {
    const scale = 1 / pivotRow[pivot];
    pivotRow[pivot] = 1;
    for (let at = 0; at < pivotRow.length; at++) pivotRow[at] *= scale;
    for (const row of rows) {
      if (row === pivotRow) continue;
      const factor = row[pivot];
      row[pivot] = 0;
      addTo(row, -factor, pivotRow);
    }
  });
  return rows;
}
