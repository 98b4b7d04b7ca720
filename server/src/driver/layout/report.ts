/** All that `slir layout` prints of a snapshot. */
import type { ParsedExcerpt } from '../excerpt';
import { reportParameters, type ParameterReport } from './parameter-report';
import { specialize, type LayoutOptions } from './specialized';
import { TypeReporter, type InterfaceReport, type TypeReport } from './type-report';

export type { InterfaceReport, LayoutOptions, ParameterReport, TypeReport };

export interface LayoutReport {
  readonly parameters: readonly ParameterReport[];
  readonly types: readonly TypeReport[];
  readonly interfaces: readonly InterfaceReport[];
  readonly doubts: readonly string[];
}

export function reportLayouts(snapshot: ParsedExcerpt, options: LayoutOptions): LayoutReport {
  const specialized = specialize(snapshot, options);
  const reporter = new TypeReporter(specialized);
  return {
    parameters: reportParameters(specialized),
    types: reporter.structs(),
    interfaces: reporter.interfaces(),
    doubts: specialized.doubts,
  };
}
