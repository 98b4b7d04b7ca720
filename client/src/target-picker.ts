/** Picking a target and a profile, and making them a file's. */
import { window, type QuickPickItem, type TextEditor } from 'vscode';
import {
  SetTargetRequest,
  StatusRequest,
  TargetsRequest,
  type Status,
  type TargetEntry,
  type TargetPick,
} from '../../server/src/protocol/targets';
import type { Parts } from './parts';
import { activeEditor, inert, type Server } from './server';

const DEFAULT_PROFILE = 'default';

export interface TargetItem extends QuickPickItem {
  /** A target whose profile is still to be picked, or else a whole answer. */
  readonly value: TargetEntry | { readonly pick: TargetPick | null };
}

interface PickerOptions {
  readonly title: string;
  readonly placeHolder?: string;
  readonly current?: TargetPick;
}

/** Resolves to undefined if the user gives up. */
export async function pickAmong(
  items: readonly TargetItem[],
  { title, placeHolder = 'Pick a target', current }: PickerOptions,
): Promise<TargetPick | null | undefined> {
  const value = (await window.showQuickPick(items, { title: `${title}: target`, placeHolder }))?.value;
  if (!value || 'pick' in value) return value?.pick;
  const { name: target, profiles } = value;
  if (profiles.length === 0) return { target };

  const currentProfile = target === current?.target ? (current.profile ?? DEFAULT_PROFILE) : undefined;
  const profile = await window.showQuickPick(
    [DEFAULT_PROFILE, ...profiles].map((label) => ({ label, description: label === currentProfile ? 'current' : '' })),
    { title: `${title}: profile`, placeHolder: 'Pick a profile' },
  );
  return profile && { target, profile: profile.label === DEFAULT_PROFILE ? undefined : profile.label };
}

function itemsFor(targets: readonly TargetEntry[], status: Status | null): TargetItem[] {
  const items: TargetItem[] = targets.map((value) => {
    const notes = [];
    if (value.name === status?.target) notes.push(status.assumed ? 'assumed' : 'current');
    if (value.name === status?.compiledFor) notes.push('this dump was compiled for it');
    return { label: value.name, description: notes.join(', '), value };
  });
  const description = "Use the file's directive, the settings or what the dump shows";
  return status?.picked ? [...items, { label: 'Clear my choice', description, value: { pick: null } }] : items;
}

/** Sets the target of the editor's file, asking for it if none is given. Resolves to false if the user gives up. */
export async function selectTarget(
  server: Server,
  editor: TextEditor,
  title: string,
  given?: TargetPick,
): Promise<boolean> {
  const place = server.at(editor);
  let pick: TargetPick | null | undefined = given;
  if (!pick?.target) {
    const [targets, status] = await Promise.all([server.ask(TargetsRequest, {}), server.ask(StatusRequest, place)]);
    pick = await pickAmong(itemsFor(targets, status), {
      title,
      placeHolder: status?.caveat,
      current: status ?? undefined,
    });
  }
  if (pick === undefined) return false;
  await server.ask(SetTargetRequest, { uri: place.uri, pick });
  const warnings = (await server.ask(StatusRequest, place))?.warnings ?? [];
  for (const warning of warnings) void window.showWarningMessage(inert(warning));
  return true;
}

export function registerTargetPicker({ server }: Parts): void {
  server.command('slir.selectTarget', (given?: TargetPick) =>
    selectTarget(server, activeEditor(), 'Select Target', given),
  );
}
