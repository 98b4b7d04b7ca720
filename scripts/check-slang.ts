/** Usage: npx tsx scripts/check-slang.ts CHECKOUT. Lists where our tables differ from a checkout of Slang. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compareCapabilities, compareOpcodes, compareProfiles, type Comparison } from './check-slang/comparisons';
import { readCapabilities, readOpcodes, readProfiles } from './check-slang/sources';

function compare(checkout: string): Comparison[] {
  const read = (name: string): string => readFileSync(join(checkout, 'source', 'slang', name), 'utf8');
  return [
    compareOpcodes(readOpcodes(read('slang-ir-insts.lua'))),
    compareCapabilities(readCapabilities(read('slang-capabilities.capdef'))),
    compareProfiles(readProfiles(read('slang-profile-defs.h'))),
  ];
}

function main([checkout, ...extra]: readonly string[]): number {
  try {
    if (checkout === undefined || extra.length > 0) throw new Error('name one folder, a checkout of Slang');
    const comparisons = compare(checkout);
    for (const { heading, differences, notes } of comparisons) {
      console.log(`${heading}: ${differences.length} to update`);
      for (const line of [...differences, ...notes]) console.log(`  ${line}`);
    }
    return comparisons.some(({ differences }) => differences.length > 0) ? 1 : 0;
  } catch (error) {
    console.error(`check-slang: ${(error as Error).message}`);
    return 2;
  }
}

process.exitCode = main(process.argv.slice(2));
