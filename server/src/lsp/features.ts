/** The features of the server. Each registers its own requests, commands and views. */
import { provideBisect } from './bisect-requests';
import { provideCallHierarchy } from './call-hierarchy-requests';
import { provideDebugInfoRequests } from './debug-info-requests';
import { provideDiffRequests } from './diff-requests';
import { provideDumpRequests } from './dump-requests';
import { provideExtract } from './extract-requests';
import { provideGraphRequests } from './graph-requests';
import { provideLanguageFeatures } from './language-features';
import { provideLayoutRequests } from './layout-requests';
import { provideLoweringRequests } from './lowering-requests';
import { provideRunRequests } from './run-requests';
import type { Services } from './services';
import { provideTargetRequests } from './target-requests';

export const FEATURES: readonly ((services: Services) => void)[] = [
  provideLanguageFeatures,
  provideCallHierarchy,
  provideTargetRequests,
  provideLoweringRequests,
  provideRunRequests,
  provideLayoutRequests,
  provideExtract,
  provideDumpRequests,
  provideBisect,
  provideDiffRequests,
  provideGraphRequests,
  provideDebugInfoRequests,
];
