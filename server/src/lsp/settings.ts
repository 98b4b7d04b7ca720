/** The `slir` section of the editor's settings. Whatever is missing or of the wrong type takes its default. */
import type { HintKinds } from '../features/annotations/inlay-hints';
import { DISPATCH_STYLES, type DispatchStyle } from '../passes/support/context';
import { chooseTarget, type TargetChoice } from '../target/target';

const LOWER_WHEN = ['onSave', 'onType', 'never'] as const;

export interface Settings {
  readonly choice: TargetChoice;
  readonly otherTargets: readonly TargetChoice[];
  readonly lowerWhen: (typeof LOWER_WHEN)[number];
  readonly dispatch: DispatchStyle;
  readonly inlayHints: HintKinds;
}

const record = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? { ...value } : {};
const text = (value: unknown): string | undefined => (typeof value === 'string' && value !== '' ? value : undefined);
const texts = (value: unknown): string[] => (Array.isArray(value) ? value.flatMap((each) => text(each) ?? []) : []);
const oneOf = <T>(value: unknown, options: readonly [T, ...T[]]): T =>
  options.find((option) => option === value) ?? options[0];

export function readSettings(section: unknown): Settings {
  const raw = record(section);
  const hints = record(raw.inlayHints);
  return {
    choice: {
      target: text(raw.target),
      profile: text(raw.profile),
      capabilities: texts(raw.capabilities),
      slang: text(raw.slangRelease),
      bufferLayout: text(raw.bufferLayout),
      matrixLayout: text(raw.matrixLayout),
    },
    otherTargets: texts(raw.additionalTargets).map((entry) => {
      const [target, profile, ...capabilities] = entry.trim().split(/\s+/);
      return { target, profile, capabilities };
    }),
    lowerWhen: oneOf(raw.lowerWhen, LOWER_WHEN),
    dispatch: oneOf(raw.dispatch, DISPATCH_STYLES),
    inlayHints: {
      fieldOffsets: hints.fieldOffsets !== false,
      sizes: hints.sizes !== false,
      tableIds: hints.tableIds !== false,
      capabilityNames: hints.capabilityNames !== false,
    },
  };
}

export const complaintsAbout = ({ choice, otherTargets }: Settings): string[] =>
  [choice, ...otherTargets].flatMap((each) =>
    chooseTarget(each).unknown.map(({ message }) => `Slang IR settings: ${message}`),
  );
