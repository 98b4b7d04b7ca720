/** Turns names from a file into C++ identifiers. */

/** Keywords, and what the included headers or a compiler define. */
const RESERVED = new Set(
  `alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class compl
  concept const consteval constexpr constinit const_cast continue co_await co_return co_yield decltype default delete
  do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable
  namespace new noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast
  requires return short signed sizeof static static_assert static_cast struct switch template this thread_local throw
  true try typedef typeid typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq
  NULL offsetof std main linux unix near far`.split(/\s+/),
);

/** Such as `uint32_t` and `INT32_MAX`. */
const FROM_HEADERS = /^[a-z\d_]+_t$|^[A-Z\d_]+_(?:MAX|MIN|WIDTH|C)$/;

function identifierFor(name: string): string {
  const word = name.replace(/[^A-Za-z\d]+/g, '_').replace(/^_|_$/g, '');
  if (!/^[A-Za-z]/.test(word)) return `m${word}`;
  return RESERVED.has(word) || FROM_HEADERS.test(word) ? `${word}_` : word;
}

/** The first of `wanted` and `fallback` that is free, or else the latter with a number. It is added to `taken`. */
export function uniqueIdentifier(taken: Set<string>, wanted: string, fallback = wanted): string {
  let name = identifierFor(wanted);
  if (taken.has(name)) name = identifierFor(fallback);
  for (let number = 2; taken.has(name); number++) name = identifierFor(`${fallback}_${number}`);
  taken.add(name);
  return name;
}
