/** Takes measurements in turns, and prints them as Markdown tables. */

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

const medians = (samples) =>
  Object.fromEntries(Object.keys(samples[0]).map((key) => [key, median(samples.map((sample) => sample[key]))]));

/** Takes turns among the measurements, so that a slow moment of the machine hits them all alike. */
export async function inTurns(runs, measurements) {
  const samples = measurements.map(() => []);
  for (let run = 0; run < runs; run++)
    for (const [at, measure] of measurements.entries()) samples[at].push(await measure());
  return samples.map(medians);
}

export const shown = (number) => String(Number(number.toPrecision(number < 100 ? 2 : 3)));

export function printTable(headings, rows) {
  const lines = [headings, headings.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`);
  console.log(`\n${lines.join('\n')}`);
}
