/** A shader and its dump as `slangc -g` would print it, made up for the tests. */
import { snapshot } from './dumps';

export const SHADER = `RWStructuredBuffer<uint> output;

uint clampToByte(uint x)
{
    if (x > 255)
        x = 255;
    return x;
}

[numthreads(1, 1, 1)]
void main()
{
    output[0] = clampToByte(300);
}
`;

const line = (number, column = 5) =>
  `\tDebugLine(%source, ${number} : UInt, ${number} : UInt, ${column} : UInt, ${column + 1} : UInt)`;

/** The program, with `limit` as the value that line 6 assigns. */
export const clampProgram = (
  limit = 255,
  text = SHADER,
) => `let  %source\t: Void\t= DebugSource("clamp.slang", ${JSON.stringify(text)}, false)
[nameHint("output")]
let  %output\t: RWStructuredBuffer(UInt)\t= global_param
[DebugLocation(%source, 3 : UInt, 6 : UInt)]
[nameHint("clampToByte")]
func %clampToByte\t: Func(UInt, UInt)
{
block %1(
\t\t[nameHint("x")]
\t\tparam %x\t: UInt):
\tlet  %x1\t: Ptr(UInt)\t= DebugVar(%source, 3 : UInt, 23 : UInt, 0 : UInt)
\tDebugValue(%x1, %x)
${line(5)}
\tlet  %2\t: Bool\t= cmpGT(%x, 255 : UInt)
\tifElse(%2, %3, %4, %5)

block %3:
${line(6, 9)}
\tunconditionalBranch(%5, ${limit} : UInt)

block %4:
\tunconditionalBranch(%5, %x)

block %5(
\t\tparam %6\t: UInt):
${line(7)}
\treturn_val(%6)
}
[entryPoint(6 : Int, "main", "clamp")]
[numThreads(1 : Int, 1 : Int, 1 : Int)]
[DebugLocation(%source, 11 : UInt, 6 : UInt)]
[nameHint("main")]
func %main\t: Func(Void)
{
block %7:
${line(13)}
\tlet  %8\t: Ptr(UInt)\t= rwstructuredBufferGetElementPtr(%output, 0 : Int)
\tlet  %9\t: UInt\t= call %clampToByte(300 : UInt)
\tstore(%8, %9)
\treturn_val(void_constant)
}
`;

/** A whole stream, in which `simplifyIR` leaves `limit` in place of 255. */
export const clampStream = (limit) =>
  [
    snapshot('LOWER-TO-IR', clampProgram()),
    snapshot('AFTER validateAndRemoveAssumeAddress', clampProgram()),
    snapshot('AFTER simplifyIR', clampProgram(limit)),
    snapshot('AFTER eliminateDeadCode', clampProgram(limit)),
    snapshot('AFTER checkUnsupportedInst', clampProgram(limit)),
  ].join('');
