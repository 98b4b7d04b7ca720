/** Vectors and matrices as wholes. A matrix is a list of rows, as in Slang. */
import { stop, type Scalar } from '../../datum';
import type { LibraryCall } from '../../library-call';
import { choose, negate } from '../../numeric';
import {
  each,
  elementAt,
  matrix,
  numeric,
  rankOf,
  scalar,
  vector,
  type Argument,
  type Functions,
  type Numeric,
} from '../values';
import { isNegative } from './common';
import { constant, minus, over, sum, times } from './rounding';
import { squareRoot } from './transcendental';

type Operand = Argument | undefined;
type Rows = readonly (readonly Scalar[])[];

export const dot = (a: Operand, b: Operand): Scalar => sum(vector(each([a, b], times)));

const length = (a: Operand, call: LibraryCall): Scalar => squareRoot(dot(a, a), call);

const opposite = (x: Scalar): Scalar => negate(x.type, x);

const transpose = (rows: Rows): Scalar[][] =>
  elementAt(rows, 0).map((_, column) => rows.map((row) => elementAt(row, column)));

/** The product of linear algebra. A vector is a row on the left, and a column on the right. */
export function product(left: Operand, right: Operand): Numeric {
  const a = numeric(left);
  const b = numeric(right);
  if (rankOf(a) === 0 || rankOf(b) === 0) return each([a, b], times);
  if (rankOf(a) === 2) return matrix(a).map((row) => product(row, b));
  return rankOf(b) === 2 ? transpose(matrix(b)).map((column) => dot(a, column)) : dot(a, b);
}

function cofactor(rows: Rows, row: number, column: number): Scalar {
  const minor = rows.toSpliced(row, 1).map((elements) => elements.toSpliced(column, 1));
  return (row + column) % 2 === 0 ? determinant(minor) : opposite(determinant(minor));
}

function determinant(rows: Rows): Scalar {
  const top = elementAt(rows, 0);
  if (top.length !== rows.length || rows.length > 4) stop('only a square matrix of up to four rows has a determinant');
  if (rows.length === 1) return elementAt(top, 0);
  return sum(top.map((element, column) => times(element, cofactor(rows, 0, column))));
}

function inverse(rows: Rows): Numeric {
  const cofactors = rows.map((elements, row) => elements.map((_, column) => cofactor(rows, row, column)));
  return each([transpose(cofactors), determinant(rows)], over);
}

function cross(a: readonly Scalar[], b: readonly Scalar[]): Numeric {
  const term = (i: number, j: number): Scalar => times(elementAt(a, i % 3), elementAt(b, j % 3));
  return [0, 1, 2].map((at) => minus(term(at + 1, at + 2), term(at + 2, at + 1)));
}

function reflect(incident: Operand, normal: Operand): Numeric {
  const cosine = dot(normal, incident);
  return each([incident, normal], (i, n) => minus(i, times(sum([cosine, cosine]), n)));
}

function refract(incident: Operand, normal: Operand, eta: Scalar, call: LibraryCall): Numeric {
  const one = constant(eta.type, 1);
  const zero = constant(eta.type, 0);
  const cosine = dot(normal, incident);
  const k = minus(one, times(times(eta, eta), minus(one, times(cosine, cosine))));
  const along = sum([times(eta, cosine), squareRoot(choose(isNegative(k), zero, k), call)]);
  return each([incident, normal], (i, n) => choose(isNegative(k), zero, minus(times(eta, i), times(along, n))));
}

export const GEOMETRY: Functions = {
  dot: (_, [a, b]) => dot(a, b),
  mul: (_, [a, b]) => product(a, b),
  length: (call, [a]) => length(a, call),
  distance: (call, [a, b]) => length(each([a, b], minus), call),
  normalize: (call, [a]) => each([a, length(a, call)], over),
  cross: (_, [a, b]) => cross(vector(a), vector(b)),
  reflect: (_, [incident, normal]) => reflect(incident, normal),
  refract: (call, [incident, normal, eta]) => refract(incident, normal, scalar(eta), call),
  faceforward: (_, [normal, incident, reference]) =>
    each([isNegative(dot(reference, incident)), normal], (faces, n) => choose(faces, n, opposite(n))),
  transpose: (_, [a]) => transpose(matrix(a)),
  determinant: (_, [a]) => determinant(matrix(a)),
  inverse: (_, [a]) => inverse(matrix(a)),
  // GLSL's columns are Slang's rows.
  outerProduct: (_, [column, row]) => vector(row).map((factor) => each([column, factor], times)),
};
