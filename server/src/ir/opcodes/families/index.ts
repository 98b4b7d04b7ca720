/** Every opcode of Slang, by kind. A new one is a row in the file of its family. */
import { AGGREGATES } from './aggregates';
import { ARITHMETIC } from './arithmetic';
import { BINDINGS } from './bindings';
import { CONVERSIONS } from './conversions';
import { DEBUG } from './debug';
import { DECLARATIONS } from './declarations';
import { DECORATIONS } from './decorations';
import { DERIVATIVE_DECORATIONS } from './derivative-decorations';
import { DERIVATIVE_TYPES } from './derivative-types';
import { DERIVATIVES } from './derivatives';
import { INTERFACES } from './interfaces';
import { MEMORY } from './memory';
import { PACKS } from './packs';
import { RESOURCE_TYPES } from './resource-types';
import { RESOURCES } from './resources';
import { SPIRV } from './spirv';
import { STAGE_DECORATIONS } from './stage-decorations';
import { STAGES } from './stages';
import { TARGET_DECORATIONS } from './target-decorations';
import { TERMINATORS } from './terminators';
import { TYPES } from './types';

export const DEFINITIONS = {
  decoration: { ...DECORATIONS, ...STAGE_DECORATIONS, ...TARGET_DECORATIONS, ...DERIVATIVE_DECORATIONS },
  type: { ...TYPES, ...RESOURCE_TYPES, ...DERIVATIVE_TYPES },
  instruction: {
    ...DECLARATIONS,
    ...ARITHMETIC,
    ...CONVERSIONS,
    ...AGGREGATES,
    ...PACKS,
    ...MEMORY,
    ...INTERFACES,
    ...DERIVATIVES,
    ...RESOURCES,
    ...STAGES,
    ...SPIRV,
    ...BINDINGS,
    ...DEBUG,
  },
  terminator: TERMINATORS,
};
