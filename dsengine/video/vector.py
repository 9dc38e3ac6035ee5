"""Short vectors of integers for kernels, which work like small numpy arrays held in registers.

Operators apply lane by lane and wrap around; a number on the right stands for every lane; and
a comparison gives a mask. All but `permute` is generic LLVM IR, so LLVM picks each processor's
instructions. Lane counts must be constants. Indices count elements from an array's start,
whatever its shape, and are checked under NUMBA_BOUNDSCHECK.
"""

import operator
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils, codegen
from numba.core.typing import templates
from numba.extending import lower_builtin, models, register_model

Vector = Any  # These exist only in compiled code, which numba checks and mypy cannot.
Mask = Any


def _byte_shuffle() -> tuple[int, int, str | None]:
    features = numba.config.CPU_FEATURES
    if features is None:
        features = codegen.get_host_cpu_features()
    if "+avx512vbmi" in features:
        return 64, 128, "llvm.x86.avx512.vpermi2var.qi.512"
    if "+avx2" in features:
        return 32, 16, "llvm.x86.avx2.pshuf.b"
    return 16, 16, None


# How many pixels to work on at once, and how many bytes one instruction can choose among for each.
LANES, TABLE, _SHUFFLE = _byte_shuffle()
# As many as the registers can carry through an inner loop, to share out the cost of looping.
WIDE = 256 if LANES == 64 else 2 * LANES

_INT32 = ir.IntType(32)
_BYTES = ir.VectorType(ir.IntType(8), LANES)


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, count: int) -> None:
        self.element = element
        self.count = count
        self.ir = ir.VectorType(ir.IntType(getattr(element, "bitwidth", 1)), count)
        super().__init__(f"Vector({element} x {count})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: VectorType) -> None:
        super().__init__(manager, vector, vector.ir)


class _Code:
    """An IR builder, with the steps that several primitives share."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.context = context
        self.builder = builder
        self.types = signature.args
        self.values = values

    def shuffle(self, first: Any, second: Any, order: Any) -> Any:
        indices = ir.Constant(ir.VectorType(_INT32, len(order)), list(order))
        return self.builder.shuffle_vector(first, second, indices)

    def split(self, vector: Any, count: int) -> list[Any]:
        starts = range(0, vector.type.count, count)
        return [self.shuffle(vector, vector, range(start, start + count)) for start in starts]

    def join(self, parts: list[Any]) -> Any:
        while len(parts) > 1:
            order = range(2 * parts[0].type.count)
            parts = [self.shuffle(parts[i], parts[i + 1], order) for i in range(0, len(parts), 2)]
        return parts[0]

    def number(self, argument: int, kind: Any = types.intp) -> Any:
        return self.context.cast(self.builder, self.values[argument], self.types[argument], kind)

    def vector(self, argument: int, kind: VectorType) -> Any:
        """Return an argument as a vector, repeating it if it is a number."""
        if isinstance(self.types[argument], VectorType):
            return self.values[argument]
        number = self.number(argument, kind.element)
        first = self.builder.insert_element(kind.ir(ir.Undefined), number, _INT32(0))
        return self.shuffle(first, first, [0] * kind.count)

    def pointer(self, index: Any, to: Any) -> Any:
        """Point at a vector in the array that is argument 0."""
        array = self.context.make_array(self.types[0])(self.context, self.builder, self.values[0])
        if self.context.enable_boundscheck:
            bits = to.count * to.element.width
            last = self.builder.add(index, index.type(bits // self.types[0].dtype.bitwidth - 1))
            for edge in (index, last):
                cgutils.do_boundscheck(self.context, self.builder, edge, array.nitems)
        return self.builder.bitcast(self.builder.gep(array.data, [index]), to.as_pointer())

    def row_pointers(self, row: Any) -> list[Any]:
        start, stride, builder = self.number(1), self.number(2), self.builder
        starts = [builder.add(start, builder.mul(stride, stride.type(y))) for y in range(8)]
        return [self.pointer(start, row) for start in starts]


def _define(function: Any, declare: Callable[..., Any], *pattern: Any) -> None:
    """Give `function` a meaning in kernels, for arguments of the types in `pattern`.

    `declare` maps their exact types to the result's type and a function that writes the code.
    """

    class Typing(templates.AbstractTemplate):  # type: ignore[misc]
        key = function
        prefer_literal = True

        def generic(self, arguments: Any, _keywords: Any) -> Any:
            if len(arguments) == len(pattern) and all(map(isinstance, arguments, pattern)):
                return declare(*arguments)[0](*arguments)
            return None

    templates.infer_global(function, types.Function(Typing))

    @lower_builtin(function, *pattern)  # type: ignore[untyped-decorator]
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return declare(*signature.args)[1](_Code(context, builder, signature, values))


def _primitive(*pattern: Any) -> Callable[[Callable[..., Any]], Any]:
    """Define a function by its own `declare`. Its docstring says what it does in a kernel."""

    def decorate(declare: Callable[..., Any]) -> Any:
        _define(declare, declare, *pattern)
        return declare

    return decorate


_Array, _Number, _Count = types.Array, types.Integer, types.IntegerLiteral
_Dtype, _Either = types.NumberClass, types.Type


@_primitive(_Array, _Number, _Count)
def load(array: Any, _index: Any, count: Any) -> Any:
    """Read `count` elements."""
    result = VectorType(array.dtype, count.literal_value)
    return result, lambda code: code.builder.load(code.pointer(code.number(1), result.ir), align=1)


@_primitive(_Array, _Number, VectorType)
def store(_array: Any, _index: Any, vector: Any) -> Any:
    """Write a vector's bytes."""

    def write(code: _Code) -> None:
        code.builder.store(code.values[2], code.pointer(code.number(1), vector.ir), align=1)

    return types.none, write


@_primitive(_Array, _Number, _Number, VectorType)
def store_rows(_array: Any, _index: Any, _stride: Any, block: Any) -> Any:
    """Write a vector as 8 rows, `stride` apart."""

    def write(code: _Code) -> None:
        rows = code.split(code.values[3], block.count // 8)
        for row, pointer in zip(rows, code.row_pointers(rows[0].type), strict=True):
            code.builder.store(row, pointer, align=1)

    return types.none, write


@_primitive(_Array, _Number, _Number, VectorType)
def load_rows(array: Any, _index: Any, _stride: Any, like: Any) -> Any:
    """Read 8 rows, `stride` apart, into as many lanes as another vector has."""

    def write(code: _Code) -> Any:
        pointers = code.row_pointers(VectorType(array.dtype, like.count // 8).ir)
        return code.join([code.builder.load(pointer, align=1) for pointer in pointers])

    return VectorType(array.dtype, like.count), write


@_primitive(_Array, _Number, VectorType)
def permute(_array: Any, _index: Any, indices: Any) -> Any:
    """`array[index + indices % TABLE]`, for an array of bytes."""

    def pick(builder: Any, offsets: Any, table: Any, *upper_half: Any) -> Any:
        if _SHUFFLE:
            operands = [table, offsets, *upper_half]
            kind = ir.FunctionType(_BYTES, [_BYTES] * len(operands))
            shuffle = cgutils.get_or_insert_function(builder.module, kind, _SHUFFLE)
            return builder.call(shuffle, operands)
        picked = _BYTES(None)
        # LLVM makes one instruction of these, if the processor has one.
        for lane in map(_INT32, range(LANES)):
            value = builder.extract_element(table, builder.extract_element(offsets, lane))
            picked = builder.insert_element(picked, value, lane)
        return picked

    def write(code: _Code) -> Any:
        builder = code.builder
        pointer = code.pointer(code.number(1), VectorType(types.uint8, TABLE).ir)
        repeats = [builder.load(pointer, align=1)] * max(LANES // TABLE, 1)
        table = code.split(code.join(repeats), LANES)
        offsets = builder.and_(code.values[2], indices.ir([TABLE - 1] * indices.count))
        return code.join([pick(builder, part, *table) for part in code.split(offsets, LANES)])

    return indices, write


@_primitive(_Array)
def transpose(array: Any) -> Any:
    """Read an 8x8 array, column by column."""
    column = VectorType(array.dtype, 8)

    def write(code: _Code) -> Any:
        pointers = [code.pointer(cgutils.intp_t(8 * y), column.ir) for y in range(8)]
        rows = [code.builder.load(pointer, align=1) for pointer in pointers]
        for bit in (1, 2, 4):  # Each round swaps one bit of the row with that bit of the column.
            lower = [(x ^ bit) + 8 if x & bit else x for x in range(8)]
            upper = [x + 8 if x & bit else x ^ bit for x in range(8)]
            rows = [
                code.shuffle(rows[y & ~bit], rows[y | bit], upper if y & bit else lower)
                for y in range(8)
            ]
        return code.join(rows)

    return VectorType(array.dtype, 64), write


@_primitive(_Count, _Number, _Dtype)
def full(count: Any, _value: Any, dtype: Any) -> Any:
    """`count` lanes of one value."""
    result = VectorType(dtype.dtype, count.literal_value)
    return result, lambda code: code.vector(1, result)


@_primitive(_Count, _Dtype)
def arange(count: Any, dtype: Any) -> Any:
    """0, 1, 2 and so on."""
    result = VectorType(dtype.dtype, count.literal_value)
    return result, lambda _code: result.ir(list(range(result.count)))


@_primitive(_Either, _Either, _Either)
def where(mask: Any, chosen: Any, other: Any) -> Any:
    """Lanes of `chosen` where the mask is set, else of `other`. One of them may be a number."""
    result = chosen if isinstance(chosen, VectorType) else other

    def write(code: _Code) -> Any:
        return code.builder.select(code.values[0], code.vector(1, result), code.vector(2, result))

    return result, write


@_primitive(VectorType, _Number)
def lane(vector: Any, _index: Any) -> Any:
    """One lane, as a number."""
    return vector.element, lambda code: code.builder.extract_element(*code.values)


@_primitive(VectorType)
def to_bits(mask: Any) -> Any:
    """A mask of up to 64 lanes as a number, with lane 0 lowest."""

    def write(code: _Code) -> Any:
        lanes = code.builder.bitcast(code.values[0], ir.IntType(mask.count))
        return code.builder.zext(lanes, ir.IntType(64))

    return types.int64, write


@_primitive(VectorType)
def count_of(mask: Any) -> Any:
    """How many lanes are set, in a mask of up to 64."""
    return types.int64, lambda code: code.builder.ctpop(to_bits(mask)[1](code))


@_primitive(VectorType)
def any_of(mask: Any) -> Any:
    """Whether any lane of a mask is set."""

    def write(code: _Code) -> Any:
        lanes = code.builder.bitcast(code.values[0], ir.IntType(mask.count))
        return code.builder.icmp_unsigned("!=", lanes, lanes.type(0))

    return types.boolean, write


@_primitive(VectorType, _Dtype)
def astype(vector: Any, dtype: Any) -> Any:
    """Widen each lane with zeros, or keep its low bits."""
    result = VectorType(dtype.dtype, vector.count)

    def write(code: _Code) -> Any:
        wider = result.element.bitwidth > vector.element.bitwidth
        return (code.builder.zext if wider else code.builder.trunc)(code.values[0], result.ir)

    return result, write


@_primitive(VectorType, _Dtype)
def reinterpret(vector: Any, dtype: Any) -> Any:
    """The same bytes, as lanes of another size."""
    result = VectorType(dtype.dtype, vector.count * vector.element.bitwidth // dtype.dtype.bitwidth)
    return result, lambda code: code.builder.bitcast(code.values[0], result.ir)


@_primitive(VectorType, VectorType)
def interleave(first: Any, _second: Any) -> Any:
    """A lane of each in turn."""
    order = [lane + offset for lane in range(first.count) for offset in (0, first.count)]
    return VectorType(first.element, len(order)), lambda code: code.shuffle(*code.values, order)


@_primitive(VectorType, VectorType, VectorType, VectorType)
def interleave_channels(red: Any, _green: Any, _blue: Any, _alpha: Any) -> Any:
    """A byte of each in turn.

    Processors mix two vectors fastest within each 16 bytes. So each channel is first dealt out in
    fours, to where two rounds of such mixing will leave it in order.
    """
    sixteens = range(0, LANES, 16)
    deal = [four * len(sixteens) + start // 16 for start in sixteens for four in range(4)]

    def shuffle(code: _Code, size: int, first: Any, second: Any, order: Any) -> Any:
        kind = ir.VectorType(ir.IntType(8 * size), LANES // size)
        first, second = code.builder.bitcast(first, kind), code.builder.bitcast(second, kind)
        return code.builder.bitcast(code.shuffle(first, second, order), _BYTES)

    def mix(code: _Code, size: int, first: Any, second: Any) -> list[Any]:
        lower = [start + at for start in sixteens for at in range(0, 8, size)]
        orders = [
            [(at + half + of) // size for at in lower for of in (0, LANES)] for half in (0, 8)
        ]
        return [shuffle(code, size, first, second, order) for order in orders]

    def write(code: _Code) -> Any:
        pixels = []
        for channels in zip(*(code.split(value, LANES) for value in code.values), strict=True):
            r, g, b, a = (shuffle(code, 4, channel, channel, deal) for channel in channels)
            for pairs in zip(mix(code, 1, r, g), mix(code, 1, b, a), strict=True):
                pixels += mix(code, 2, *pairs)
        return code.join(pixels)

    return VectorType(types.uint8, 4 * red.count), write


@_primitive(VectorType, VectorType)
def concatenate(first: Any, _second: Any) -> Any:
    """The lanes of one, then of the other."""
    order = range(2 * first.count)
    return VectorType(first.element, len(order)), lambda code: code.shuffle(*code.values, order)


@_primitive(VectorType)
def split_bytes(words: Any) -> Any:
    """The low bytes and the high bytes of 16-bit lanes."""
    result = types.UniTuple(VectorType(types.uint8, words.count), 2)

    def write(code: _Code) -> Any:
        both = code.builder.bitcast(code.values[0], VectorType(types.uint8, 2 * words.count).ir)
        halves = [code.shuffle(both, both, range(odd, 2 * words.count, 2)) for odd in (0, 1)]
        return code.context.make_tuple(code.builder, result, halves)

    return result, write


@_primitive(VectorType)
def mirror(tile: Any) -> Any:
    """Reverse each row of 8 lanes."""
    order = [lane ^ 7 for lane in range(tile.count)]
    return tile, lambda code: code.shuffle(code.values[0], code.values[0], order)


@_primitive(VectorType)
def reverse_rows(block: Any) -> Any:
    """Take a vector as 8 rows, and put the last first."""
    return block, lambda code: code.join(code.split(code.values[0], block.count // 8)[::-1])


@_primitive(VectorType)
def repeat_row(row: Any) -> Any:
    """Make 8 rows of one."""
    return VectorType(row.element, 8 * row.count), lambda code: code.join([code.values[0]] * 8)


def _define_operator(function: Any, unsigned: str, signed: str | None = None) -> None:
    """`unsigned` and `signed` name an LLVM instruction, or a comparison."""

    def declare(left: Any, right: Any) -> Any:
        if isinstance(right, VectorType) and right != left:
            raise numba.TypingError(f"cannot combine {left} with {right}")
        is_signed = getattr(left.element, "signed", False)
        compares = not unsigned[0].isalpha()

        def write(code: _Code) -> Any:
            operands = code.values[0], code.vector(1, left)
            if compares:
                compare = code.builder.icmp_signed if is_signed else code.builder.icmp_unsigned
                return compare(unsigned, *operands)
            return getattr(code.builder, signed if is_signed and signed else unsigned)(*operands)

        return VectorType(types.boolean, left.count) if compares else left, write

    _define(function, declare, VectorType, _Either)


_define_operator(operator.add, "add")
_define_operator(operator.sub, "sub")
_define_operator(operator.mul, "mul")
_define_operator(operator.and_, "and_")
_define_operator(operator.or_, "or_")
_define_operator(operator.xor, "xor")
_define_operator(operator.lshift, "shl")
_define_operator(operator.rshift, "lshr", "ashr")
_define_operator(operator.eq, "==")
_define_operator(operator.ne, "!=")
_define_operator(operator.lt, "<")
_define_operator(operator.le, "<=")
_define_operator(operator.ge, ">=")
