/** `npm run bench -- [--only PART] [--runs N] [--megabytes N] [--stream FILE] [FILE]`. See docs/performance.md. */
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { bisection, dump } from './dumps';
import { slirModule } from './generate';
import { scaling } from './scaling';
import { servers } from './servers';

const { values, positionals } = parseArgs({
  options: {
    only: { type: 'string' },
    runs: { type: 'string', default: '5' },
    megabytes: { type: 'string', default: '400' },
    stream: { type: 'string', multiple: true, default: [] },
  },
  allowPositionals: true,
});

function moduleText() {
  const [file] = positionals;
  if (!file) return slirModule(112_000);
  return (file.endsWith('.gz') ? gunzipSync(readFileSync(file)) : readFileSync(file)).toString();
}

(async () => {
  const options = {
    runs: Number(values.runs),
    megabytes: Number(values.megabytes),
    streams: values.stream,
    moduleText,
  };
  console.log(`Node ${process.versions.node}`);
  for (const [name, part] of Object.entries({ servers, scaling, dump, bisection }))
    if (!values.only || values.only === name) await part(options);
})();
