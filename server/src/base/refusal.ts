/** A request that cannot be met, such as for a snapshot that does not exist. Its message is for the user. */
export class Refusal extends Error {}

/** A refusal of something that is there, but too large. */
export class OverLimit extends Refusal {}
