/** The commands of `workspace/executeCommand`, by which any editor reaches what standard requests do not. */
import { ErrorCodes, ResponseError, type CodeAction, type Position } from 'vscode-languageserver';
import { Refusal } from '../base/refusal';
import type { AtPosition } from '../protocol/messages';
import type { OpenDocument } from './open-document';
import { validPosition } from './positions';
import type { Call, Workspace } from './workspace';

export interface Invocation extends AtPosition {
  readonly options: Readonly<Record<string, unknown>>;
}

export interface ServerCommand {
  readonly id: string;
  /** The title of a code action for this place, if the command makes sense there. */
  offer?(document: OpenDocument, position: Position): string | undefined;
  execute(invocation: Invocation, call: Call): unknown;
}

export class Commands {
  private readonly table = new Map<string, ServerCommand>();

  constructor(private readonly workspace: Workspace) {
    workspace.connection.onExecuteCommand((params, token, progress) => {
      const command = this.table.get(params.command);
      if (!command) return new ResponseError(ErrorCodes.InvalidParams, `There is no command ${params.command}.`);
      return workspace.respond(token, progress, (call) =>
        command.execute(this.invocationOf(params.arguments ?? []), call),
      );
    });
  }

  add(command: ServerCommand): void {
    this.table.set(command.id, command);
  }

  /** Those that the client does not carry out itself. */
  offered(): ServerCommand[] {
    const own = this.workspace.options.commands;
    return [...this.table.values()].filter(({ id }) => !(Array.isArray(own) && own.includes(id)));
  }

  /** For editors that show no lenses. */
  actionsAt(document: OpenDocument, position: Position): CodeAction[] {
    return this.offered().flatMap(({ id, offer }) => {
      const title = offer?.(document, position);
      return title ? { title, command: { title, command: id, arguments: [document.uri, position] } } : [];
    });
  }

  /** A document, a position and options, in any order. Each may be left out, as by an editor's list of commands. */
  private invocationOf(args: readonly unknown[]): Invocation {
    const uri = args.find((arg) => typeof arg === 'string') ?? this.workspace.lastUsed;
    if (uri === undefined) throw new Refusal('Open a .slir file first.');
    const objects = args.filter((arg): arg is Record<string, unknown> => typeof arg === 'object' && arg !== null);
    const position = objects.find((arg) => 'line' in arg || 'character' in arg);
    return {
      uri,
      position: position ? validPosition(position) : { line: 0, character: 0 },
      options: objects.find((arg) => arg !== position) ?? {},
    };
  }
}
