/** The line of the shader that an instruction came from, as `slangc -g` records it. */
import { successorsOf } from '../../analysis/control-flow';
import { append, memo } from '../../base/collections';
import { abbreviate, oneLine } from '../../base/text';
import { is, match, Op, operandsOf } from '../../ir/opcodes';
import { blocksOf, decorationOf, innermostResult, numberOf, stringOf, type Value } from '../../ir/value';

export interface ShaderFile {
  /** As slangc was given it. */
  readonly path: string;
  /** Undefined if the dump does not embed it, as with `-g1`. */
  readonly text: string | undefined;
}

export interface ShaderLine {
  readonly file: ShaderFile;
  /** Counted from 1, as is `column`. */
  readonly line: number;
  readonly column: number;
  /** No `DebugLine` of the instruction's own block applies to it, so this is the last line before that block. */
  readonly isApproximate: boolean;
}

/** The operands that name a place in the shader. */
interface Place {
  readonly source: Value | undefined;
  readonly line: Value | undefined;
  readonly column: Value | undefined;
}

/** What is in force at one point of a function. */
interface State {
  readonly line: ShaderLine | undefined;
  /** The `DebugInlinedAt` of the call that this code was inlined from. */
  readonly call: Value | undefined;
}

const UNKNOWN: State = { line: undefined, call: undefined };

const approximately = (line: ShaderLine | undefined): ShaderLine | undefined =>
  line && { ...line, isApproximate: true };

/** Works out each function's lines once. Good until the values change. */
export class ShaderLines {
  private readonly files = new Map<Value, ShaderFile | undefined>();
  private readonly functions = new Map<Value, Map<Value, ShaderLine | undefined>>();

  /** Of an instruction, block, parameter or declaration. Undefined if the dump does not say. */
  of(value: Value): ShaderLine | undefined {
    const own = this.declaredLine(value) ?? this.declaredLine(innermostResult(value));
    if (own) return own;
    const block = value.form === 'block' ? value : value.parent;
    const code = block?.form === 'block' ? block.parent : undefined;
    if (code) return memo(this.functions, code, () => this.linesIn(code)).get(value);
    // A line of SPIR-V assembly has the line of its block of assembly.
    return value.parent?.op === Op.SPIRVAsm ? this.of(value.parent) : undefined;
  }

  /** The file that a `DebugSource` stands for. */
  fileOf(source: Value): ShaderFile | undefined {
    return memo(this.files, source, () => {
      const operands = match(source, Op.DebugSource);
      const path = stringOf(operands?.path);
      return path === undefined ? undefined : { path, text: stringOf(operands?.text) || undefined };
    });
  }

  private lineAt(place: Place | undefined): ShaderLine | undefined {
    const file = place?.source && this.fileOf(place.source);
    const line = numberOf(place?.line) ?? 0;
    if (!file || line < 1) return undefined;
    return { file, line, column: Math.max(1, numberOf(place?.column) ?? 1), isApproximate: false };
  }

  private declaredLine(value: Value): ShaderLine | undefined {
    const decorated = match(decorationOf(value, Op.DebugLocation), Op.DebugLocation);
    return this.lineAt(decorated ?? match(value, Op.DebugVar) ?? match(value, Op.DebugFunction));
  }

  private linesIn(code: Value): Map<Value, ShaderLine | undefined> {
    const blocks = blocksOf(code);
    const predecessors = new Map<Value, Value[]>();
    for (const block of blocks) for (const successor of successorsOf(block)) append(predecessors, successor, block);

    const lines = new Map<Value, ShaderLine | undefined>();
    const exits = new Map<Value, State>();
    for (const block of blocks) {
      const isEntry = block === blocks[0];
      const declaration = isEntry ? this.declaredLine(code) : undefined;
      const entries = (predecessors.get(block) ?? []).map((predecessor) => exits.get(predecessor) ?? UNKNOWN);
      let state = isEntry ? { line: approximately(declaration), call: undefined } : agreedState(entries);
      let firstExact: ShaderLine | undefined;
      for (const inst of block.children) {
        state = this.stateAfter(inst, state);
        lines.set(inst, isEntry && inst.form === 'param' ? declaration : state.line);
        if (state.line?.isApproximate === false) firstExact ??= state.line;
      }
      lines.set(block, firstExact ?? state.line);
      exits.set(block, state);
    }
    return lines;
  }

  private stateAfter(inst: Value, state: State): State {
    if (is(inst, Op.DebugLine)) return { line: this.lineAt(operandsOf(inst)), call: state.call };
    if (inst.op !== Op.DebugScope && inst.op !== Op.DebugNoScope) return state;
    const scope = match(inst, Op.DebugScope);
    const call = scope?.inlinedAt;
    if (call === state.call) return state;

    // After inlined code, the line is again that of the call. slangc does not repeat it.
    const enclosingCalls = new Set([state.call]);
    for (const each of enclosingCalls) {
      const operands = match(each, Op.DebugInlinedAt);
      if (operands && operands.outer === call) return { line: this.lineAt(operands), call };
      enclosingCalls.add(operands?.outer);
    }
    return { line: approximately(this.lineAt(match(scope?.scope, Op.DebugFunction))), call };
  }
}

/** A block starts on a line only if every way into it ends on that line. */
function agreedState([first = UNKNOWN, ...others]: readonly State[]): State {
  const agrees = ({ line }: State): boolean => line?.file === first.line?.file && line?.line === first.line?.line;
  return { line: others.every(agrees) ? approximately(first.line) : undefined, call: first.call };
}

/** For one question. For many about one snapshot, keep a `ShaderLines`. */
export const shaderLineOf = (value: Value): ShaderLine | undefined => new ShaderLines().of(value);

/** Of a path in either Windows' style or POSIX's. */
export const fileNameIn = (path: string): string => path.split(/[\\/]/).at(-1) ?? '';

/** `light.slang:12`, or `near light.slang:12`. */
export function describeShaderLine({ file, line, isApproximate }: ShaderLine): string {
  return `${isApproximate ? 'near ' : ''}${oneLine(abbreviate(fileNameIn(file.path), 100))}:${line}`;
}

/** The code on that line, without its indentation, if the dump embeds it. */
export function textOfShaderLine({ file, line }: ShaderLine): string | undefined {
  const text = file.text?.split('\n', line)[line - 1]?.trim();
  return text ? oneLine(abbreviate(text, 200)) : undefined;
}
