/** The worker's part of the memory layout page, and of copying C++ structs. */
import { parseExcerpt, type Excerpt } from '../driver/excerpt';
import { layoutsAcross, type ParametersAcross } from '../driver/layout/compare';
import { cppHeader, type CppHeader, type CppSelection } from '../driver/layout/cpp';
import type { LayoutOptions } from '../driver/layout/specialized';
import type { Target } from '../target/target';

export interface LayoutJob {
  readonly snapshot: Excerpt;
  readonly options: LayoutOptions;
}

export const LAYOUT_JOBS = {
  memoryLayout: ({ snapshot, options, targets }: LayoutJob & { targets: readonly Target[] }): ParametersAcross =>
    layoutsAcross(parseExcerpt(snapshot), options, targets, true),
  cppStructs: ({ snapshot, options, selection }: LayoutJob & { selection?: CppSelection }): CppHeader =>
    cppHeader(parseExcerpt(snapshot), options, selection),
};
