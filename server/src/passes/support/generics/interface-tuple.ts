/** The elements of the tuple that an interface value becomes. */
export const RTTI = 0;
export const TABLE = 1;
/** An any-value, or a pseudo-pointer for a value that is bound out of line. */
export const PAYLOAD = 2;
/** It follows a pseudo-pointer, and only gives the value its size. */
export const UNUSED_ANY_VALUE = 3;
