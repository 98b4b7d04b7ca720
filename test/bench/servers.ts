/** Our server and `slir lower`, against MLIR's server on a module of as many lines. */
import { mlirModule } from './generate';
import { MLIR, OURS, runSlir, saved, session } from './measure';
import { inTurns, printTable, shown } from './report';

export async function servers({ runs, moduleText }) {
  const text = moduleText();
  const lines = text.split('\n').length;
  const mlirText = mlirModule(lines);
  const path = saved('module.slir', text);
  const [theirs, ours, cli] = await inTurns(runs, [
    () => session(MLIR, mlirText, 7),
    () => session(OURS, text, 40),
    () => runSlir('lower', path),
  ]);
  const row = (name, their, our, unit) => [
    name,
    `${shown(their)} ${unit}`,
    `${shown(our)} ${unit}`,
    shown(our / their),
  ];
  printTable(
    [`At ${lines} lines`, 'mlir-lsp-server', 'Ours', 'Ratio'],
    [
      row("Open, to the first hover's answer", theirs.open, ours.open, 'ms'),
      row("Open, to all diagnostics, lowering's too", theirs.open, ours.checked, 'ms'),
      row("A keystroke, to the next hover's answer", theirs.keystroke, ours.keystroke, 'ms'),
      row('A hover', theirs.hover, ours.hover, 'ms'),
      row('A hover, ours while lowering runs', theirs.hover, ours.busyHover, 'ms'),
      row('Peak memory, ours with lowering', theirs.memory, ours.memory, 'MiB'),
      row('`slir lower`, against their open', theirs.open, cli.time, 'ms'),
    ],
  );
}
