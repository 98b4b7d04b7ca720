/** A page imports its style sheet so that the bundler emits it. */
declare module '*.css';
