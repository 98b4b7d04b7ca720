import { natural } from './natural';
import type { LayoutRules } from './rules';

/** Natural layout in a buffer: D3D's structured buffers, and Vulkan's scalar block layout. */
export const scalar: LayoutRules = { ...natural, name: 'scalar', isForBuffers: true, storesResources: () => false };
