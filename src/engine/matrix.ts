/** Rows of one length, end to end. */
export function stacked(rows: readonly Float32Array[]): Float32Array {
  const matrix = new Float32Array(rows.length * (rows.at(0)?.length ?? 0));
  for (const [index, row] of rows.entries()) matrix.set(row, index * row.length);
  return matrix;
}

/** The reverse, as views. */
export function unstacked(matrix: Float32Array, width: number): Float32Array[] {
  return Array.from({ length: matrix.length / width }, (_, row) => matrix.subarray(row * width, (row + 1) * width));
}
