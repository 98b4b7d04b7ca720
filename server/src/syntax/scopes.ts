/** Resolves the names that one item defines and uses by itself. Containers are scopes; blocks are not. */
import { isNamed, type Reference, type Statement, type Term } from './tree';

export interface Bindings {
  /** Named statements below the root. */
  readonly locals: readonly Statement[];
  /** References that no scope of the item answers. */
  readonly free: readonly Reference[];
  readonly duplicates: readonly (readonly [again: Statement, first: Statement])[];
}

export function bind(root: Statement): Bindings {
  const locals: Statement[] = [];
  const free: Reference[] = [];
  const duplicates: [Statement, Statement][] = [];
  const scopes: Map<string, Statement>[] = [];

  function declare(statement: Statement, scope: Map<string, Statement>): void {
    if (isNamed(statement)) {
      const first = scope.get(statement.name);
      if (first) duplicates.push([statement, first]);
      else scope.set(statement.name, statement);
      statement.place = locals.push(statement) - 1;
    }
    for (const decoration of statement.decorations) declare(decoration, scope);
    if (statement.form === 'block') for (const child of statement.children) declare(child, scope);
  }

  function bindTerm(term: Term | undefined): void {
    if (!term) return;
    if (term.kind === 'literal') return bindTerm(term.type);
    if (term.kind === 'application') return term.operands.forEach(bindTerm);
    for (let level = scopes.length - 1; level >= 0 && !term.local; level--) {
      term.local = scopes[level]?.get(term.name);
    }
    if (!term.local) free.push(term);
  }

  function bindStatement(statement: Statement): void {
    statement.decorations.forEach(bindStatement);
    bindTerm(statement.rate);
    bindTerm(statement.type);
    statement.operands.forEach(bindTerm);
    if (statement.hasBraces) {
      const scope = new Map<string, Statement>();
      for (const child of statement.children) declare(child, scope);
      scopes.push(scope);
    }
    statement.children.forEach(bindStatement);
    if (statement.hasBraces) scopes.pop();
  }

  for (const decoration of root.decorations) if (isNamed(decoration)) decoration.place = locals.push(decoration) - 1;
  bindStatement(root);
  return { locals, free, duplicates };
}

/** The container whose braces are the scope of `statement`, or undefined at the top level. */
export function scopeOf(statement: Statement): Statement | undefined {
  let outer = statement.parent;
  while (outer && !(outer.hasBraces && statement.start >= outer.headEnd)) outer = outer.parent;
  return outer;
}
