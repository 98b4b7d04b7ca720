/** Pointers and resources as integers. The numbers are our own, so all but the bit that tells them from null is uncertain. */
import { memo } from '../base/collections';
import { absent, NULL_POINTER, type Datum, type Scalar } from './datum';
import { fromBits, UINT64 } from './scalars';
import { causeIn, CAUSES, withMask } from './uncertainty';

/** An address is this bit, a number for the variable or buffer, and a byte offset. */
const NOT_NULL = 1n << 62n;
const OFFSET_BITS = 32n;

export class Addresses {
  private readonly numbers = new Map<string | Datum, number>();
  private readonly targets: Datum[] = [];

  of(datum: Datum): Scalar {
    if (datum.kind === 'pointer' && !datum.place) return fromBits(UINT64, 0n);
    const place = datum.kind === 'pointer' ? datum.place : undefined;
    const number = memo(this.numbers, place?.key ?? datum, () => this.targets.push(datum) - 1);
    const offset = datum.kind === 'pointer' ? (datum.castOffset ?? place?.offset) : undefined;
    const bits = NOT_NULL + (BigInt(number) << OFFSET_BITS) + BigInt(offset ?? 0);
    return withMask(fromBits(UINT64, bits), NOT_NULL - 1n, 'address');
  }

  at(address: Scalar): Datum {
    if (address.bits === 0n) return NULL_POINTER;
    const cause = causeIn([address]);
    if (cause && cause !== 'address') return absent(`the address depends on ${CAUSES[cause]}`);
    const target = this.targets[Number((address.bits - NOT_NULL) >> OFFSET_BITS)];
    if (!target) return absent(`nothing lies at address ${address.bits}`);
    const castOffset = Number(BigInt.asUintN(Number(OFFSET_BITS), address.bits));
    return target.kind === 'pointer' ? { ...target, castOffset } : target;
  }
}
