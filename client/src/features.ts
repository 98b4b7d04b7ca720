/** The features of the client. Each registers its own commands and listeners. */
import { registerBisect } from './bisect';
import { registerCallHierarchy } from './call-hierarchy';
import { closeFilesWithTheirTabs } from './closed-files';
import { registerCompareDumps } from './compare-dumps';
import { registerDebugInfo } from './debug-info';
import { registerDumpCommands } from './dumps';
import { registerExtract } from './extract';
import { registerGraph } from './graph';
import { registerMemoryLayout } from './memory-layout';
import { refreshOutlines } from './outline';
import type { Parts } from './parts';
import { rememberSplits } from './places';
import { registerPreview } from './preview';
import { keepPlacesInFiles } from './reading-place';
import { reportReloads } from './reloads';
import { moveViewsWithTheirFiles } from './renamed-tabs';
import { registerRun } from './run';
import { serveFiles } from './served-files';
import { registerTargetPicker } from './target-picker';
import { reportUnsaved } from './unsaved';
import { treatFirstSavesAsRenames } from './untitled';
import { registerViewFiles } from './view-files';

export const FEATURES: readonly ((parts: Parts) => void)[] = [
  registerViewFiles,
  serveFiles,
  reportReloads,
  reportUnsaved,
  refreshOutlines,
  registerCallHierarchy,
  keepPlacesInFiles,
  rememberSplits,
  treatFirstSavesAsRenames,
  closeFilesWithTheirTabs,
  moveViewsWithTheirFiles,
  registerTargetPicker,
  registerPreview,
  registerRun,
  registerMemoryLayout,
  registerExtract,
  registerDumpCommands,
  registerBisect,
  registerCompareDumps,
  registerGraph,
  registerDebugInfo,
];
